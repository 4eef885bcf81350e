package dev.tidelog.internal.expression;

import dev.tidelog.filter.Filter.Operator;
import dev.tidelog.internal.expression.Expression.Constant;
import dev.tidelog.internal.expression.Expression.Junction;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Binds comparisons. Where it can, it converts the constant and leaves the column bare for
 * skipping.
 */
final class Comparisons {
  private static final Constant UNKNOWN = new Constant(null, PrimitiveType.BOOLEAN);

  private final ZoneId zone;

  Comparisons(ZoneId zone) {
    this.zone = zone;
  }

  Expression compare(Operator operator, Expression left, Expression right) {
    if (isNull(left) || isNull(right)) {
      return UNKNOWN;
    } else if (left instanceof Constant && !(right instanceof Constant)) {
      return compare(mirrored(operator), right, left);
    }
    if (!TypeRules.isOrdered(left.type())
        && NestedFunctions.areComparable(left.type(), right.type())) {
      Expression order =
          Invocation.strict(
              PrimitiveType.INTEGER,
              List.of(left, right),
              values -> NestedFunctions.compare(values[0], values[1]));
      return new Expression.Comparison(operator, order, new Constant(0, PrimitiveType.INTEGER));
    }
    if (!TypeRules.isOrdered(left.type()) || !TypeRules.isOrdered(right.type())) {
      throw Refusals.unsupported("a comparison of " + left.type() + " with " + right.type());
    }
    Optional<TypeRules.DeclaredLength> fixed = fixedLength(left).or(() -> fixedLength(right));
    if (fixed.isPresent() && left.type() == right.type()) {
      return new Expression.Comparison(
          operator, padded(left, fixed.get()), padded(right, fixed.get()));
    }
    Expression other = right instanceof Constant constant ? adapted(constant, left) : right;
    if (TypeRules.isNumber(left.type()) && TypeRules.isNumber(other.type())) {
      return new Expression.Comparison(operator, left, other);
    }
    DataType common = TypeRules.common(left.type(), other.type());
    return new Expression.Comparison(
        operator, Casts.cast(left, common, zone), Casts.cast(other, common, zone));
  }

  Expression between(Expression subject, Expression low, Expression high) {
    return Junction.and(
        List.of(
            compare(Operator.AT_LEAST, subject, low), compare(Operator.AT_MOST, subject, high)));
  }

  /** Binds {@code <=>}, which is never unknown. */
  Expression same(Expression left, Expression right) {
    Expression equal = compare(Operator.EQUAL, left, right);
    if (right instanceof Constant constant) {
      Expression absent = new Expression.IsNull(left);
      return constant.value() == null
          ? absent
          : Junction.and(List.of(equal, new Expression.Not(absent)));
    }
    return new Expression.Call(
        PrimitiveType.BOOLEAN,
        List.of(equal, left, right),
        row ->
            equal.evaluate(row) instanceof Boolean known
                ? known
                : left.evaluate(row) == null && right.evaluate(row) == null);
  }

  Expression in(Expression subject, List<Expression> candidates) {
    List<Object> sorted = new ArrayList<>();
    List<Expression> alternatives = new ArrayList<>();
    for (Expression candidate : candidates) {
      Expression equal = compare(Operator.EQUAL, subject, candidate);
      // Exact and floating numbers share no one order, so only the subject's kind is searched.
      if (equal instanceof Expression.Comparison test
          && test.left().equals(subject)
          && test.right() instanceof Constant constant
          && constant.value() != null
          && TypeRules.isFloating(subject.type()) == ValueOrder.isFloating(constant.value())) {
        sorted.add(constant.value());
      } else {
        alternatives.add(equal);
      }
    }
    if (!sorted.isEmpty()) {
      sorted.sort(ValueOrder::compare);
      alternatives.add(0, new Expression.In(subject, sorted));
    }
    return alternatives.size() == 1 ? alternatives.get(0) : Junction.or(alternatives);
  }

  private Expression adapted(Constant constant, Expression subject) {
    DataType type = subject.type();
    if (constant.value() instanceof BigDecimal && TypeRules.isFloating(type)) {
      return Casts.cast(constant, PrimitiveType.DOUBLE, zone);
    }
    if (!(constant.value() instanceof String text)) {
      return constant;
    }
    try {
      if (type instanceof DecimalType) {
        // Rounding to the column's scale would make 1.005 equal to 1.01.
        return new Constant(Casts.parseDecimal(text.strip()), type);
      }
    } catch (NumberFormatException e) {
      return Casts.cast(constant, type, zone);
    }
    return Casts.cast(constant, TypeRules.isWhole(type) ? PrimitiveType.LONG : type, zone);
  }

  private static Optional<TypeRules.DeclaredLength> fixedLength(Expression operand) {
    return operand instanceof Expression.Column column && column.type() == PrimitiveType.STRING
        ? TypeRules.declared(column.field())
            .flatMap(TypeRules::declaredLength)
            .filter(TypeRules.DeclaredLength::padded)
        : Optional.empty();
  }

  /** Writers differ on whether a char value is stored with its padding, so both sides get it. */
  private static Expression padded(Expression text, TypeRules.DeclaredLength length) {
    return Invocation.strict(
        PrimitiveType.STRING,
        List.of(text),
        values -> length.pad(TextFunctions.trimEnd((String) values[0])));
  }

  private static boolean isNull(Expression expression) {
    return expression.type() == PrimitiveType.VOID
        || (expression instanceof Constant constant && constant.value() == null);
  }

  private static Operator mirrored(Operator operator) {
    return switch (operator) {
      case EQUAL, NOT_EQUAL -> operator;
      case LESS -> Operator.GREATER;
      case AT_MOST -> Operator.AT_LEAST;
      case GREATER -> Operator.LESS;
      case AT_LEAST -> Operator.AT_MOST;
    };
  }
}
