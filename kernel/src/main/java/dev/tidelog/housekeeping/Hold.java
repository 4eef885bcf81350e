package dev.tidelog.housekeeping;

import java.time.Instant;

/**
 * A follower's request that cleanup and vacuum keep a version and everything after it. Only Tidelog
 * implements this, and a later release may add methods.
 */
public interface Hold {
  /** Returns the name that the follower gave it. */
  String name();

  /** Returns the oldest version that it keeps. */
  long version();

  /** Returns when it stops counting, unless its follower runs before then. */
  Instant expires();
}
