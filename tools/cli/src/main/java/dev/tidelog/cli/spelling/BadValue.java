package dev.tidelog.cli.spelling;

/** A value that does not fit its column. The reader adds the file, the line and the value. */
public final class BadValue extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The reason continues a sentence that starts with the value, such as "is not a date". */
  public BadValue(String reason) {
    super(reason, null, false, false);
  }
}
