package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.BINARY;
import static dev.tidelog.schema.PrimitiveType.BOOLEAN;
import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.STRING;

import dev.tidelog.schema.ArrayType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Functions on text. Positions and lengths count code points. */
final class TextFunctions {
  private TextFunctions() {}

  static Optional<Expression> bind(Invocation call) {
    return Optional.ofNullable(
        switch (call.name()) {
          case "length", "len", "char_length", "character_length" -> length(call.arity(1, 1));
          case "upper", "ucase" -> mapping(call, text -> text.toUpperCase(Locale.ROOT));
          case "lower", "lcase" -> mapping(call, TextFunctions::lower);
          case "trim", "btrim" -> mapping(call, text -> trimEnd(trimStart(text)));
          case "ltrim" -> mapping(call, TextFunctions::trimStart);
          case "rtrim" -> mapping(call, TextFunctions::trimEnd);
          case "concat", "||" ->
              Invocation.strict(
                  STRING,
                  textual(call).allAs(STRING),
                  values ->
                      Arrays.stream(values).map(String.class::cast).collect(Collectors.joining()));
          case "concat_ws" ->
              joined(
                  textual(call).arity(1, Integer.MAX_VALUE).arguments().stream()
                      .map(
                          each ->
                              Casts.cast(
                                  each,
                                  each.type() instanceof ArrayType ? ArrayType.of(STRING) : STRING,
                                  call.zone()))
                      .toList());
          case "substring", "substr" ->
              textual(call)
                  .returning(
                      STRING,
                      call.arguments().size() == 2
                          ? List.of(STRING, INTEGER)
                          : List.of(STRING, INTEGER, INTEGER),
                      values ->
                          substring(
                              (String) values[0],
                              (Integer) values[1],
                              values.length == 2 ? Integer.MAX_VALUE : (Integer) values[2]));
          case "left" ->
              textual(call)
                  .returning(
                      STRING,
                      List.of(STRING, INTEGER),
                      values -> substring((String) values[0], 1, (Integer) values[1]));
          case "right" ->
              textual(call)
                  .returning(
                      STRING,
                      List.of(STRING, INTEGER),
                      values ->
                          (Integer) values[1] <= 0
                              ? ""
                              : substring(
                                  (String) values[0], -(Integer) values[1], Integer.MAX_VALUE));
          case "replace" -> replace(textual(call).arity(2, 3));
          case "startswith" -> test(call, String::startsWith);
          case "endswith" -> test(call, String::endsWith);
          case "contains" -> test(call, String::contains);
          case "like" -> like(call, text -> text);
          case "ilike" -> like(call, TextFunctions::lower);

          default -> null;
        });
  }

  static Invocation textual(Invocation call) {
    if (call.arguments().stream().anyMatch(each -> each.type() == BINARY)) {
      throw Refusals.unsupported(call.name() + " on binary values");
    }
    return call;
  }

  private static Expression length(Invocation call) {
    return call.get(0).type() == BINARY
        ? Invocation.strict(INTEGER, call.arguments(), values -> ((byte[]) values[0]).length)
        : call.returning(INTEGER, List.of(STRING), values -> codePoints((String) values[0]));
  }

  static Expression mapping(Invocation call, UnaryOperator<String> body) {
    return call.returning(STRING, List.of(STRING), values -> body.apply((String) values[0]));
  }

  private static Expression test(Invocation call, BiPredicate<String, String> body) {
    return textual(call)
        .returning(
            BOOLEAN,
            List.of(STRING, STRING),
            values -> body.test((String) values[0], (String) values[1]));
  }

  private static Expression replace(Invocation call) {
    return Invocation.strict(
        STRING,
        call.allAs(STRING),
        values ->
            values[1].equals("")
                ? values[0]
                : ((String) values[0])
                    .replace((String) values[1], values.length == 2 ? "" : (String) values[2]));
  }

  private static Expression joined(List<Expression> operands) {
    return new Expression.Call(
        STRING,
        operands,
        row ->
            operands.get(0).evaluate(row) instanceof String separator
                ? operands.stream()
                    .skip(1)
                    .map(each -> each.evaluate(row))
                    .flatMap(
                        value ->
                            value instanceof List<?> list
                                ? list.stream()
                                : Stream.ofNullable(value))
                    .filter(Objects::nonNull)
                    .map(String::valueOf)
                    .collect(Collectors.joining(separator))
                : null);
  }

  private static Expression like(Invocation call, UnaryOperator<String> fold) {
    String escape =
        call.arity(2, 3).arguments().size() == 3 ? call.constant(2, String.class) : "\\";
    if (!(call.get(1) instanceof Expression.Constant)) {
      return Invocation.strict(
          BOOLEAN,
          call.allAs(STRING),
          values ->
              new LikePattern(fold.apply((String) values[1]), escape)
                  .matches(fold.apply((String) values[0])));
    }
    LikePattern pattern = new LikePattern(fold.apply(call.constant(1, String.class)), escape);
    return Invocation.strict(
        BOOLEAN, call.allAs(STRING), values -> pattern.matches(fold.apply((String) values[0])));
  }

  static String substring(String text, int position, int length) {
    int size = codePoints(text);
    long start = position > 0 ? position - 1L : position < 0 ? (long) size + position : 0;
    int from = (int) Math.max(0, start);
    long to = length == Integer.MAX_VALUE ? size : Math.min(size, start + length);
    return from >= to
        ? ""
        : text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, (int) to));
  }

  static int codePoints(String text) {
    return text.codePointCount(0, text.length());
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  /** SQL trims only the space, where Java also trims tabs and line ends. */
  private static String trimStart(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) == ' ') {
      start++;
    }
    return text.substring(start);
  }

  static String trimEnd(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == ' ') {
      end--;
    }
    return text.substring(0, end);
  }
}
