package dev.tidelog.internal.ingest.source;

/**
 * Says that a block is left to the plain path, which may well accept it. It never reaches a user.
 */
final class UnusualText extends RuntimeException {
  private static final long serialVersionUID = 1;

  UnusualText() {
    super(null, null, false, false);
  }
}
