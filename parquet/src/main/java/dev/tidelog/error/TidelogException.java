package dev.tidelog.error;

import org.jspecify.annotations.Nullable;

/** A refusal or failure. The message names what happened, why, and what to do. */
public class TidelogException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ErrorCode code;

  /** Creates an exception with no cause. */
  public TidelogException(ErrorCode code, String message) {
    this(code, message, null);
  }

  /** Creates an exception that another one caused. */
  public TidelogException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /** Returns the stable reason, for code that reacts to it. */
  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
