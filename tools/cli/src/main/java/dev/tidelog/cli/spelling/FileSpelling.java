package dev.tidelog.cli.spelling;

/** What the user said and what a file's columns show, for a column that cannot decide alone. */
public final class FileSpelling {
  final SpellingOptions options;
  final boolean usesSemicolons;
  final Evidence<DecimalMark> marks = new Evidence<>();
  final Evidence<DateOrder> orders = new Evidence<>();

  /** Takes the file's field delimiter, since semicolons hint that the comma is a decimal mark. */
  public FileSpelling(SpellingOptions options, char delimiter) {
    this.options = options;
    this.usesSemicolons = delimiter == ';';
  }

  /** The text of a number without any unit that the user named. */
  public String withoutUnit(String text) {
    return options.withoutUnit(text);
  }

  /** Whether the user said that this text stands for null. */
  public boolean meansNull(String text) {
    return options.meansNull(text);
  }
}
