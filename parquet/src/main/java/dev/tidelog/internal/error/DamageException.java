package dev.tidelog.internal.error;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import org.jspecify.annotations.Nullable;

/**
 * A file of a table that cannot be decoded. A check reports the problem with a remedy of its own.
 */
public class DamageException extends TidelogException {
  private static final long serialVersionUID = 1;

  private final String problem;

  /** Both texts are whole sentences. */
  public DamageException(ErrorCode code, String problem, String remedy, @Nullable Throwable cause) {
    super(code, problem + " " + remedy, cause);
    this.problem = problem;
  }

  /** Returns what a failure says is wrong, without its remedy where it keeps that apart. */
  public static String problemOf(TidelogException failure) {
    return failure instanceof DamageException damage ? damage.problem : failure.getMessage();
  }
}
