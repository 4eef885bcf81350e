package dev.tidelog.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectionTest {
  private static MemoryFile file(Schema schema, Object... values) throws IOException {
    return MemoryFile.of(schema, List.of(Row.of(schema, values)), Codec.SNAPPY);
  }

  private static Field withId(String name, long id) {
    return Field.of(name, PrimitiveType.LONG)
        .withMetadata(FieldMetadata.EMPTY.with(ColumnMapping.FIELD_ID, id));
  }

  @Test
  void columnsAreFoundInAnyCaseAndLaterOnesAreNull() throws IOException {
    Schema inner = Schema.parse("old int");
    Schema stored = Schema.parse("ID long, s struct<old int>, a array<struct<old int>>");
    MemoryFile file = file(stored, 1L, Row.of(inner, 2), Arrays.asList(Row.of(inner, 3), null));

    Schema wanted =
        Schema.parse("a array<struct<fresh int>>, s struct<fresh int>, id long, z date");

    assertThat(file.rows(wanted).get(0))
        .hasToString("{a=[{fresh=null}, null], s={fresh=null}, id=1, z=null}");
  }

  @Test
  void anIdWinsOverAName() throws IOException {
    MemoryFile file = file(Schema.of(withId("a", 1), withId("b", 2)), 10L, 20L);

    assertThat(file.rows(Schema.of(withId("a", 2), withId("b", 3)), ColumnMapping.ID).get(0))
        .hasToString("{a=20, b=null}");
  }

  @Test
  void aFileWithoutIdsIsRefusedWhereIdsDecide() throws IOException {
    MemoryFile file = file(Schema.parse("a long"), 1L);

    assertThatThrownBy(() -> file.rows(Schema.of(withId("a", 1)), ColumnMapping.ID))
        .hasMessageContaining("no ids");
  }

  @Test
  void everyWideningKeepsTheValue() throws IOException {
    Schema stored = Schema.parse("a byte, b int, c float, d date, e decimal(3,1), f long");
    MemoryFile file =
        file(stored, (byte) -1, 2, 0.1f, LocalDate.EPOCH, new BigDecimal("1.5"), Long.MIN_VALUE);

    Schema wanted =
        Schema.parse(
            "a long, b double, c double, d timestamp_ntz, e decimal(30,3), f decimal(21,1)");

    assertThat(file.rows(wanted).get(0))
        .hasToString(
            "{a=-1, b=2.0, c=0.10000000149011612, d=1970-01-01T00:00, e=1.500,"
                + " f=-9223372036854775808.0}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"n int", "n string", "n array<long>", "m decimal(9,1)", "m int"})
  void aTypeThatWouldChangeValuesIsRefused(String wanted) throws IOException {
    MemoryFile file = file(Schema.parse("n long, m decimal(9,2)"), 1L << 40, BigDecimal.ONE);

    assertThatThrownBy(() -> file.rows(Schema.parse(wanted)))
        .hasFieldOrPropertyWithValue("code", ErrorCode.CORRUPT_DATA)
        .hasMessageContainingAll("test.parquet", "the column " + wanted.charAt(0));
  }
}
