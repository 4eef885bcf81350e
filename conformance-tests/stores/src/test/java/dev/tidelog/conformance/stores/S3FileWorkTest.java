package dev.tidelog.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.DataFile;
import dev.tidelog.Maintenance;
import dev.tidelog.ParquetFiles;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.filter.Filter;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Store;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** The requests that each further data file costs, which decide the bill for a large table. */
class S3FileWorkTest {
  private static final int FILES = 20;

  /** The figures in docs/storage.md. */
  private static final Map<String, Integer> BUDGET =
      Map.of(
          "write PUT",
          1,
          "copy GET",
          1,
          "copy PUT",
          1,
          "verify HEAD",
          2,
          "deep verify GET",
          2,
          "deep verify HEAD",
          3,
          "vacuum DELETE",
          1);

  @Test
  void eachFileCostsAFixedFewRequests() throws IOException {
    Map<String, Map<String, Long>> few;
    Map<String, Map<String, Long>> many;
    try (LatencyProxy proxy = Site.proxy()) {
      few = requests(proxy, FILES);
      many = requests(proxy, 2 * FILES);
    }
    Map<String, Long> perFile = new TreeMap<>();
    many.forEach(
        (operation, counts) ->
            counts.forEach(
                (kind, count) ->
                    perFile.put(
                        operation + " " + kind,
                        Math.round(
                            (count - few.get(operation).getOrDefault(kind, 0L))
                                / (double) FILES))));
    perFile.values().removeIf(count -> count == 0);
    assertThat(perFile)
        .containsKeys("write PUT", "copy PUT", "deep verify GET", "vacuum DELETE")
        .allSatisfy(
            (request, count) ->
                assertThat(count).as(request).isLessThanOrEqualTo(BUDGET.getOrDefault(request, 0)));
  }

  /** Counts each operation's requests on a table of one commit with so many files. */
  private static Map<String, Map<String, Long>> requests(LatencyProxy proxy, int files) {
    String source = Site.S3.newLocation();
    Replication replication =
        Replication.between(source, Site.S3.newLocation(), Site.through(proxy));
    Map<String, Map<String, Long>> counts = new TreeMap<>();
    try (Table table = Table.create(source, TableDefinition.of(Ids.SCHEMA), Site.through(proxy))) {
      counts.put("write", count(proxy, () -> appendInOneCommit(table, source, files, proxy)));
      counts.put("copy", count(proxy, replication::copy));
      counts.put("copy again", count(proxy, replication::copy));
      counts.put("verify", count(proxy, () -> replication.verify(Depth.SIZE)));
      counts.put("deep verify", count(proxy, () -> replication.verify(Depth.CONTENT)));
      counts.put("idle vacuum", count(proxy, Maintenance.of(table)::vacuum));
      table.delete(Filter.all());
    }
    Clock later = Clock.offset(Clock.systemUTC(), Duration.ofDays(8));
    try (Table table = Table.open(source, Site.through(proxy).withClock(later))) {
      counts.put(
          "vacuum",
          count(proxy, () -> assertThat(Maintenance.of(table).vacuum().deleted()).hasSize(files)));
    }
    return counts;
  }

  private static void appendInOneCommit(
      Table table, String location, int count, LatencyProxy proxy) {
    byte[] parquet = oneRow();
    List<DataFile> files = new ArrayList<>();
    try (Store store = Site.store(location, proxy)) {
      String sha256 =
          HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(parquet));
      for (int i = 0; i < count; i++) {
        store.replace(i + ".parquet", Content.of(parquet));
        files.add(
            DataFile.of(i + ".parquet", parquet.length, Map.of(), sha256)
                .withStatistics("{\"numRecords\":1}"));
      }
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
    table.appendFiles(files);
  }

  private static byte[] oneRow() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ParquetFiles.write(Ids.row(1), out);
    return out.toByteArray();
  }

  private static Map<String, Long> count(LatencyProxy proxy, Runnable work) {
    return proxy.during(Duration.ZERO, work).byKind();
  }
}
