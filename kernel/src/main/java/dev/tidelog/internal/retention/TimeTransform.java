package dev.tidelog.internal.retention;

import dev.tidelog.internal.retention.Span.Length;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A generation expression that makes a time partition, in one of the forms that Delta knows.
 *
 * @param source the path of the column that it reads
 * @param argument a {@link Length}'s name, or the pattern of a {@code FORMAT}
 */
record TimeTransform(Kind kind, List<String> source, String argument) {
  enum Kind {
    /** The date or time at which the period starts. */
    START,
    /** One number of a date, such as its month. */
    PART,
    FORMAT
  }

  private static final int MAX_LENGTH = 1_000;
  private static final String NAME = "`(?:[^`]|``)+`|[\\p{L}\\p{N}_]+";
  private static final String COLUMN =
      "\\s*(?<column>(?:" + NAME + ")(?:\\.(?:" + NAME + "))*)\\s*";
  private static final String TEXT = "\\s*(?<quote>['\"])(?<text>.*)\\k<quote>\\s*";
  private static final Pattern NAMES = Pattern.compile(NAME);
  private static final Pattern CAST = form("CAST", COLUMN + "\\sAS\\s+DATE\\s*");
  private static final Pattern DATE = form("DATE|TO_DATE", COLUMN);
  private static final Pattern PART = form("YEAR|MONTH|DAY|DAYOFMONTH|HOUR", COLUMN);
  private static final Pattern FORMAT = form("DATE_FORMAT", COLUMN + "," + TEXT);
  private static final Pattern TRUNC = form("TRUNC", COLUMN + "," + TEXT);
  private static final Pattern DATE_TRUNC = form("DATE_TRUNC", TEXT + "," + COLUMN);

  static Optional<TimeTransform> parse(String expression) {
    if (expression.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    for (Pattern form : List.of(CAST, DATE, PART, FORMAT, TRUNC, DATE_TRUNC)) {
      Matcher found = form.matcher(expression.strip());
      if (found.matches()) {
        return of(found);
      }
    }
    return Optional.empty();
  }

  Length length() {
    return Length.valueOf(argument);
  }

  private static Optional<TimeTransform> of(Matcher found) {
    List<String> source =
        NAMES.matcher(found.group("column")).results().map(name -> unquote(name.group())).toList();
    String function = found.group("function").toUpperCase(Locale.ROOT);
    return switch (function) {
      case "CAST", "DATE", "TO_DATE" -> Optional.of(new TimeTransform(Kind.START, source, "DAY"));
      case "DATE_FORMAT" ->
          Optional.of(
              new TimeTransform(Kind.FORMAT, source, found.group("text").replace("\\'", "'")));
      case "TRUNC", "DATE_TRUNC" ->
          unit(found.group("text")).map(unit -> new TimeTransform(Kind.START, source, unit));
      default -> unit(function).map(unit -> new TimeTransform(Kind.PART, source, unit));
    };
  }

  private static Optional<String> unit(String text) {
    String name = text.toUpperCase(Locale.ROOT);
    return switch (name) {
      case "YYYY", "YY" -> Optional.of("YEAR");
      case "MON", "MM" -> Optional.of("MONTH");
      case "DD", "DAYOFMONTH" -> Optional.of("DAY");
      default -> Arrays.stream(Length.values()).map(Length::name).filter(name::equals).findAny();
    };
  }

  private static String unquote(String name) {
    return name.startsWith("`") ? name.substring(1, name.length() - 1).replace("``", "`") : name;
  }

  private static Pattern form(String functions, String arguments) {
    return Pattern.compile("(?i)(?<function>" + functions + ")\\s*\\(" + arguments + "\\)");
  }
}
