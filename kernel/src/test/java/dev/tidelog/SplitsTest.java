package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawTable;
import dev.tidelog.internal.action.AddFile;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SplitsTest {
  private static final TableOptions OPTIONS = TableOptions.defaults();
  @TempDir Path root;
  @TempDir Path other;

  /** Runs in a JVM of its own, and prints the rows of serialized splits. */
  public static final class Worker {
    private Worker() {}

    public static void main(String[] arguments) throws Exception {
      try (var in = new ObjectInputStream(Files.newInputStream(Path.of(arguments[0])))) {
        for (Split split : (Split[]) in.readObject()) {
          lines(split.rows(OPTIONS)).forEach(System.out::println);
        }
      }
    }
  }

  private static List<Split> splits(Scan scan, long bytes) {
    try (Stream<Split> splits = scan.splits(bytes)) {
      return splits.map(split -> Split.fromBytes(split.toBytes())).toList();
    }
  }

  private static List<String> contents(Scan scan, long bytes) {
    return splits(scan, bytes).stream()
        .map(split -> String.join(" ", lines(split.rows(OPTIONS))))
        .sorted()
        .toList();
  }

  @Test
  void anotherJvmReadsThemWithoutTheLog() throws Exception {
    try (Table table =
            Table.create(
                root.toString(),
                define("id long, `a b` string, part string")
                    .partitionedBy("part")
                    .withProperty("delta.enableDeletionVectors", "true"));
        var out = new ObjectOutputStream(Files.newOutputStream(other.resolve("splits")))) {
      table.append(
          rows(
              "id long, `a b` string, part string",
              1L,
              "a",
              "x %/y",
              2L,
              "b",
              "x %/y",
              3L,
              "c",
              null,
              4L,
              "d",
              null));
      table.delete(Filter.eq("id", 2));
      table.write().alter().renameColumn("`a b`", "name").commit();
      try (Stream<DataFile> files = table.latest().scan().files()) {
        assertThat(files.mapToLong(DataFile::deletedRows).sum()).isOne();
      }
      out.writeObject(
          splits(table.latest().scan().select("part", "name").where(Filter.lt("id", 4)), 1)
              .toArray(Split[]::new));
    }
    Files.move(root.resolve("_delta_log"), other.resolve("log"));
    Process worker =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Worker.class.getName(),
                other.resolve("splits").toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    assertThat(worker.inputReader(UTF_8).lines()).containsExactlyInAnyOrder("x %/y,a", "null,c");
    assertThat(worker.waitFor()).isZero();
  }

  @Test
  void largeFilesAreCutBetweenRowGroupsAndSmallOnesPacked() throws IOException {
    RawTable raw = new RawTable(root, RawTable.metadata("id long"));
    AddFile file = raw.without(raw.ids(Map.of(), 1, 2, 3, 4, 5, 6, 7, 8), 2, 7);
    raw.commit(file);
    raw.commit(raw.ids(Map.of(), 9));
    try (Table table = raw.open()) {
      Scan scan = table.latest().scan();
      assertThat(contents(scan, 1)).containsExactly("1 2", "4", "5 6", "7", "9");
      assertThat(contents(table.atVersion(1).scan(), file.size() / 2 + 2))
          .containsExactly("1 2 4", "5 6 7");
      assertThat(contents(scan, 1 << 20)).containsExactly("1 2 4 5 6 7 9");
      assertThat(contents(scan.where(Filter.in("id", 2, 7)), 1)).containsExactly("2", "7");
      assertThat(splits(scan.where(Filter.eq("id", 10)), 1)).isEmpty();
      assertFails(ErrorCode.INVALID_INPUT, () -> scan.splits(0));
    }
  }

  @Test
  void aFilterKeepsItsValuesAndItsZone() {
    String columns = "id long, at timestamp, f float, d decimal(5,2), b binary, s string";
    Instant noon = Instant.parse("2025-06-01T12:00:00Z");
    try (Table table = Table.create(root.toString(), define(columns))) {
      table.append(
          rows(
              columns,
              1L,
              noon,
              0.1f,
              new BigDecimal("1.50"),
              new byte[] {1},
              "it's",
              2L,
              noon.plusSeconds(7200),
              Float.NaN,
              null,
              new byte[] {2},
              "\\"));
      for (Filter first :
          List.of(
              Filter.parse("at = '2025-06-01 14:00'", ZoneId.of("Europe/Oslo")),
              Filter.eq("at", noon),
              Filter.eq("f", 0.1f),
              Filter.not(Filter.eq("f", Float.NaN)),
              Filter.in("d", new BigDecimal("1.5")),
              Filter.eq("b", new byte[] {1}),
              Filter.isNotNull("d").and(Filter.eq("s", "it's").or(Filter.gt("id", 5))))) {
        assertThat(contents(table.latest().scan().select("id").where(first), 1))
            .as("%s", first)
            .containsExactly("1");
      }
    }
  }

  @Test
  void otherBytesAreRefused() {
    try (Table table = Table.create(root.toString(), define("id long"))) {
      table.append(rows("id long", 1L));
      byte[] bytes = splits(table.latest().scan(), 1).get(0).toBytes();
      assertFails(
          ErrorCode.INVALID_INPUT, () -> Split.fromBytes(Arrays.copyOf(bytes, bytes.length / 2)));
      assertFails(ErrorCode.INVALID_INPUT, () -> WriteTask.fromBytes(bytes));
      assertFails(
          ErrorCode.UNSUPPORTED_FEATURE,
          () ->
              Split.fromBytes(
                  new String(bytes, UTF_8)
                      .replace("\"formatVersion\":1", "\"formatVersion\":2")
                      .getBytes(UTF_8)));
    }
  }
}
