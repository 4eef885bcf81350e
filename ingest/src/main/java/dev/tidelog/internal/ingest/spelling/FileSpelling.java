package dev.tidelog.internal.ingest.spelling;

import dev.tidelog.ingest.DateOrder;
import dev.tidelog.ingest.DecimalMark;

/** What the user said and what a file's columns show, for a column that cannot decide alone. */
public final class FileSpelling {
  public final InputSettings options;
  final boolean usesSemicolons;
  final Evidence<DecimalMark> marks = new Evidence<>();
  final Evidence<DateOrder> orders = new Evidence<>();

  /** Takes the file's field delimiter, since semicolons hint that the comma is a decimal mark. */
  public FileSpelling(InputSettings options, char delimiter) {
    this.options = options;
    this.usesSemicolons = delimiter == ';';
  }

  /** The text without a named unit before or after its digits: -$12 and 12 kg both lose it. */
  public String withoutUnit(String text) {
    for (String unit : options.units) {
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
    return options.nullTexts.contains(text);
  }
}
