package dev.tidelog;

import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.history.WriteResult;
import dev.tidelog.schema.Schema;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work whose input is larger than the heap, in a JVM of its own. */
class SmallHeapTest {
  private static final int SHORT_ROWS = 200_000;
  private static final int LONG_ROWS = 600;
  private static final int LONG_BYTES = 500_000;

  @TempDir Path folder;

  /** Noise fills row groups soon. Text that compresses lets one row group hold all 300 MB. */
  @ParameterizedTest
  @ValueSource(strings = {"noise", "text", "list"})
  void shortRowsAndThenLongOnesAreWrittenReadAndRewrittenIn256Megabytes(String kind)
      throws Exception {
    assertThat(run(Child.class, kind))
        .contains("read 200600", "compacted 200600", "after a delete 200599");
  }

  @Test
  void oneDeleteDrops360000FilesIn256Megabytes() throws Exception {
    RawLog log = new RawLog(folder.resolve("table")).bornWith(1);
    SplittableRandom random = new SplittableRandom(1);
    String stats =
        ",'stats':'{\\'numRecords\\':3,\\'minValues\\':{\\'id\\':1},\\'maxValues\\':{\\'id\\':3}}'";
    for (int version = 1; version <= 36; version++) {
      String[] lines = new String[10_001];
      Arrays.setAll(
          lines,
          line ->
              RawLog.add(
                  "part=a/part-00000-"
                      + new UUID(random.nextLong(), random.nextLong())
                      + ".c000.snappy.parquet",
                  stats));
      lines[0] = RawLog.info(version);
      log.commit(version, lines);
    }

    assertThat(run(WideDelete.class, "a")).contains("1080000 rows in 360000 files, 0 left");
    assertThat(log.line(37, 0)).contains("\"actionCount\":360001");
  }

  private List<String> run(Class<?> main, String argument) throws Exception {
    Path output = folder.resolve("output");
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName(),
                folder.resolve("table").toString(),
                argument)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(child.waitFor()).as(Files.readString(output)).isZero();
      return Files.readAllLines(output);
    } finally {
      child.destroy();
    }
  }

  static final class WideDelete {
    private WideDelete() {}

    public static void main(String[] arguments) {
      try (Table table = Table.open(arguments[0])) {
        WriteResult result = table.delete(Filter.eq("part", arguments[1]));
        try (Stream<DataFile> left = table.latest().scan().files()) {
          System.out.println(
              result.rowsRemoved()
                  + " rows in "
                  + result.removedFiles().stream()
                      .filter(path -> path.startsWith("part=a/"))
                      .count()
                  + " files, "
                  + left.count()
                  + " left");
        }
      }
    }
  }

  static final class Child {
    private Child() {}

    public static void main(String[] arguments) {
      String kind = arguments[1];
      Schema schema =
          Schema.parse("id int, v " + (kind.equals("list") ? "array<string>" : "string"));
      Iterator<Row> rows =
          IntStream.range(0, SHORT_ROWS + LONG_ROWS)
              .mapToObj(id -> Row.of(schema, id, value(kind, id)))
              .iterator();
      try (Table table = Table.create(arguments[0], schema)) {
        table.append(Rows.of(schema, rows, () -> {}));
        System.out.println("read " + check(table, kind));
        table.append(List.of(Row.of(schema, 1, value(kind, 1))));
        table.write().targetFileSize(1L << 30).compact();
        System.out.println("compacted " + (check(table, kind) - 1));
        table.delete(Filter.eq("id", SHORT_ROWS + 1));
        System.out.println("after a delete " + (check(table, kind) - 1));
      }
    }

    private static Object value(String kind, int id) {
      String text = id < SHORT_ROWS ? "row " + id : id + "x".repeat(LONG_BYTES);
      if (id >= SHORT_ROWS && kind.equals("noise")) {
        byte[] noise = new byte[LONG_BYTES * 3 / 4];
        new SplittableRandom(id).nextBytes(noise);
        text = Base64.getEncoder().encodeToString(noise);
      }
      return kind.equals("list") ? List.of("first", text) : text;
    }

    private static long check(Table table, String kind) {
      long count = 0;
      try (Rows rows = table.latest().scan().rows()) {
        for (Row row : rows) {
          if (!value(kind, (int) row.getLong(0)).equals(row.get(1))) {
            throw new AssertionError("Row " + row.get(0) + " has changed");
          }
          count++;
        }
      }
      return count;
    }
  }
}
