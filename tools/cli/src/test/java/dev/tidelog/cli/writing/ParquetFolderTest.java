package dev.tidelog.cli.writing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.ParquetFiles;
import dev.tidelog.cli.Cli;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A folder of Parquet files, converted where it lies or appended to a table. */
class ParquetFolderTest {
  @TempDir Path temporary;

  private Path folder() {
    return temporary.resolve("hive");
  }

  private Path file(String path, String columns, Object... values) throws IOException {
    Path file = folder().resolve(path);
    Files.createDirectories(file.getParent());
    Schema schema = Schema.parse(columns);
    ParquetFiles.write(Rows.of(schema, List.of(Row.of(schema, values))), file);
    return file;
  }

  private static List<String> rows(Path table) {
    return Cli.ok("read", table, "--format", "csv").lines().stream().skip(1).sorted().toList();
  }

  private void partitions() throws IOException {
    file("day=2024-01-01/city=a%2Fb+c/000000_0", "id long", 1L);
    file("day=2024-01-01/city=__HIVE_DEFAULT_PARTITION__/b.parquet", "id long", 2L);
    file("day=2024-01-02/city=Oslo/c.parquet", "id long, `unit price` int", 3L, 5);
    file("_temporary/0/d.parquet", "id long", 4L);
    Files.createFile(folder().resolve("_SUCCESS"));
    Files.writeString(folder().resolve("day=2024-01-02/city=Oslo/.c.parquet.crc"), "crc");
  }

  private String refusal(String code, String partitions) {
    String message =
        partitions.isEmpty()
            ? Cli.refused(code, "convert", folder())
            : Cli.refused(code, "convert", folder(), "--partition-by", partitions);
    assertThat(folder().resolve("_delta_log")).doesNotExist();
    return message;
  }

  @Test
  void convertKeepsTheFilesAndGivesThemStatistics() throws IOException {
    partitions();
    String by = "day date, city string";
    assertThat(Cli.ok("convert", folder(), "--partition-by", by, "--dry-run").out())
        .contains("3 rows in 3 files");
    assertThat(folder().resolve("_delta_log")).doesNotExist();
    Cli.ok("convert", folder(), "--partition-by", by);
    assertThat(rows(folder()))
        .containsExactly("1,,2024-01-01,a/b+c", "2,,2024-01-01,", "3,5,2024-01-02,Oslo");
    assertThat(Cli.json("files", folder(), "--where", "id = 3").list("files")).hasSize(1);
    assertThat(
            Cli.ok("read", folder(), "--where", "`unit price` is null", "--format", "jsonl")
                .lines())
        .hasSize(2);
    Cli.ok("check", folder(), "--deep");
    Cli.refused("TABLE_EXISTS", "convert", folder(), "--partition-by", by);
  }

  @Test
  void statisticsCoverEveryRowGroupAndNestedField() throws IOException {
    Schema schema = Schema.parse("s struct<n: long>, pad binary");
    Schema inner = (Schema) schema.field(0).type();
    Random random = new Random(1);
    List<Row> rows = new ArrayList<>();
    for (long n : new long[] {5, 9, 6, 6, 1, 7}) {
      byte[] pad = new byte[9 << 20];
      random.nextBytes(pad);
      rows.add(Row.of(schema, Row.of(inner, n), pad));
    }
    ParquetFiles.write(
        Rows.of(schema, rows), Files.createDirectories(folder()).resolve("a.parquet"));
    Cli.ok("convert", folder());
    assertThat(
            Stream.of(0, 1, 9, 10)
                .map(
                    n -> Cli.json("files", folder(), "--where", "s.n = " + n).list("files").size()))
        .containsExactly(0, 1, 1, 0);
  }

  @Test
  void vacuumKeepsWhatWasNotConverted() throws IOException {
    Path data = file("a.parquet", "id long", 1L);
    Path old = Files.writeString(folder().resolve("README.txt"), "notes");
    Path ahead = Files.writeString(folder().resolve("ahead.txt"), "from a fast clock");
    Instant now = Instant.now();
    Files.setLastModifiedTime(old, FileTime.from(now.minus(Duration.ofDays(100))));
    Files.setLastModifiedTime(ahead, FileTime.from(now.plus(Duration.ofHours(1))));
    Cli.ok("convert", folder());
    Cli.ok("delete", folder(), "--where", "id = 1");
    Cli.ok("vacuum", folder(), "--now", now.plus(Duration.ofDays(30)), "--force");
    assertThat(data).doesNotExist();
    assertThat(List.of(old, ahead)).allMatch(Files::exists);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      k=2/b.parquet | id long | k int | is long, but
      k=2/b.parquet | ID string | k int | is spelled id
      k=x/b.parquet | id string | k int | of the file k=x/b.parquet
      k=1.25/b.parquet | id string | k decimal(3,1) | '1.25'
      z=1/b.parquet | id string | k int | partitioned by [z]
      b.parquet | id string | k int | partitioned by []
      old/b.parquet | id string | k int | not named COLUMN=VALUE
      k=2/b.parquet | id string | '' | 'k string'
      """)
  void filesThatDisagreeAreRefused(String path, String columns, String partitions, String reason)
      throws IOException {
    file("k=1/a.parquet", "id string", "a");
    file(path, columns, new Object[] {null});
    assertThat(refusal("INVALID_INPUT", partitions)).contains(reason);
  }

  @Test
  void aDamagedFileIsNotPassedOver() throws IOException {
    file("a.parquet", "id long", 1L);
    Files.writeString(folder().resolve("b.parquet"), "cut short by a crash");
    assertThat(refusal("INVALID_INPUT", "")).contains("b.parquet");
  }

  @Test
  void anotherTablesFilesAreNeitherConvertedNorAppended() throws IOException {
    Path rows = file("k=1/a.parquet", "id long, p int", 1L, 1);
    Path inner = folder().resolve("k=2");
    Cli.ok("append", inner, rows, "--partition-by", "p");
    assertThat(refusal("UNSAFE_OPERATION", "k int")).contains("table of its own");
    assertThat(Cli.refused("UNSAFE_OPERATION", "convert", inner.resolve("p=1")))
        .contains("partition of the table");
    for (Path source : List.of(folder(), inner, inner.resolve("p=1"))) {
      assertThat(Cli.refused("INVALID_INPUT", "append", temporary.resolve("t"), source))
          .contains("_delta_log");
    }
  }

  @Test
  void theRefusalToCreateOverForeignFilesPointsToConvert() throws IOException {
    file("a.parquet", "id long", 1L);
    assertThat(Cli.refused("UNSAFE_OPERATION", "create", folder(), "--schema", "id long"))
        .contains("tidelog convert");
  }

  @Test
  void appendLoadsPartitionValues() throws IOException {
    partitions();
    Path table = temporary.resolve("t");
    Cli.Run run = Cli.ok("append", table, folder());
    assertThat(run.out()).contains("day date, city string");
    assertThat(run.err()).isEmpty();
    assertThat(rows(table))
        .containsExactly("1,2024-01-01,a/b+c,", "2,2024-01-01,,", "3,2024-01-02,Oslo,5");
    file("day=soon/city=Oslo/e.parquet", "id long", 5L);
    assertThat(Cli.refused("INVALID_INPUT", "append", table, folder()))
        .contains("day=soon", "its folder");
    file("day=2024-01-03/f.parquet", "id long", 6L);
    assertThat(Cli.refused("INVALID_INPUT", "append", table, folder()))
        .contains("partitioned by [day]");
  }
}
