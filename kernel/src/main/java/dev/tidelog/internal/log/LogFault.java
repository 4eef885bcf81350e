package dev.tidelog.internal.log;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.DamageException;
import org.jspecify.annotations.Nullable;

/** A failure to read a log that is about one file or version. */
final class LogFault extends DamageException {
  private static final long serialVersionUID = 1;

  private final String subject;

  /** Takes as its subject the path of the file or the number of the version. */
  LogFault(
      ErrorCode code, String subject, String problem, String remedy, @Nullable Throwable cause) {
    super(code, problem, remedy, cause);
    this.subject = subject;
  }

  /** Returns what a failure is about, or "" if it does not say. */
  static String subjectOf(TidelogException failure) {
    return failure instanceof LogFault fault ? fault.subject : "";
  }

  static boolean isSame(TidelogException first, TidelogException second) {
    return first.code() == second.code() && subjectOf(first).equals(subjectOf(second));
  }
}
