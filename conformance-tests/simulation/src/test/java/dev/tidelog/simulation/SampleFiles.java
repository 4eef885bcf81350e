package dev.tidelog.simulation;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Parquet files of one row each, for writers other than Tidelog. They are made once for all runs,
 * and have the same size, so that only their content tells two of one name apart.
 */
final class SampleFiles {
  static final long FIRST_ROW = 1000;
  static final int COUNT = 40;

  private static final List<byte[]> FILES = write();

  private SampleFiles() {}

  static byte[] bytesOf(long row) {
    return FILES.get((int) (row - FIRST_ROW));
  }

  private static List<byte[]> write() {
    World world = new World(0, Optional.empty());
    Volume volume = new Volume(world, StoreKind.DISK, "samples");
    TableOptions options = new Machine(world, "sampler", List.of(volume)).options();
    List<byte[]> files = new ArrayList<>();
    try (Table table =
        Table.create(volume.root().toString(), Curator.definition(world.scenario()), options)) {
      for (int i = 0; i < COUNT; i++) {
        LocalDate day = LocalDate.ofEpochDay(i);
        table.append(Set.of(Row.of(Curator.SCHEMA, FIRST_ROW + i, day)));
        files.add(volume.under("day=" + day).firstEntry().getValue().bytes);
      }
    }
    return files;
  }
}
