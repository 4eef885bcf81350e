package dev.tidelog.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Split;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.WrittenFiles;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.flink.PendingCommit.Place;
import dev.tidelog.schema.Schema;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spells out format 1 of a savepoint's state, which every later release must read. The kernel's
 * ReleasedRecordsTest keeps the splits, cursors and written files that lie inside it.
 */
class StateFormatTest {
  private static final Schema SCHEMA = Schema.parse("id long");
  private static final List<Row> ROWS = List.of(Row.of(SCHEMA, 1L), Row.of(SCHEMA, 2L));

  @TempDir Path folder;
  private final ByteArrayOutputStream state = new ByteArrayOutputStream();
  private final DataOutputStream out = new DataOutputStream(state);

  private void writeWithLength(byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  @Test
  void aSinksPendingCommit() throws IOException {
    out.writeUTF("job");
    out.writeUTF("run");
    out.writeLong(3);
    out.writeLong(4);
    out.writeInt(1);
    out.writeUTF("id");
    out.writeInt(1);
    try (Table table = Table.create(folder.toString(), SCHEMA)) {
      writeWithLength(
          table.write().task().write(Rows.of(SCHEMA, ROWS), TableOptions.defaults()).toBytes());
    }

    PendingCommit commit = PendingCommit.FORMAT.deserialize(1, state.toByteArray());
    assertThat(commit.place).isEqualTo(new Place("job", "run", 3, 4));
    assertThat(commit.key).containsExactly("id");
    assertThat(commit.files).map(WrittenFiles::rowCount).containsExactly(2L);
  }

  @Test
  void aSourcesAssignments() throws IOException {
    byte[] split;
    try (Table table = Table.create(folder.toString(), SCHEMA)) {
      table.append(ROWS);
      try (Stream<Split> splits = table.latest().scan().splits(1 << 20)) {
        split = splits.findFirst().orElseThrow().toBytes();
      }
    }
    out.writeBoolean(true);
    out.writeInt(1);
    out.writeUTF("split-0");
    writeWithLength(split);
    out.writeLong(7);
    out.writeLong(8);
    out.writeLong(9);

    Assignment work = Assigner.FORMAT.deserialize(1, state.toByteArray()).orElseThrow().get(0);
    assertThat(work.splitId()).isEqualTo("split-0");
    assertThat(work.split().toBytes()).isEqualTo(split);
    assertThat(List.of(work.version, work.millis, work.sent)).containsExactly(7L, 8L, 9L);
    assertThat(Assigner.FORMAT.deserialize(1, new byte[] {0})).isEmpty();
  }

  @Test
  void aLaterFormatIsRefusedByItsNumber() {
    assertThatThrownBy(() -> Assigner.FORMAT.deserialize(2, new byte[] {0}))
        .hasMessageContaining("format version 2");
  }
}
