package dev.tidelog.internal.expression;

import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The functions that we evaluate. Each family, such as those on numbers or on text, has a class.
 */
final class Functions {
  private static final Expression ZERO = new Expression.Constant(0, PrimitiveType.INTEGER);

  private Functions() {}

  static Expression bind(Invocation call) {
    return switch (call.name()) {
      case "coalesce" -> coalesce(call.arity(1, Integer.MAX_VALUE));
      case "nvl", "ifnull" -> coalesce(call.arity(2, 2));
      case "nullif" -> nullIf(call.arity(2, 2));
      case "if" -> choice(call.arity(3, Integer.MAX_VALUE));
      case "nvl2" ->
          choice(
              call.with(new Expression.IsNull(call.arity(3, 3).get(0)), call.get(2), call.get(1)));
      case "zeroifnull" -> coalesce(call.with(call.arity(1, 1).get(0), ZERO));
      case "nullifzero" -> nullIf(call.with(call.arity(1, 1).get(0), ZERO));
      case "boolean", "float", "double", "string", "binary" ->
          cast(call, PrimitiveType.valueOf(call.name().toUpperCase(Locale.ROOT)));
      case "tinyint" -> cast(call, PrimitiveType.BYTE);
      case "smallint" -> cast(call, PrimitiveType.SHORT);
      case "int" -> cast(call, PrimitiveType.INTEGER);
      case "bigint" -> cast(call, PrimitiveType.LONG);
      case "decimal" -> cast(call, new DecimalType(10, 0));
      case "try_add" -> tried(call, "+");
      case "try_subtract" -> tried(call, "-");
      case "try_multiply" -> tried(call, "*");
      case "try_divide" -> tried(call, "/");
      case "try_mod" -> tried(call, "%");
      case "greatest" -> extreme(call, 1);
      case "least" -> extreme(call, -1);
      case "size", "cardinality", "array_size" -> size(call.arity(1, 1));
      default ->
          CollectionFunctions.bind(call)
              .or(() -> NumberFunctions.bind(call))
              .or(() -> BitFunctions.bind(call))
              .or(() -> TextFunctions.bind(call))
              .or(() -> TextEditing.bind(call))
              .or(() -> RegexFunctions.bind(call))
              .or(() -> Encodings.bind(call))
              .or(() -> TimeArithmetic.bind(call))
              .or(() -> TimeFunctions.bind(call))
              .or(() -> NestedFunctions.bind(call))
              .orElseThrow(() -> Refusals.unsupported("the function " + call.name()));
    };
  }

  private static Expression cast(Invocation call, DataType type) {
    return Casts.cast(call.arity(1, 1).get(0), type, call.zone());
  }

  private static Expression coalesce(Invocation call) {
    List<Expression> operands = call.allAs(call.commonType());
    return new Expression.Call(
        call.commonType(),
        operands,
        row -> {
          Object value = null;
          for (int i = 0; i < operands.size() && value == null; i++) {
            value = operands.get(i).evaluate(row);
          }
          return value;
        });
  }

  private static Expression nullIf(Invocation call) {
    Expression value = call.get(0);
    Expression equal =
        new Comparisons(call.zone()).compare(Filter.Operator.EQUAL, value, call.get(1));
    return new Expression.Call(
        value.type(),
        List.of(equal, value),
        row -> Boolean.TRUE.equals(equal.evaluate(row)) ? null : value.evaluate(row));
  }

  /** Binds pairs of a condition and a result, followed by the result for when none holds. */
  private static Expression choice(Invocation call) {
    int last = call.arguments().size() - 1;
    if (last % 2 != 0) {
      throw Refusals.invalid("IF takes a condition and two values. Give three arguments.");
    }
    DataType type = call.get(last).type();
    for (int i = 1; i < last; i += 2) {
      type = TypeRules.common(type, call.get(i).type());
    }
    List<Expression> operands = new ArrayList<>();
    for (int i = 0; i <= last; i++) {
      operands.add(
          i % 2 == 0 && i < last
              ? Binder.condition(call.get(i))
              : Casts.cast(call.get(i), type, call.zone()));
    }
    return new Expression.Call(
        type,
        operands,
        row -> {
          for (int i = 0; i < last; i += 2) {
            if (Boolean.TRUE.equals(operands.get(i).evaluate(row))) {
              return operands.get(i + 1).evaluate(row);
            }
          }
          return operands.get(last).evaluate(row);
        });
  }

  private static Expression extreme(Invocation call, int direction) {
    DataType type = call.arity(2, Integer.MAX_VALUE).commonType();
    if (!TypeRules.isOrdered(type)) {
      throw Refusals.unsupported(call.name() + " of " + type);
    }
    List<Expression> operands = call.allAs(type);
    return new Expression.Call(
        type,
        operands,
        row -> {
          Object best = null;
          for (Expression operand : operands) {
            Object value = operand.evaluate(row);
            if (value != null
                && (best == null || Integer.signum(ValueOrder.compare(value, best)) == direction)) {
              best = value;
            }
          }
          return best;
        });
  }

  private static Expression size(Invocation call) {
    DataType type = call.get(0).type();
    if (!(type instanceof ArrayType || type instanceof MapType)) {
      throw Refusals.invalid(
          "%s takes an array or a map, not a %s. Use length for text.", call.name(), type);
    }
    return Invocation.strict(
        PrimitiveType.INTEGER,
        call.arguments(),
        values -> values[0] instanceof Map<?, ?> map ? map.size() : ((List<?>) values[0]).size());
  }

  private static Expression tried(Invocation call, String operator) {
    // Spark makes a null of an overflow, but not of text that is no number.
    if (!call.arity(2, 2).arguments().stream().allMatch(each -> TypeRules.isNumber(each.type()))) {
      throw Refusals.unsupported(call.name() + " of what is not a number");
    }
    return tried(
        call.arguments(), operands -> bind(new Invocation(operator, operands, call.zone())));
  }

  /**
   * Returns an operation that gives null in place of its own error. An error of an operand stays
   * one.
   */
  static Expression tried(
      List<Expression> operands, Function<List<Expression>, Expression> operation) {
    Expression first = operands.get(0);
    List<Expression> given = new ArrayList<>(operands);
    if (operands.stream().allMatch(Expression.Constant.class::isInstance)) {
      // An operation on constants alone would fail while it is bound.
      given.set(0, new Expression.Call(first.type(), List.of(), first::evaluate));
    }
    Expression result = operation.apply(given);
    if (!TypeRules.isOrdered(result.type())) {
      throw Refusals.unsupported("try_cast to " + result.type());
    }
    return new Expression.Call(
        result.type(),
        Stream.concat(operands.stream(), Stream.of(result)).toList(),
        row -> {
          try {
            return result.evaluate(row);
          } catch (TidelogException failure) {
            operands.forEach(operand -> operand.evaluate(row));
            return null;
          }
        });
  }
}
