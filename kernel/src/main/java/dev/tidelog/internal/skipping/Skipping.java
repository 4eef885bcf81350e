package dev.tidelog.internal.skipping;

import dev.tidelog.filter.Filter.Operator;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.expression.ValueOrder;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides from bounds whether a condition can have a truth value. In doubt, it can. */
public final class Skipping {
  private Skipping() {}

  /** Tells whether rows with these statistics can hold a match. */
  public static boolean mayMatch(RowFilter filter, ColumnStatistics statistics) {
    return mayBe(true, filter.condition(), statistics);
  }

  static boolean mayBe(boolean wanted, Expression condition, ColumnStatistics statistics) {
    if (condition instanceof Expression.Constant constant) {
      return constant.value() instanceof Boolean value && value == wanted;
    } else if (condition instanceof Expression.Not not) {
      return mayBe(!wanted, not.operand(), statistics);
    } else if (condition instanceof Expression.Junction junction) {
      boolean oneSuffices = wanted == junction.decisive();
      for (Expression operand : junction.operands()) {
        if (mayBe(wanted, operand, statistics) == oneSuffices) {
          return oneSuffices;
        }
      }
      return !oneSuffices;
    } else if (condition instanceof Expression.Comparison test
        && test.left() instanceof Expression.Column column
        && test.right() instanceof Expression.Constant constant
        && constant.value() != null) {
      Operator operator = wanted ? test.operator() : negated(test.operator());
      return mayCompare(column, statistics.of(column.path()), operator, constant.value());
    } else if (condition instanceof Expression.In in
        && in.subject() instanceof Expression.Column column) {
      return mayBeIn(wanted, column, statistics.of(column.path()), in.sorted());
    } else if (condition instanceof Expression.IsNull test
        && test.subject() instanceof Expression.Column column
        && TypeRules.isOrdered(column.type())) {
      Bounds bounds = statistics.of(column.path());
      return wanted ? bounds.mayHaveNull() : bounds.mayHaveValue();
    } else if (condition instanceof Expression.Column column) {
      return mayCompare(column, statistics.of(column.path()), Operator.EQUAL, wanted);
    }
    return true;
  }

  private static boolean mayCompare(
      Expression.Column column, Bounds bounds, Operator operator, Object value) {
    if (!bounds.mayHaveValue()) {
      return false;
    }
    Object min = bounds.min();
    Object max = bounds.max();
    boolean trusted = !isNan(min) && !isNan(max);
    int low = min == null || !trusted ? -1 : ValueOrder.compare(min, value);
    int high = max == null || !trusted ? 1 : ValueOrder.compare(max, value);
    // A NaN that the bounds do not show is above every number, and equal to NaN.
    boolean nan = TypeRules.isFloating(column.type());
    return switch (operator) {
      case EQUAL -> (low <= 0 && high >= 0) || (nan && isNan(value));
      case NOT_EQUAL -> low != 0 || high != 0 || nan;
      case LESS -> low < 0;
      case AT_MOST -> low <= 0;
      case GREATER -> high > 0 || nan;
      case AT_LEAST -> high >= 0 || nan;
    };
  }

  private static boolean mayBeIn(
      boolean wanted, Expression.Column column, Bounds bounds, List<Object> sorted) {
    Object min = bounds.min();
    int found =
        min == null || isNan(min) || isNan(bounds.max())
            ? 0
            : Collections.binarySearch(sorted, min, ValueOrder::compare);
    Object last = sorted.get(sorted.size() - 1);
    int first = found < 0 ? -found - 1 : found;
    Object nearest = first < sorted.size() ? sorted.get(first) : last;
    return wanted
        ? mayCompare(column, bounds, Operator.EQUAL, nearest)
            || mayCompare(column, bounds, Operator.EQUAL, last)
        : mayCompare(column, bounds, Operator.NOT_EQUAL, nearest);
  }

  private static boolean isNan(@Nullable Object value) {
    return value instanceof Number number
        && ValueOrder.isFloating(value)
        && Double.isNaN(number.doubleValue());
  }

  private static Operator negated(Operator operator) {
    return switch (operator) {
      case EQUAL -> Operator.NOT_EQUAL;
      case NOT_EQUAL -> Operator.EQUAL;
      case LESS -> Operator.AT_LEAST;
      case AT_MOST -> Operator.GREATER;
      case GREATER -> Operator.AT_MOST;
      case AT_LEAST -> Operator.LESS;
    };
  }
}
