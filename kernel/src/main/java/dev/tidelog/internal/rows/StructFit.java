package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lays the values of rows out as a schema has them, matching by name. It belongs to one thread. */
final class StructFit {
  private final Schema target;
  private final String prefix;
  private final ValueFit[] fits;
  private final int[] required;
  private final int[] sources;
  private @Nullable Schema source;

  StructFit(Schema target, String prefix) {
    this.target = target;
    this.prefix = prefix;
    this.fits =
        target.fields().stream()
            .map(field -> ValueFit.of(field, prefix + field.name()))
            .toArray(ValueFit[]::new);
    this.required =
        IntStream.range(0, target.size()).filter(i -> !target.field(i).nullable()).toArray();
    this.sources = new int[target.size()];
  }

  /** Returns the row's values by the target's positions, with null for the fields that it lacks. */
  @Nullable Object[] values(Row row) {
    match(row.schema());
    @Nullable Object[] values = new Object[sources.length];
    for (int i = 0; i < values.length; i++) {
      Object value = sources[i] < 0 ? null : row.get(sources[i]);
      values[i] = value == null ? null : fits[i].apply(value);
    }
    return values;
  }

  /** Does the same for a batch, given its vectors by position. */
  Vector[] vectors(Schema given, int size, IntFunction<Vector> columns) {
    match(given);
    Vector[] vectors = new Vector[sources.length];
    for (int i = 0; i < vectors.length; i++) {
      Field field = target.field(i);
      vectors[i] =
          sources[i] < 0
              ? Vector.nulls(size)
              : VectorFit.fit(columns.apply(sources[i]), field, prefix + field.name());
    }
    return vectors;
  }

  /** Tells whether the last row or batch had no field for a position. */
  boolean wasAbsent(int position) {
    return sources[position] < 0;
  }

  ValueFit at(int position) {
    return fits[position];
  }

  void requireNotNull(@Nullable Object[] values) {
    for (int position : required) {
      if (values[position] == null) {
        throw missing(position);
      }
    }
  }

  /**
   * Checks the rows that {@code exists} accepts, since the members of a null struct are null too.
   */
  void requireNotNull(Vector[] vectors, IntPredicate exists) {
    for (int position : required) {
      Vector vector = vectors[position];
      if (vector.hasNull(0, vector.size())
          && IntStream.range(0, vector.size()).filter(exists).anyMatch(vector::isNull)) {
        throw missing(position);
      }
    }
  }

  TidelogException missing(int position) {
    return Refusals.invalid(
        "The column %s is NOT NULL, and has no value. Give it one.",
        prefix + target.field(position).name());
  }

  /** Prepares for rows of a schema, or fails if it has a field that the target lacks. */
  @SuppressWarnings("ReferenceEquality") // Rows share their schema, and comparing fields is slow.
  void match(Schema given) {
    if (given == source) {
      return;
    }
    Arrays.fill(sources, -1);
    for (int i = 0; i < given.size(); i++) {
      String name = given.field(i).name();
      int position = target.indexOf(name);
      if (position < 0) {
        throw Refusals.invalid(
            "The table has no column %s, only %s. Leave it out, or merge the schema to add it.",
            Refusals.quote(prefix + name), Refusals.quote(String.join(", ", target.names())));
      } else if (sources[position] >= 0) {
        throw Refusals.invalid(
            "The rows have the column %s twice. Give it once.", Refusals.quote(prefix + name));
      }
      sources[position] = i;
    }
    source = given;
  }
}
