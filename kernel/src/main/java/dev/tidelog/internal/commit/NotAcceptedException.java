package dev.tidelog.internal.commit;

/** A handle turned a change away before it was queued, so no commit can name its files. */
public final class NotAcceptedException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  NotAcceptedException(String message) {
    super(message);
  }
}
