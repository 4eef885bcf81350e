package dev.tidelog;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.rows.RecordMapping;
import dev.tidelog.schema.Schema;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Java records as rows. A component becomes the column of its name.
 *
 * <p>A component may have any class that a {@link Row} holds, a primitive type (which makes the
 * column NOT NULL), an enum or {@code UUID} (stored as strings), another record, or a {@code List},
 * {@code Set}, {@code Map} or {@code Optional} of these. A {@code BigDecimal} makes a {@code
 * decimal(38,18)}, and can be written to any decimal column that holds it exactly.
 */
public final class Records {
  private Records() {}

  /** Returns the schema of a record class. */
  public static Schema schema(Class<? extends Record> type) {
    return RecordMapping.of(type).schema();
  }

  /** Returns records of one class as rows. */
  public static Rows rows(List<? extends Record> records) {
    if (records.isEmpty()) {
      return Rows.of(Schema.of(), List.of());
    }
    Iterator<Row> rows =
        records.stream().map(each -> RecordMapping.of(each.getClass()).toRow(each)).iterator();
    return Rows.of(schema(records.get(0).getClass()), rows, () -> {});
  }

  /**
   * Returns rows as records. Each component needs a column; other columns are ignored. Close the
   * stream.
   */
  public static <T extends Record> Stream<T> from(Rows rows, Class<T> type) {
    try {
      RecordMapping mapping = RecordMapping.of(type);
      int[] positions = mapping.positionsIn(rows.schema());
      return rows.stream().map(row -> type.cast(mapping.fromRow(row, positions)));
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }
}
