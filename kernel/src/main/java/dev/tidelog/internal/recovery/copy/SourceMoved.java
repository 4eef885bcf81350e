package dev.tidelog.internal.recovery.copy;

/** The source was cleaned up under a copy, which has to look at it again. */
final class SourceMoved extends RuntimeException {
  private static final long serialVersionUID = 1;

  SourceMoved() {
    super(null, null, false, false);
  }
}
