package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.BOOLEAN;
import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.STRING;

import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Functions that take a regular expression, which must be a literal. Spark uses the JDK's too. */
final class RegexFunctions {
  private RegexFunctions() {}

  static Optional<Expression> bind(Invocation call) {
    return Optional.ofNullable(
        switch (call.name()) {
          case "rlike", "regexp", "regexp_like" ->
              matching(
                  call,
                  BOOLEAN,
                  List.of(STRING, STRING),
                  (pattern, values) -> pattern.matcher((String) values[0]).find());
          case "regexp_replace" ->
              matching(
                  call,
                  STRING,
                  List.of(STRING, STRING, STRING),
                  (pattern, values) ->
                      pattern.matcher((String) values[0]).replaceAll((String) values[2]));
          case "regexp_extract" ->
              matching(
                  call.withDefaults(3, 1),
                  STRING,
                  List.of(STRING, STRING, INTEGER),
                  (pattern, values) -> {
                    Matcher found = pattern.matcher((String) values[0]);
                    return found.find()
                        ? Objects.requireNonNullElse(found.group((Integer) values[2]), "")
                        : "";
                  });
          case "split" -> split(call.withDefaults(3, -1));
          default -> null;
        });
  }

  private static Expression split(Invocation call) {
    if (call.constant(1, String.class).isEmpty()) {
      throw Refusals.unsupported("split with an empty pattern");
    }
    return matching(
        call,
        ArrayType.of(STRING),
        List.of(STRING, STRING, INTEGER),
        (pattern, values) ->
            List.of(
                pattern.split(
                    (String) values[0], (Integer) values[2] == 0 ? -1 : (Integer) values[2])));
  }

  private static Expression matching(
      Invocation call,
      DataType type,
      List<DataType> parameters,
      BiFunction<Pattern, Object[], Object> body) {
    Pattern pattern =
        compiled(call.arity(parameters.size(), parameters.size()).constant(1, String.class));
    return call.returning(
        type,
        parameters,
        values -> {
          try {
            return body.apply(pattern, values);
          } catch (StackOverflowError e) {
            // The JDK recurses for each repetition of a group.
            throw Refusals.invalid(
                "The regular expression %s repeats a group too often in %s. Repeat a character class, such as [ab]*.",
                Refusals.quote(pattern), Refusals.quote(values[0]));
          } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw Refusals.invalid(
                "%s cannot use the regular expression %s: %s. Name only groups that it has, and escape a $ that is text.",
                call.name(), Refusals.quote(pattern), e.getMessage());
          }
        });
  }

  private static Pattern compiled(String pattern) {
    try {
      return Pattern.compile(pattern);
    } catch (PatternSyntaxException e) {
      throw Refusals.invalid(
          "The regular expression %s is malformed: %s. Correct it.",
          Refusals.quote(e.getPattern()), e.getDescription());
    }
  }
}
