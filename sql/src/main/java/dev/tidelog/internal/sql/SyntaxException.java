package dev.tidelog.internal.sql;

/** Text that the grammar does not take. The caller words the error that its user sees. */
public final class SyntaxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What is wrong, and so what the exception's subject is. */
  public enum Kind {
    /** The subject is what was expected at the position, such as "a column or a value". */
    EXPECTED,
    /** The subject is SQL that Spark takes and Tidelog does not, such as "the operator ^". */
    UNSUPPORTED
  }

  private final Kind kind;
  private final String subject;
  private final int position;

  SyntaxException(Kind kind, String subject, int position) {
    super(kind + " " + subject + " at offset " + position);
    this.kind = kind;
    this.subject = subject;
    this.position = position;
  }

  static SyntaxException expected(String what, int position) {
    return new SyntaxException(Kind.EXPECTED, what, position);
  }

  public Kind kind() {
    return kind;
  }

  public String subject() {
    return subject;
  }

  /** Returns the offset in the text, which is its length if the text ended too early. */
  public int position() {
    return position;
  }
}
