package dev.tidelog.internal.expression;

import dev.tidelog.data.Row;
import dev.tidelog.filter.Filter.Operator;
import dev.tidelog.internal.expression.Expression.Constant;
import dev.tidelog.internal.expression.Expression.Junction;
import dev.tidelog.schema.PrimitiveType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Binds {@code (a, b) IN ((1, 2), …)}. Spark compares tuples as structs, in which a null equals a
 * null. So the result is never unknown, unless the list holds a bare NULL in place of a tuple.
 *
 * <p>Tuples of constants go into a hash set. The lookup is joined by AND with {@code a IN (…)} for
 * each column. That changes no result, and lets partitions and files be skipped.
 */
final class TupleIn {
  private final Comparisons comparisons;
  private final List<Expression> subjects;
  private final Set<Key> keys = new HashSet<>();
  private final List<Expression> alternatives = new ArrayList<>();

  TupleIn(Comparisons comparisons, List<Expression> subjects) {
    this.comparisons = comparisons;
    this.subjects = subjects;
  }

  void addNull() {
    alternatives.add(new Constant(null, PrimitiveType.BOOLEAN));
  }

  void add(List<Expression> tuple) {
    @Nullable Object[] values = new Object[tuple.size()];
    for (int i = 0; i < values.length; i++) {
      if (!(tuple.get(i) instanceof Constant constant && constant.value() == null)) {
        values[i] = searchable(subjects.get(i), tuple.get(i));
        if (values[i] == null) {
          addOneByOne(tuple);
          return;
        }
      }
    }
    keys.add(new Key(values));
  }

  Expression build() {
    if (!keys.isEmpty()) {
      List<Expression> parts = new ArrayList<>();
      parts.add(
          new Expression.Call(PrimitiveType.BOOLEAN, subjects, row -> keys.contains(key(row))));
      for (int i = 0; i < subjects.size(); i++) {
        if (subjects.get(i) instanceof Expression.Column) {
          parts.add(amongTheValuesAt(i));
        }
      }
      alternatives.add(0, Junction.and(parts));
    }
    return Junction.or(alternatives);
  }

  /**
   * Returns the value that a subject must have, or null if finding that takes more than a lookup.
   */
  private @Nullable Object searchable(Expression subject, Expression candidate) {
    if (!(comparisons.compare(Operator.EQUAL, subject, candidate)
            instanceof Expression.Comparison test
        && test.left().equals(subject)
        && test.right() instanceof Constant constant
        && constant.value() != null)) {
      return null;
    }
    Object value = constant.value();
    if (TypeRules.isFloating(subject.type()) && value instanceof Number number) {
      return ValueOrder.compare(number.doubleValue(), number) == 0
          ? (Object) number.doubleValue()
          : null;
    }
    return ValueOrder.isFloating(value) ? null : value;
  }

  private void addOneByOne(List<Expression> tuple) {
    List<Expression> parts = new ArrayList<>();
    for (int i = 0; i < tuple.size(); i++) {
      parts.add(comparisons.same(subjects.get(i), tuple.get(i)));
    }
    alternatives.add(Junction.and(parts));
  }

  /** The subject alone must be among these for the lookup to succeed, and then this is true too. */
  private Expression amongTheValuesAt(int position) {
    Expression subject = subjects.get(position);
    List<Object> sorted = new ArrayList<>();
    List<Expression> either = new ArrayList<>();
    for (Key key : keys) {
      Object value = key.values[position];
      if (value != null) {
        sorted.add(value);
      }
    }
    if (sorted.size() < keys.size()) {
      either.add(new Expression.IsNull(subject));
    }
    if (!sorted.isEmpty()) {
      sorted.sort(ValueOrder::compare);
      either.add(new Expression.In(subject, sorted));
    }
    return Junction.or(either);
  }

  private Key key(Row row) {
    @Nullable Object[] values = new Object[subjects.size()];
    Arrays.setAll(values, i -> subjects.get(i).evaluate(row));
    return new Key(values);
  }

  /** Values that are equal where SQL holds them so: 1 and 1.00, the two zeros, any two NaNs. */
  private static final class Key {
    private final @Nullable Object[] values;

    Key(@Nullable Object[] values) {
      this.values = values;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key that
          && Arrays.equals(values, that.values, Comparator.nullsFirst(ValueOrder::compare));
    }

    @Override
    public int hashCode() {
      // With the usual factor of 31, a grid of small numbers would share few codes.
      long hash = 0;
      for (Object value : values) {
        hash = (hash + hash(value)) * 0x9E3779B97F4A7C15L;
      }
      return Long.hashCode(hash);
    }

    private static int hash(@Nullable Object value) {
      if (value instanceof Number number) {
        // Past 2^53 many whole numbers share a double, so the exact types add their low bits.
        int low = ValueOrder.isFloating(number) ? 0 : number.intValue();
        return Double.hashCode(number.doubleValue() + 0.0) + low;
      }
      return value instanceof byte[] bytes ? Arrays.hashCode(bytes) : Objects.hashCode(value);
    }
  }
}
