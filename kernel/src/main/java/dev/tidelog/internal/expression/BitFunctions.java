package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.LONG;

import dev.tidelog.schema.DataType;
import java.util.List;
import java.util.Optional;
import java.util.function.LongBinaryOperator;

/** Operations on the bits of whole numbers. */
final class BitFunctions {
  private BitFunctions() {}

  static Optional<Expression> bind(Invocation call) {
    return Optional.ofNullable(
        switch (call.name()) {
          case "&" -> combined(call, (a, b) -> a & b);
          case "|" -> combined(call, (a, b) -> a | b);
          case "^" -> combined(call, (a, b) -> a ^ b);
          case "~" -> combined(call, (a, same) -> ~a);
          case "shiftleft" -> shifted(call, (a, places) -> a << places);
          case "shiftright" -> shifted(call, (a, places) -> a >> places);
          default -> null;
        });
  }

  private static Expression combined(Invocation call, LongBinaryOperator body) {
    DataType type = whole(call, call.commonType());
    return Invocation.strict(
        type,
        call.allAs(type),
        values ->
            Casts.number(
                body.applyAsLong(
                    ((Number) values[0]).longValue(),
                    ((Number) values[values.length - 1]).longValue()),
                type));
  }

  private static Expression shifted(Invocation call, LongBinaryOperator body) {
    return whole(call, call.arity(2, 2).get(0).type()) == LONG
        ? call.returning(
            LONG,
            List.of(LONG, INTEGER),
            values -> body.applyAsLong((Long) values[0], (Integer) values[1]))
        : call.returning(
            INTEGER,
            List.of(INTEGER, INTEGER),
            values ->
                (int)
                    body.applyAsLong(
                        (Integer) values[0], (Integer) values[1] & (Integer.SIZE - 1)));
  }

  private static DataType whole(Invocation call, DataType type) {
    if (!TypeRules.isWhole(type)) {
      throw Refusals.unsupported(call.name() + " on a " + type);
    }
    return type;
  }
}
