package dev.tidelog.schema;

/**
 * Spark's two interval types. Narrower spellings, such as {@code interval hour}, hold the same
 * values.
 */
public enum IntervalType implements DataType {
  /** {@code Period}, stored as a number of months. */
  YEAR_MONTH("interval year to month"),
  /** {@code Duration}, stored to the microsecond. */
  DAY_TIME("interval day to second");

  private final String text;

  IntervalType(String text) {
    this.text = text;
  }

  @Override
  public String toString() {
    return text;
  }
}
