package dev.tidelog.internal.rows;

import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Numbers the new rows of a column that is {@code GENERATED AS IDENTITY}. It belongs to one write.
 */
public final class IdentityColumn {
  public static final String HIGH_WATER_MARK = "delta.identity.highWaterMark";

  private final Field field;
  private final long start;
  private final long step;
  private OptionalLong mark;

  private IdentityColumn(Field field, long start) {
    this.field = field;
    this.start = start;
    this.step = field.metadata().number("delta.identity.step").orElse(0);
    this.mark = field.metadata().number(HIGH_WATER_MARK);
    if (step == 0 || field.type() != PrimitiveType.LONG) {
      throw Refusals.invalid(
          "The identity column %s is not a long with a step other than 0. Correct the schema.",
          field.name());
    }
  }

  static Optional<IdentityColumn> of(Field field) {
    OptionalLong start = field.metadata().number("delta.identity.start");
    return start.isPresent()
        ? Optional.of(new IdentityColumn(field, start.getAsLong()))
        : Optional.empty();
  }

  /** Gives a number to each row that has none. As in Spark, given ones do not move the mark. */
  Vector fill(Vector given) {
    boolean takesValues =
        Boolean.parseBoolean(
            field.metadata().text("delta.identity.allowExplicitInsert").orElse(""));
    VectorBuilder filled = VectorBuilder.of(PrimitiveType.LONG, given.size());
    for (int row = 0; row < given.size(); row++) {
      if (!given.isNull(row) && !takesValues) {
        throw Refusals.invalid(
            "The column %s is GENERATED ALWAYS AS IDENTITY, and takes no value. Leave it out.",
            field.name());
      }
      filled.add(given.isNull(row) ? (Object) next() : given.get(row));
    }
    return filled.build();
  }

  /** Returns the field with the last number that was given out. */
  Field advanced() {
    return mark.isEmpty()
        ? field
        : field.withMetadata(field.metadata().with(HIGH_WATER_MARK, mark.getAsLong()));
  }

  /**
   * Returns the first {@code start + k * step} past the mark, which need not be such a number
   * itself.
   */
  private long next() {
    try {
      long steps =
          mark.isEmpty()
              ? 0
              : Math.max(
                  0,
                  Math.addExact(
                      Math.floorDiv(Math.subtractExact(mark.getAsLong(), start), step), 1));
      mark = OptionalLong.of(Math.addExact(start, Math.multiplyExact(steps, step)));
      return mark.getAsLong();
    } catch (ArithmeticException overflow) {
      throw Refusals.invalid(
          "The identity column %s has run out of numbers. Write the rows to a new table.",
          field.name());
    }
  }
}
