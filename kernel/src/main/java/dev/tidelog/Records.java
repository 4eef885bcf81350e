package dev.tidelog;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.rows.RecordMapping;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.stream.Stream;

/**
 * Java records as rows. A component becomes the column of its name. Where a table has no such
 * column, one that differs only in underscores will do, as {@code user_id} for {@code userId}.
 *
 * <p>A component may have any class that a {@link Row} holds, a primitive type (which makes the
 * column NOT NULL), an enum or {@code UUID} (stored as strings), an {@code OffsetDateTime} or
 * {@code ZonedDateTime} (read back in UTC), another record, one of {@link Beans}, or an array,
 * {@code List}, {@code Set}, {@code Map} or {@code Optional} of these. A {@code BigDecimal} makes a
 * {@code decimal(38,18)}, and can be written to any decimal column that holds it exactly.
 */
public final class Records {
  private Records() {}

  /** Returns the schema of a record class. */
  public static Schema schema(Class<? extends Record> type) {
    return RecordMapping.of(type).schema();
  }

  /** Returns records of one class as rows. */
  public static Rows rows(List<? extends Record> records) {
    return RecordMapping.rows(records);
  }

  /** Returns one record as a row. */
  public static Row row(Record record) {
    return RecordMapping.of(record.getClass()).toRow(record);
  }

  /**
   * Returns rows as records. A component without a column is null, which a primitive cannot be.
   * Other columns are ignored. Close the stream.
   */
  public static <T extends Record> Stream<T> from(Rows rows, Class<T> type) {
    return RecordMapping.objects(rows, type);
  }
}
