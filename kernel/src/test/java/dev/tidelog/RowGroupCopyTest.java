package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.files;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.fixture.Footers;
import dev.tidelog.fixture.RawTable;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.RowGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When a rewrite copies stored columns, and what must be right when it does. */
class RowGroupCopyTest {
  private static final int ROWS = 600;

  @TempDir Path root;

  /** Returns rows that make a row group of over a megabyte. */
  private static List<Row> large(Schema schema, int firstId) {
    Random random = new Random(firstId);
    List<Row> rows = new ArrayList<>();
    for (int id = firstId; id < firstId + ROWS; id++) {
      byte[] blob = new byte[2000];
      random.nextBytes(blob);
      rows.add(Row.of(schema, id, blob));
    }
    return rows;
  }

  private Table twoFiles() {
    Schema schema = Schema.parse("id int, blob binary");
    Table table = Table.create(root.toString(), schema);
    table.append(large(schema, 0));
    table.append(large(schema, ROWS));
    return table;
  }

  private List<RowGroup> groups(DataFile file) throws IOException {
    return Footers.of(root.resolve(file.path())).getRow_groups();
  }

  @Test
  void copiedRowGroupsGetTheirRowIdsAndALaterColumn() throws IOException {
    try (Table table = twoFiles()) {
      table.write().set(Map.of("delta.enableRowTracking", "true"));
      table.write().mergeSchema().append(rows("id int, later string", -1, "x"));
      Map<Object, String> expected = new HashMap<>();
      for (DataFile file : files(table)) {
        long rowId = file.action().baseRowId();
        for (Row row : ParquetFiles.read(root.resolve(file.path())).toList()) {
          expected.put(row.get("id"), rowId++ + " " + file.action().defaultRowCommitVersion());
        }
      }

      table.write().compact();

      DataFile merged = files(table).get(0);
      assertThat(groups(merged))
          .extracting(RowGroup::getNum_rows)
          .containsExactlyInAnyOrder(600L, 600L, 1L);
      assertThat(
              ParquetFiles.read(root.resolve(merged.path())).toList().stream()
                  .collect(
                      Collectors.toMap(row -> row.get("id"), row -> row.get(3) + " " + row.get(4))))
          .isEqualTo(expected);
      assertThat(merged.statistics().orElseThrow())
          .contains("\"numRecords\":1201", "\"id\":-1", "\"id\":1199", "\"later\":1200");
    }
  }

  @Test
  void anotherCodecIsNotCopied() throws IOException {
    try (Table table = twoFiles()) {
      table.write().set(Map.of("delta.parquet.compression.codec", "snappy"));
      table.write().compact();

      assertThat(groups(files(table).get(0)).stream().flatMap(group -> group.getColumns().stream()))
          .extracting(chunk -> chunk.getMeta_data().getCodec())
          .containsExactly(CompressionCodec.SNAPPY, CompressionCodec.SNAPPY);
    }
  }

  @Test
  void aDamagedPageIsNotCarriedIntoANewFile() throws IOException {
    try (Table table = twoFiles()) {
      Path file = root.resolve(files(table).get(1).path());
      byte[] bytes = Files.readAllBytes(file);
      bytes[bytes.length / 2] ^= 1;
      Files.write(file, bytes);

      assertFails(ErrorCode.CORRUPT_DATA, () -> table.write().compact())
          .hasMessageContaining("checksum");
      assertThat(stored(root)).hasSize(2);
    }
  }

  @Test
  void aNarrowerColumnAndHiddenRowsAreRewritten() throws IOException {
    Schema narrow = Schema.parse("id int, blob binary");
    RawTable raw =
        new RawTable(
            root,
            RawTable.metadata("id long, blob binary")
                .withConfiguration(Map.of("delta.parquet.compression.codec", "snappy")));
    AddFile file = raw.file(narrow, Map.of(), List.of(large(narrow, 0), large(narrow, ROWS)), null);
    raw.commit(raw.without(file, ROWS + 5));
    try (Table table = raw.open()) {
      List<Row> before = table.latest().scan().rows().toList();

      table.write().compact();

      DataFile merged = files(table).get(0);
      assertThat(groups(merged)).extracting(RowGroup::getNum_rows).containsExactly(600L, 599L);
      assertThat(ParquetFiles.read(root.resolve(merged.path())).toList()).isEqualTo(before);
    }
  }
}
