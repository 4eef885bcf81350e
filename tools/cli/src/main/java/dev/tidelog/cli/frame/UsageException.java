package dev.tidelog.cli.frame;

/** A command line that makes no sense, whatever the table holds. It ends with status 2. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }
}
