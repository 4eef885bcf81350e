package dev.tidelog.internal.recovery.audit;

/** The advice that several kinds of finding share. */
final class Remedies {
  static final String FETCH = "Run 'tidelog repair TABLE --from OTHER' with a healthy copy.";
  static final String REBUILD = "Run 'tidelog repair TABLE', which rebuilds it from the commits.";

  private Remedies() {}

  static String fetchOrAccept(long version) {
    return FETCH
        + " If the commit is as it was meant to be, run 'tidelog repair TABLE --accept "
        + version
        + "'.";
  }

  /** The whole commit would break the hash chain of the commits that followed the cut one. */
  static String acceptTheLoss(long version) {
    return "Later commits were built on what is left of it. Make its lost changes again, and run 'tidelog repair TABLE --accept "
        + version
        + "'.";
  }
}
