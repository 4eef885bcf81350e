package dev.tidelog.internal.operation;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * Chooses what is worth merging. Something large is rewritten only together with at least half its
 * size in smaller things. So each rewrite makes it half again as large, and a row is rewritten a
 * logarithmic number of times.
 */
final class SizeTiers {
  /** Rewriting this little costs less than keeping one more file. */
  private static final long ALWAYS_MERGED_BYTES = 64 << 10;

  private SizeTiers() {}

  /** Returns the candidates to merge, given the bytes that are rewritten anyway. */
  static <T> List<T> worthMerging(
      Collection<T> candidates, ToLongFunction<T> size, long rewrittenAnyway) {
    List<T> ascending = candidates.stream().sorted(Comparator.comparingLong(size)).toList();
    int taken = 0;
    long smaller = rewrittenAnyway;
    for (int i = 0; i < ascending.size(); i++) {
      long bytes = size.applyAsLong(ascending.get(i));
      taken = bytes <= Math.max(ALWAYS_MERGED_BYTES, 2 * smaller) ? i + 1 : taken;
      smaller += bytes;
    }
    return ascending.subList(0, taken);
  }
}
