package dev.tidelog.storage;

import java.io.IOException;
import java.nio.file.AccessDeniedException;

/**
 * A server said no, as with HTTP 400 or 403, to the only attempt of a request. So the request has
 * had no effect and will have none, which no other failure of a write promises.
 */
public final class RefusedException extends AccessDeniedException {
  private static final long serialVersionUID = 1;

  /** Takes a message that names the server's answer and the remedy. */
  public RefusedException(String message, Throwable cause) {
    super(null, null, message);
    initCause(cause);
  }

  /** Tells whether an HTTP status says that the request itself is at fault, and not its timing. */
  static boolean isRefusal(int status) {
    return status >= 400 && status < 500 && status != 408 && status != 429;
  }

  /**
   * Returns the failure for a refusal. After an earlier attempt, that one may have taken effect.
   */
  static IOException of(
      String service, int status, String reason, boolean onlyAttempt, Throwable cause) {
    String message =
        service
            + " answered "
            + status
            + " "
            + Secrets.hide(reason)
            + (status == 401 || status == 403
                ? "; check the credentials and their permissions"
                : "; check the connector's options");
    return onlyAttempt ? new RefusedException(message, cause) : new IOException(message, cause);
  }
}
