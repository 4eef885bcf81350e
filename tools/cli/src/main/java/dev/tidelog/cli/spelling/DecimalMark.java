package dev.tidelog.cli.spelling;

/** The character before a number's fraction. The other one may then separate thousands. */
public enum DecimalMark {
  POINT('.', ','),
  COMMA(',', '.');

  final char mark;
  final char grouping;

  DecimalMark(char mark, char grouping) {
    this.mark = mark;
    this.grouping = grouping;
  }
}
