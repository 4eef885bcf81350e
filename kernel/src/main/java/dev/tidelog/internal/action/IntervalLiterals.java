package dev.tidelog.internal.action;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Intervals as partition values, which are literals such as {@code INTERVAL '1-6' YEAR TO MONTH}.
 */
final class IntervalLiterals {
  private static final Pattern LITERAL =
      Pattern.compile("(?i)INTERVAL '([+-]?)([\\d .:-]{1,60})' ([A-Z]+)(?: TO [A-Z]+)?");

  private IntervalLiterals() {}

  static Period months(String literal) {
    return Period.ofMonths(count(literal, List.of("YEAR", "MONTH"), 12, 1).intValueExact())
        .normalized();
  }

  static Duration time(String literal) {
    BigDecimal seconds =
        count(literal, List.of("DAY", "HOUR", "MINUTE", "SECOND"), 86_400, 3600, 60, 1);
    return Duration.of(seconds.movePointRight(6).longValueExact(), ChronoUnit.MICROS);
  }

  /**
   * Adds up a literal's fields, which run from the one that it names first, in the smallest unit.
   */
  private static BigDecimal count(String literal, List<String> fields, long... units) {
    Matcher parts = LITERAL.matcher(literal);
    int field = parts.matches() ? fields.indexOf(parts.group(3).toUpperCase(Locale.ROOT)) : -1;
    String[] numbers = field < 0 ? new String[0] : parts.group(2).split("[ :-]", -1);
    if (field < 0 || field + numbers.length > units.length) {
      throw new IllegalArgumentException("not such an interval");
    }
    BigDecimal total = BigDecimal.ZERO;
    for (String number : numbers) {
      total = total.add(new BigDecimal(number).multiply(BigDecimal.valueOf(units[field++])));
    }
    return parts.group(1).equals("-") ? total.negate() : total;
  }

  static String of(Period span) {
    long months = Math.abs(span.toTotalMonths());
    return "INTERVAL '"
        + (span.toTotalMonths() < 0 ? "-" : "")
        + months / 12
        + "-"
        + months % 12
        + "' YEAR TO MONTH";
  }

  static String of(Duration span) {
    Duration size = span.abs();
    String fraction =
        BigDecimal.valueOf(size.toNanosPart(), 9).stripTrailingZeros().toPlainString().substring(1);
    return String.format(
        Locale.ROOT,
        "INTERVAL '%s%d %02d:%02d:%02d%s' DAY TO SECOND",
        span.isNegative() ? "-" : "",
        size.toDays(),
        size.toHoursPart(),
        size.toMinutesPart(),
        size.toSecondsPart(),
        fraction);
  }
}
