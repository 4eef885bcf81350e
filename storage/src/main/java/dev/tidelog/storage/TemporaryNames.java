package dev.tidelog.storage;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** Names for files that are not yet published. Every engine skips a name with a leading dot. */
final class TemporaryNames {
  private TemporaryNames() {}

  /** Returns a fresh name. It is short, since the final name may be as long as a name can be. */
  static String in(String folder) {
    String random = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    return Locations.child(folder, ".tidelog-" + random + ".tmp");
  }
}
