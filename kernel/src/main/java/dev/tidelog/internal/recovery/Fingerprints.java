package dev.tidelog.internal.recovery;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Quick 64-bit digests. They show accidents, and make no claim against a forger. */
public final class Fingerprints {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;

  private Fingerprints() {}

  public static long of(String text) {
    long hash = text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = Long.rotateLeft((hash ^ text.charAt(i)) * MULTIPLIER, 29);
    }
    return mix(hash, 0);
  }

  /** Returns the digest of two values in order. */
  public static long mix(long first, long second) {
    long hash = (first + 1) * MULTIPLIER + second;
    hash = (hash ^ (hash >>> 30)) * 0xBF58476D1CE4E5B9L;
    hash = (hash ^ (hash >>> 27)) * 0x94D049BB133111EBL;
    return hash ^ (hash >>> 31);
  }

  /**
   * Returns the digest of a map in any order. An empty value counts as absent, as a null one does.
   */
  public static long of(Map<String, ? extends @Nullable String> map) {
    long sum = 0;
    for (Map.Entry<String, ? extends @Nullable String> entry : map.entrySet()) {
      String value = entry.getValue();
      sum += value == null || value.isEmpty() ? 0 : mix(of(entry.getKey()), of(value));
    }
    return sum;
  }
}
