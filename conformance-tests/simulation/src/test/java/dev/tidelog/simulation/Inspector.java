package dev.tidelog.simulation;

import dev.tidelog.DataFile;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Rows;
import dev.tidelog.error.TidelogException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Really reads a volume's table through the kernel, each time with a new handle. It lives in a
 * world of its own, so it meets no fault, takes no time and stays out of the trace.
 */
final class Inspector {
  private final World quiet = new World(0, Optional.empty());
  private final Map<Location, Readings> readings = new HashMap<>();

  /** The number of the latest version, wherever one is asked for. */
  static final long LATEST = -1;

  private record Readings(long changes, Map<Long, Optional<List<Long>>> rows) {}

  /** Returns the ids of a version's rows in order, or empty if the read fails. */
  Optional<List<Long>> rows(Location site, long version) {
    Readings known = readings.get(site);
    if (known == null || known.changes() != site.changes) {
      known = new Readings(site.changes, new HashMap<>());
      readings.put(site, known);
    }
    return known.rows().computeIfAbsent(version, unused -> rows(site.volume, version));
  }

  Optional<List<Long>> rows(Volume volume, long version) {
    return read(
        volume,
        version,
        snapshot -> {
          List<Long> ids = new ArrayList<>();
          try (Rows rows = snapshot.scan().rows()) {
            rows.forEach(row -> ids.add((Long) row.get("id")));
          }
          Collections.sort(ids);
          return ids;
        });
  }

  /** Returns the paths of a version's data files, or empty if the log cannot give them. */
  Optional<List<String>> files(Volume volume, long version) {
    return read(
        volume,
        version,
        snapshot -> {
          try (Stream<DataFile> files = snapshot.scan().files()) {
            return files.map(DataFile::path).toList();
          }
        });
  }

  /** Returns what some work makes of a version, or empty if the read fails. */
  <T> Optional<T> read(Volume volume, long version, Function<Snapshot, T> work) {
    TableOptions options = new Machine(quiet, "inspector", List.of(volume)).options();
    try (Table table = Table.open(volume.root().toString(), options)) {
      return Optional.of(work.apply(version == LATEST ? table.latest() : table.atVersion(version)));
    } catch (TidelogException unreadable) {
      return Optional.empty();
    }
  }
}
