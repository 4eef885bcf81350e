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
}
