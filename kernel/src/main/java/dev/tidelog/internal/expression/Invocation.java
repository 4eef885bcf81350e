package dev.tidelog.internal.expression;

import static java.util.Objects.requireNonNull;

import dev.tidelog.data.Row;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A call being bound: its arguments, the checks on them, and ways to build the result. */
record Invocation(String name, List<Expression> arguments, ZoneId zone) {
  /** Stands in for a row where an expression reads no column. */
  static final Row NO_ROW = Row.of(Schema.of());

  /** Returns a call that is null when any operand is. With constant operands it is a constant. */
  static Expression strict(
      DataType type, List<Expression> operands, Function<Object[], @Nullable Object> body) {
    Expression call =
        new Expression.Call(
            type,
            operands,
            row -> {
              Object[] values = new Object[operands.size()];
              for (int i = 0; i < values.length; i++) {
                Object value = operands.get(i).evaluate(row);
                if (value == null) {
                  return null;
                }
                values[i] = value;
              }
              return body.apply(values);
            });
    return operands.stream().allMatch(Expression.Constant.class::isInstance)
        ? new Expression.Constant(call.evaluate(NO_ROW), type)
        : call;
  }

  Invocation arity(int least, int most) {
    if (arguments.size() < least || arguments.size() > most) {
      throw Refusals.unsupported(name + " with " + arguments.size() + " arguments");
    }
    return this;
  }

  Expression get(int index) {
    return arguments.get(index);
  }

  /** Returns a strict call whose arguments are converted to the given types, one for each. */
  Expression returning(
      DataType type, List<DataType> parameters, Function<Object[], @Nullable Object> body) {
    arity(parameters.size(), parameters.size());
    List<Expression> operands = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      operands.add(Casts.cast(get(i), parameters.get(i), zone));
    }
    return strict(type, operands, body);
  }

  /** Returns the type in which all arguments meet. */
  DataType commonType() {
    return arguments.stream().map(Expression::type).reduce(PrimitiveType.VOID, TypeRules::common);
  }

  List<Expression> allAs(DataType type) {
    return arguments.stream().map(each -> Casts.cast(each, type, zone)).toList();
  }

  /** Returns an argument that must be a literal of a class, such as a pattern. */
  <T> T constant(int index, Class<T> kind) {
    if (get(index) instanceof Expression.Constant constant && kind.isInstance(constant.value())) {
      return kind.cast(requireNonNull(constant.value()));
    }
    throw Refusals.unsupported(
        name + " unless its argument " + (index + 1) + " is a literal " + kind.getSimpleName());
  }

  /** Returns the same call with other arguments. */
  Invocation with(Expression... others) {
    return new Invocation(name, List.of(others), zone);
  }

  /** Fills in the last arguments, as far as they were left out of a call that takes so many. */
  Invocation withDefaults(int count, Object... defaults) {
    arity(count - defaults.length, count);
    List<Expression> all = new ArrayList<>(arguments);
    while (all.size() < count) {
      Object value = defaults[defaults.length - (count - all.size())];
      all.add(
          new Expression.Constant(
              value, requireNonNull(TypeRules.ofClass(value.getClass())), true));
    }
    return new Invocation(name, all, zone);
  }
}
