package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.DataFile;
import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import io.delta.tables.DeltaTable;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each engine enforces the rules for rows that the other put on a table. */
class RowRulesTest extends OnSharedTable {
  @Test
  void neitherRemovesFromAnAppendOnlyTable() {
    Table.create(
            shared.location(),
            TableDefinition.of(Schema.parse("id long, city string"))
                .withProperty("delta.appendOnly", "true"))
        .close();
    shared.table().append(in("Oslo", 1));
    shared.query("INSERT INTO $t VALUES (2, 'Oslo')");

    sparkRefuses("DELETE FROM $t WHERE id = 1", "appendOnly");
    tidelogRefuses(table -> table.delete(Filter.eq("id", 1)), "appendOnly");
    shared.tidelog(table -> table.write().compact()).holds(1, 2);
  }

  @Test
  void constraintsBindBothEngines() {
    Schema schema =
        Schema.of(
            Field.of("id", PrimitiveType.LONG).notNull(),
            Field.of("city", PrimitiveType.STRING)
                .withMetadata(
                    FieldMetadata.EMPTY.with(
                        "delta.invariants",
                        "{\"expression\":{\"expression\":\"length(city) < 6\"}}")));
    Table.create(shared.location(), schema).close();
    sparkRefuses("INSERT INTO $t VALUES (NULL, 'Oslo')", "NOT NULL");
    shared.table().write().set(Map.of("delta.constraints.positive", "id > 0"));
    shared.query(
        "ALTER TABLE $t ADD CONSTRAINT elsewhere CHECK (upper(city) NOT LIKE 'R_M%' AND id % 100 <> 13)");

    sparkRefuses("INSERT INTO $t VALUES (0, 'Oslo')", "positive");
    sparkRefuses("INSERT INTO $t VALUES (1, 'Reykjavik')", "length");
    sparkRefuses("INSERT INTO $t VALUES (1, NULL)", "city");
    tidelogRefuses(table -> table.append(rows("city string", "Oslo")), "id");
    tidelogRefuses(table -> table.append(in("Rome", 1)), "elsewhere");
    tidelogRefuses(table -> table.append(in("Oslo", 113)), "elsewhere");
    tidelogRefuses(table -> table.append(in("Reykjavik", 1)), "length");
    tidelogRefuses(table -> table.append(in(null, 1)), "city");
    shared.query("INSERT INTO $t VALUES (1, 'Oslo')");
    shared.tidelog(table -> table.append(in("Lima", 2))).holds(1, 2);
  }

  @Test
  void tidelogKeepsToSparksLengthsAndNestedNotNull() {
    shared.query(
        "CREATE TABLE $t (id LONG, city VARCHAR(4), code CHAR(3), s STRUCT<a: INT NOT NULL>) USING delta");
    Schema inner = Schema.parse("a int");
    String columns = "id long, city string, code string, s struct<a: int>";

    tidelogRefuses(
        table -> table.append(rows(columns, 1L, "Reykjavik", "IS", Row.of(inner, 1))), "city");
    tidelogRefuses(
        table -> table.append(rows(columns, 1L, "Oslo", "NOR", Row.of(inner, (Object) null))),
        "s.a");
    shared.query("INSERT INTO $t VALUES (1, 'Oslo', 'NOR', named_struct('a', 1))");
    shared.tidelog(table -> table.append(rows(columns, 2L, "Oslo", "NOR", Row.of(inner, 1))));

    assertThat(shared.query("SELECT id FROM $t WHERE code = 'NOR'")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hour", "day", "month", "year"})
  void bothPutAMomentInTheSameTimePartition(String unit) {
    Table.create(
            shared.location(),
            TableDefinition.of(Schema.parse("id long, at timestamp")).partitionedBy(unit + "(at)"))
        .close();
    shared
        .table()
        .append(
            rows(
                "id long, at timestamp",
                1L,
                Instant.parse("2023-12-31T23:59:59.999999Z"),
                2L,
                Instant.parse("1969-12-31T23:59:59.5Z"),
                3L,
                null));

    shared.spark(
        "INSERT INTO $t (id, at) VALUES (4, '2023-12-31 23:59:59.999999'), (5, '1969-12-31 23:59:59.5'), (6, NULL)");

    assertThat(shared.table().latest().scan().files().map(DataFile::partitionValues).distinct())
        .hasSize(3);
    // Spark derives a partition filter from the generation expression.
    assertThat(shared.query("SELECT id FROM $t WHERE at >= '2023-12-31 23:59:59'"))
        .containsExactlyInAnyOrder(List.of(1L), List.of(4L));
  }

  @Test
  void tidelogFillsInSparksGeneratedColumnsAndDefaults() {
    DeltaTable.create(Spark.SESSION)
        .location(shared.location())
        .addColumn("id", "LONG")
        .addColumn("city", "STRING")
        .addColumn(
            DeltaTable.columnBuilder(Spark.SESSION, "code")
                .dataType("STRING")
                .generatedAlwaysAs("concat(upper(substring(city, 1, 2)), '-', id * 2)")
                .build())
        .addColumn("price", "DECIMAL(5,2)")
        .property("delta.feature.allowColumnDefaults", "supported")
        .execute();
    shared.query("ALTER TABLE $t ALTER COLUMN price SET DEFAULT 1.5");

    tidelogRefuses(
        table -> table.append(rows("id long, city string, code string", 1L, "Oslo", "wrong")),
        "code");
    shared.tidelog(table -> table.append(in("Oslo", 21)));

    assertThat(shared.query("SELECT code, price FROM $t"))
        .containsExactly(List.of("OS-42", new BigDecimal("1.50")));
  }

  @Test
  void aValueForAnIdentityThatIsAlwaysGeneratedIsRefusedBeforeAnyFileIsWritten() {
    DeltaTable.create(Spark.SESSION)
        .location(shared.location())
        .addColumn(
            DeltaTable.columnBuilder(Spark.SESSION, "id")
                .dataType("LONG")
                .generatedAlwaysAsIdentity()
                .build())
        .addColumn("city", "STRING")
        .execute();

    tidelogRefuses(table -> table.append(in("Oslo", 1)), "GENERATED ALWAYS");

    assertThat(shared.root().toFile().list()).containsExactly("_delta_log");
  }

  private void sparkRefuses(String sql, String cause) {
    assertThatThrownBy(() -> shared.query(sql))
        .as(sql)
        .hasStackTraceContaining(cause)
        .hasStackTraceContaining("[DELTA_");
  }

  private void tidelogRefuses(Consumer<Table> turn, String cause) {
    assertThatThrownBy(() -> turn.accept(shared.table()))
        .isInstanceOf(TidelogException.class)
        .hasMessageContaining(cause);
  }
}
