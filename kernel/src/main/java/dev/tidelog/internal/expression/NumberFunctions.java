package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.BOOLEAN;
import static dev.tidelog.schema.PrimitiveType.DATE;
import static dev.tidelog.schema.PrimitiveType.DOUBLE;
import static dev.tidelog.schema.PrimitiveType.LONG;

import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;

/**
 * Arithmetic with Spark's result types. Overflow and division by zero are errors, as in ANSI mode.
 */
final class NumberFunctions {
  /** The scale that Spark keeps, at least, when a decimal result has too many digits. */
  private static final int MIN_ADJUSTED_SCALE = 6;

  private NumberFunctions() {}

  static Optional<Expression> bind(Invocation call) {
    return Optional.ofNullable(
        switch (call.name()) {
          case "+" ->
              call.get(0).type() == DATE
                  ? TimeFunctions.addDays(call, 1)
                  : call.get(1).type() == DATE
                      ? TimeFunctions.addDays(call.with(call.get(1), call.get(0)), 1)
                      : binary(call, Math::addExact, Double::sum, BigDecimal::add);
          case "-" ->
              call.get(0).type() == DATE
                  ? TimeFunctions.addDays(call, -1)
                  : binary(call, Math::subtractExact, (a, b) -> a - b, BigDecimal::subtract);
          case "*" -> binary(call, Math::multiplyExact, (a, b) -> a * b, BigDecimal::multiply);
          case "%", "mod" ->
              binary(call, (a, b) -> a % b, (a, b) -> a % divisor(b), BigDecimal::remainder);
          case "pmod" ->
              binary(
                  call,
                  (a, b) -> a % b < 0 ? (a % b + b) % b : a % b,
                  (a, b) -> a % divisor(b) < 0 ? (a % b + b) % b : a % b,
                  (a, b) ->
                      a.remainder(b).signum() < 0
                          ? a.remainder(b).add(b).remainder(b)
                          : a.remainder(b));
          case "/" -> divide(call);
          case "div" ->
              Invocation.strict(
                  LONG,
                  call.arity(2, 2).allAs(exact(call)),
                  values ->
                      decimal(values[0])
                          .divideToIntegralValue(decimal(values[1]))
                          .longValueExact());
          case "positive" -> unary(call, a -> a, a -> a);
          case "negative" -> unary(call, a -> -a, BigDecimal::negate);
          case "abs" -> unary(call, Math::abs, BigDecimal::abs);
          case "floor" -> toWhole(call, RoundingMode.FLOOR, Math::floor);
          case "ceil", "ceiling" -> toWhole(call, RoundingMode.CEILING, Math::ceil);
          case "round" -> round(call, RoundingMode.HALF_UP);
          case "bround" -> round(call, RoundingMode.HALF_EVEN);
          case "sqrt" ->
              call.returning(DOUBLE, List.of(DOUBLE), values -> Math.sqrt((Double) values[0]));
          case "sign", "signum" ->
              call.returning(DOUBLE, List.of(DOUBLE), values -> Math.signum((Double) values[0]));
          case "pow", "power" ->
              call.returning(
                  DOUBLE,
                  List.of(DOUBLE, DOUBLE),
                  values -> StrictMath.pow((Double) values[0], (Double) values[1]));
          case "exp" ->
              call.returning(DOUBLE, List.of(DOUBLE), values -> StrictMath.exp((Double) values[0]));
          case "ln" -> logarithm(call, StrictMath::log);
          case "log10" -> logarithm(call, StrictMath::log10);
          case "log2" -> logarithm(call, a -> StrictMath.log(a) / StrictMath.log(2));
          case "log" ->
              call.arguments().size() == 1
                  ? logarithm(call, StrictMath::log)
                  : call.returning(
                      DOUBLE,
                      List.of(DOUBLE, DOUBLE),
                      values ->
                          (Double) values[0] <= 0 || (Double) values[1] <= 0
                              ? null
                              : StrictMath.log((Double) values[1])
                                  / StrictMath.log((Double) values[0]));
          case "pi" -> call.returning(DOUBLE, List.of(), values -> Math.PI);
          case "nanvl" -> unlessNan(call.arity(2, 2));
          case "isnan" -> isNan(call.arity(1, 1).allAs(DOUBLE));
          default -> null;
        });
  }

  private static Expression binary(
      Invocation call,
      LongBinaryOperator whole,
      DoubleBinaryOperator floating,
      BinaryOperator<BigDecimal> exact) {
    DataType type = numeric(call.arity(2, 2));
    if (type instanceof DecimalType) {
      DecimalType result = resultType(call);
      return Invocation.strict(
          result,
          call.arguments(),
          values -> Casts.number(exact.apply(decimal(values[0]), decimal(values[1])), result));
    } else if (TypeRules.isWhole(type)) {
      return Invocation.strict(
          type,
          call.allAs(type),
          values ->
              Casts.number(
                  whole.applyAsLong(
                      ((Number) values[0]).longValue(), ((Number) values[1]).longValue()),
                  type));
    }
    return Invocation.strict(
        type,
        call.allAs(type),
        values ->
            Casts.number(
                floating.applyAsDouble(
                    ((Number) values[0]).doubleValue(), ((Number) values[1]).doubleValue()),
                type));
  }

  private static Expression divide(Invocation call) {
    if (numeric(call) instanceof DecimalType) {
      DecimalType result = resultType(call);
      return Invocation.strict(
          result,
          call.arguments(),
          values ->
              Casts.number(
                  decimal(values[0])
                      .divide(decimal(values[1]), result.scale(), RoundingMode.HALF_UP),
                  result));
    }
    return Invocation.strict(
        DOUBLE, call.allAs(DOUBLE), values -> (Double) values[0] / divisor((Double) values[1]));
  }

  private static Expression unary(
      Invocation call, DoubleUnaryOperator floating, UnaryOperator<BigDecimal> exact) {
    DataType type = numeric(call.arity(1, 1));
    return Invocation.strict(
        type,
        call.allAs(type),
        values ->
            TypeRules.isFloating(type)
                ? Casts.number(floating.applyAsDouble(((Number) values[0]).doubleValue()), type)
                : Casts.number(exact.apply(decimal(values[0])), type));
  }

  private static Expression toWhole(
      Invocation call, RoundingMode mode, DoubleUnaryOperator floating) {
    DataType type = numeric(call.arity(1, 1));
    if (type instanceof DecimalType decimal) {
      DecimalType result =
          decimal.scale() == 0 ? decimal : adjusted(decimal.precision() - decimal.scale() + 1, 0);
      return Invocation.strict(
          result, call.arguments(), values -> decimal(values[0]).setScale(0, mode));
    }
    return TypeRules.isWhole(type)
        ? Casts.cast(call.get(0), LONG, call.zone())
        : Invocation.strict(
            LONG, call.allAs(DOUBLE), values -> (long) floating.applyAsDouble((Double) values[0]));
  }

  private static Expression round(Invocation call, RoundingMode mode) {
    int places = call.arity(1, 2).arguments().size() == 1 ? 0 : call.constant(1, Integer.class);
    if (Math.abs((long) places) > DecimalType.MAX_PRECISION) {
      throw Refusals.unsupported("rounding to " + places + " places");
    }
    Invocation first = new Invocation(call.name(), List.of(call.get(0)), call.zone());
    DataType type = numeric(first);
    DataType result = type instanceof DecimalType decimal ? rounded(decimal, places) : type;
    return Invocation.strict(
        result,
        first.allAs(type),
        values ->
            ValueOrder.isFloating(values[0]) && !Double.isFinite(((Number) values[0]).doubleValue())
                ? values[0]
                : Casts.number(decimal(values[0]).setScale(places, mode), result));
  }

  private static DecimalType rounded(DecimalType type, int places) {
    int scale = Math.max(0, Math.min(type.scale(), places));
    int whole = Math.max(type.precision() - type.scale() + 1, 1 - places);
    return new DecimalType(Math.min(DecimalType.MAX_PRECISION, whole + scale), scale);
  }

  private static Expression isNan(List<Expression> operands) {
    return new Expression.Call(
        BOOLEAN,
        operands,
        row -> operands.get(0).evaluate(row) instanceof Double value && value.isNaN());
  }

  private static DecimalType resultType(Invocation call) {
    DecimalType a = operandType(call.get(0));
    DecimalType b = operandType(call.get(1));
    int wholeA = a.precision() - a.scale();
    int wholeB = b.precision() - b.scale();
    int scale = Math.max(a.scale(), b.scale());
    return switch (call.name()) {
      case "+", "-" -> adjusted(Math.max(wholeA, wholeB) + 1, scale);
      case "*" -> adjusted(wholeA + wholeB + 1, a.scale() + b.scale());
      case "/" ->
          adjusted(wholeA + b.scale(), Math.max(MIN_ADJUSTED_SCALE, a.scale() + b.precision() + 1));
      default -> adjusted(Math.min(wholeA, wholeB), scale);
    };
  }

  /** As in Spark, an integer literal is a decimal of just its own digits: 12 is decimal(2,0). */
  private static DecimalType operandType(Expression operand) {
    if (operand instanceof Expression.Constant constant
        && constant.literal()
        && !(constant.type() instanceof DecimalType)) {
      return TypeRules.of(constant.value() == null ? BigDecimal.ONE : decimal(constant.value()));
    }
    return operand.type() == PrimitiveType.VOID
        ? TypeRules.of(BigDecimal.ONE)
        : TypeRules.asDecimal(operand.type());
  }

  private static DecimalType adjusted(int whole, int scale) {
    int most = DecimalType.MAX_PRECISION;
    return whole + scale <= most
        ? new DecimalType(Math.max(1, whole + scale), scale)
        : new DecimalType(most, Math.max(most - whole, Math.min(scale, MIN_ADJUSTED_SCALE)));
  }

  private static DataType numeric(Invocation call) {
    DataType type = call.commonType();
    if (type == PrimitiveType.VOID || type == PrimitiveType.STRING) {
      return DOUBLE;
    } else if (!TypeRules.isNumber(type)) {
      throw Refusals.unsupported(call.name() + " on a " + type);
    }
    return type;
  }

  private static DataType exact(Invocation call) {
    DataType type = numeric(call);
    if (TypeRules.isFloating(type)) {
      throw Refusals.unsupported(call.name() + " on a " + type);
    }
    return type;
  }

  private static double divisor(double value) {
    if (value == 0) {
      throw new ArithmeticException("division by zero");
    }
    return value;
  }

  private static BigDecimal decimal(Object number) {
    return ValueOrder.decimal((Number) number);
  }

  private static Expression logarithm(Invocation call, DoubleUnaryOperator body) {
    return call.returning(
        DOUBLE,
        List.of(DOUBLE),
        values -> (Double) values[0] <= 0 ? null : body.applyAsDouble((Double) values[0]));
  }

  private static Expression unlessNan(Invocation call) {
    DataType type = call.commonType() == PrimitiveType.FLOAT ? PrimitiveType.FLOAT : DOUBLE;
    List<Expression> operands = call.allAs(type);
    return new Expression.Call(
        type,
        operands,
        row -> {
          Object value = operands.get(0).evaluate(row);
          return value instanceof Number number && Double.isNaN(number.doubleValue())
              ? operands.get(1).evaluate(row)
              : value;
        });
  }
}
