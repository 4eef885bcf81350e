package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
import dev.tidelog.schema.Schema;
import org.jspecify.annotations.Nullable;

/** A row that is a view of an array, without a copy. */
public final class ArrayRow extends Row {
  private final Schema schema;
  private final @Nullable Object[] values;

  public ArrayRow(Schema schema, @Nullable Object[] values) {
    this.schema = schema;
    this.values = values;
  }

  /** Returns the first values of a row, with nulls after them if it has fewer. */
  public static @Nullable Object[] valuesOf(Row row, int count) {
    @Nullable Object[] values = new Object[count];
    for (int i = Math.min(count, row.schema().size()) - 1; i >= 0; i--) {
      values[i] = row.get(i);
    }
    return values;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public @Nullable Object get(int index) {
    return values[index];
  }
}
