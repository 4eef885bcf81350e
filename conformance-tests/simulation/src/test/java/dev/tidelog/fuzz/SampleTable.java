package dev.tidelog.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.SimulatedOptions;
import dev.tidelog.Statement;
import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Rows;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Cursor;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A small table in memory, and the parsers whose result only a table can use. */
final class SampleTable {
  static final String LOCATION = MemoryStore.ROOT.toString();
  private static final NavigableMap<String, byte[]> FILES = write();

  private SampleTable() {}

  /** Returns options under which {@link #LOCATION} holds a fresh copy of the table. */
  static TableOptions options() {
    return SimulatedOptions.of(MemoryStore.holding(FILES));
  }

  /** Executes a statement. Whatever was committed must then be readable. */
  static void statement(String text) {
    Statement statement = Statement.parse(text);
    try (Table table = Table.open(LOCATION, options())) {
      table.write().executing(statement).commit();
      try (Rows rows = table.latest().scan().rows()) {
        rows.forEach(row -> assertThat(row.toString()).isNotEmpty());
      } catch (TidelogException refusal) {
        throw new AssertionError("The statement left the table unreadable", refusal);
      }
    }
  }

  static void cursor(String text) {
    Cursor cursor = Cursor.parse(text);
    assertThat(Cursor.parse(cursor.toString())).isEqualTo(cursor);
    try (Table table = Table.open(LOCATION, options())) {
      TableFollower.after(table, cursor)
          .poll()
          .ifPresent(batch -> assertThat(batch.cursor().version()).isGreaterThan(cursor.version()));
    }
  }

  static List<String> cursors() {
    try (Table table = Table.open(LOCATION, options())) {
      String latest = TableFollower.of(table).poll().orElseThrow().cursor().toString();
      return List.of(latest, "1:0:" + "0".repeat(64) + "\n");
    }
  }

  private static NavigableMap<String, byte[]> write() {
    NavigableMap<String, byte[]> files = new TreeMap<>();
    TableDefinition definition =
        TableDefinition.of(
                Schema.parse(
                    "id int, city string, price decimal(10,2), at timestamp, day date,"
                        + " place struct<zip int>, tags array<string>"))
            .partitionedBy("day")
            .withProperty("delta.columnMapping.mode", "name")
            .withProperty("delta.enableDeletionVectors", "true")
            .withProperty("delta.enableTypeWidening", "true");
    try (Table table =
        Table.create(LOCATION, definition, SimulatedOptions.of(MemoryStore.over(() -> files, 1)))) {
      table
          .write()
          .execute(
              """
          MERGE INTO t USING (VALUES (1, 'Oslo'), (2, 'Bergen'), (3, NULL)) s (n, name) ON false
          WHEN NOT MATCHED THEN INSERT (id, city, price, at, day, place, tags)
          VALUES (n, name, n / 4, TIMESTAMP '2025-06-01 09:00:00', DATE '2025-06-01', named_struct('zip', n), array(name))
          """);
    }
    return files;
  }
}
