package dev.tidelog.cli.spelling;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that settle how values are spelled where a file does not show it. */
public final class SpellingOptions {
  @Option(
      names = "--decimal-mark",
      paramLabel = "point|comma",
      description = "Settles numbers such as 1,234 and 1.234.")
  @Nullable DecimalMark decimalMark;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy|ymd",
      description = "Settles dates such as 01/02/2024.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--date-format",
      paramLabel = "FORMAT",
      description = "Dates as a Java pattern, excel, epoch-seconds, epoch-millis or epoch-micros.")
  @Nullable DateFormat dateFormat;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "Text that stands for null, such as n/a. Repeatable.")
  private List<String> nullTexts = new ArrayList<>();

  @Option(
      names = "--unit",
      paramLabel = "TEXT",
      description = "Text beside numbers to drop, such as kg or a currency sign. Repeatable.")
  private List<String> units = new ArrayList<>();

  /** The text without a named unit before or after its digits: -$12 and 12 kg both lose it. */
  String withoutUnit(String text) {
    for (String unit : units) {
      int at = text.indexOf(unit);
      if (at >= 0 && !unit.isEmpty()) {
        String before = text.substring(0, at).strip();
        String after = text.substring(at + unit.length()).strip();
        if (before.chars().noneMatch(Character::isDigit)
            || after.chars().noneMatch(Character::isDigit)) {
          return before + after;
        }
      }
    }
    return text;
  }

  /** Whether the user said that this text stands for null. */
  public boolean meansNull(String text) {
    return nullTexts.contains(text);
  }
}
