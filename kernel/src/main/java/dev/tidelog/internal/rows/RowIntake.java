package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.schema.Schema;
import java.time.Clock;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fits single rows to a table as they arrive. Constraints and generated columns are left to {@link
 * RowRules}, which works on batches. It belongs to one thread at a time.
 */
public final class RowIntake {
  private final Schema schema;
  private final JavaNames names;
  private final StructFit fit;
  private final int[] required;
  private final int[] defaulted;
  private final Expression[] defaults;

  /** Fixes the time that a default of {@code current_timestamp} gives. */
  public RowIntake(Schema schema, Clock clock) {
    this.schema = schema;
    this.names = new JavaNames(schema);
    this.fit = new StructFit(schema, "");
    this.required =
        IntStream.range(0, schema.size())
            .filter(i -> SchemaFields.needsValue(schema.field(i)))
            .toArray();
    this.defaulted =
        IntStream.range(0, schema.size())
            .filter(i -> schema.field(i).metadata().text(RowRules.DEFAULT).isPresent())
            .toArray();
    this.defaults =
        Arrays.stream(defaulted)
            .mapToObj(i -> RowRules.defaultOf(schema.field(i), clock))
            .toArray(Expression[]::new);
  }

  /**
   * Returns a row in the table's order and types, with defaults or nulls for the columns that it
   * lacks.
   */
  public Row fit(Row given) {
    @Nullable Object[] values = fit.values(names.align(given));
    for (int i = 0; i < defaulted.length; i++) {
      Object value = fit.wasAbsent(defaulted[i]) ? defaults[i].evaluate(given) : null;
      if (value != null) {
        values[defaulted[i]] = fit.at(defaulted[i]).apply(value);
      }
    }
    return Row.of(schema, values);
  }

  /** Tells whether the last row lacked a column. */
  public boolean lacked(int position) {
    return fit.wasAbsent(position);
  }

  public void requireNotNull(Row fitted) {
    for (int position : required) {
      if (fitted.isNull(position)) {
        throw fit.missing(position);
      }
    }
  }
}
