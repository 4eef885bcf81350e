package dev.tidelog.internal.expression;

import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.STRING;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** Functions that pad, search and take apart text. Positions and lengths count code points. */
final class TextEditing {
  /** The longest text that padding or repeating may make. */
  private static final int MAX_LENGTH = 1 << 24;

  private TextEditing() {}

  static Optional<Expression> bind(Invocation call) {
    return Optional.ofNullable(
        switch (call.name()) {
          case "lpad" -> padded(call, (text, padding) -> padding + text);
          case "rpad" -> padded(call, (text, padding) -> text + padding);
          case "repeat" ->
              call.returning(
                  STRING,
                  List.of(STRING, INTEGER),
                  values -> repeated((String) values[0], (Integer) values[1]));
          case "reverse" ->
              TextFunctions.mapping(
                  TextFunctions.textual(call),
                  text -> new StringBuilder(text).reverse().toString());
          case "initcap" -> TextFunctions.mapping(call, TextEditing::capitalized);
          case "ascii" ->
              call.returning(
                  INTEGER,
                  List.of(STRING),
                  values -> ((String) values[0]).codePoints().findFirst().orElse(0));
          case "instr" ->
              call.returning(
                  INTEGER,
                  List.of(STRING, STRING),
                  values -> position((String) values[0], (String) values[1], 1));
          case "locate", "position" -> locate(call.withDefaults(3, 1));
          case "translate" ->
              call.returning(
                  STRING,
                  List.of(STRING, STRING, STRING),
                  values -> translated((String) values[0], (String) values[1], (String) values[2]));
          case "split_part" ->
              call.returning(
                  STRING,
                  List.of(STRING, STRING, INTEGER),
                  values -> part((String) values[0], (String) values[1], (Integer) values[2]));
          case "substring_index" ->
              call.returning(
                  STRING,
                  List.of(STRING, STRING, INTEGER),
                  values -> upTo((String) values[0], (String) values[1], (Integer) values[2]));
          default -> null;
        });
  }

  private static Expression padded(Invocation call, BiFunction<String, String, String> join) {
    return TextFunctions.textual(call)
        .withDefaults(3, " ")
        .returning(
            STRING,
            List.of(STRING, INTEGER, STRING),
            values -> {
              String text = (String) values[0];
              String pad = (String) values[2];
              int length = Math.max(0, (Integer) values[1]);
              int lacking = length - TextFunctions.codePoints(text);
              return lacking <= 0 || pad.isEmpty()
                  ? TextFunctions.substring(text, 1, length)
                  : join.apply(
                      text,
                      TextFunctions.substring(
                          repeated(pad, (lacking - 1) / TextFunctions.codePoints(pad) + 1),
                          1,
                          lacking));
            });
  }

  private static String repeated(String text, int times) {
    if ((long) text.length() * times > MAX_LENGTH) {
      throw Refusals.invalid(
          "Repeating %s would make more than %s characters. Ask for fewer.",
          Refusals.quote(text), MAX_LENGTH);
    }
    return text.repeat(Math.max(0, times));
  }

  private static String capitalized(String text) {
    int[] points = text.toLowerCase(Locale.ROOT).codePoints().toArray();
    for (int i = 0; i < points.length; i++) {
      points[i] = i == 0 || points[i - 1] == ' ' ? Character.toTitleCase(points[i]) : points[i];
    }
    return new String(points, 0, points.length);
  }

  /** A null start gives 0 in Spark, unlike any other null argument, so it must be a literal. */
  private static Expression locate(Invocation call) {
    int start = call.constant(2, Integer.class);
    return call.returning(
        INTEGER,
        List.of(STRING, STRING, INTEGER),
        values -> position((String) values[1], (String) values[0], start));
  }

  private static int position(String text, String wanted, int start) {
    if (start < 1 || wanted.isEmpty()) {
      return start < 1 ? 0 : 1;
    }
    int found =
        start > TextFunctions.codePoints(text)
            ? -1
            : text.indexOf(wanted, text.offsetByCodePoints(0, start - 1));
    return found < 0 ? 0 : text.codePointCount(0, found) + 1;
  }

  private static String translated(String text, String from, String to) {
    int[] replacements = to.codePoints().toArray();
    StringBuilder result = new StringBuilder();
    text.codePoints()
        .forEach(
            point -> {
              int at = position(from, Character.toString(point), 1) - 1;
              if (at < replacements.length) {
                result.appendCodePoint(at < 0 ? point : replacements[at]);
              }
            });
    return result.toString();
  }

  private static String part(String text, String delimiter, int number) {
    if (number == 0) {
      throw Refusals.invalid("split_part has no part 0. Count from 1, or from -1 backwards.");
    }
    String[] parts =
        delimiter.isEmpty() ? new String[] {text} : text.split(Pattern.quote(delimiter), -1);
    int index = number > 0 ? number - 1 : parts.length + number;
    return index >= 0 && index < parts.length ? parts[index] : "";
  }

  /**
   * Returns what comes before so many delimiters, or for a negative count after so many from the
   * end.
   */
  private static String upTo(String text, String delimiter, int count) {
    if (count == 0 || delimiter.isEmpty()) {
      return "";
    }
    int at = count > 0 ? -1 : text.length();
    for (long left = Math.abs((long) count); left > 0; left--) {
      at = count > 0 ? text.indexOf(delimiter, at + 1) : text.lastIndexOf(delimiter, at - 1);
      if (at < 0) {
        return text;
      }
    }
    return count > 0 ? text.substring(0, at) : text.substring(at + delimiter.length());
  }
}
