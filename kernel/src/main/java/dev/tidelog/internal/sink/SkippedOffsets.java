package dev.tidelog.internal.sink;

/**
 * The newest gaps between a partition's offsets. An old offset in one of them was never given, so
 * it is a late row and no repeat.
 */
final class SkippedOffsets {
  private static final int MAX_GAPS = 256;

  /** A ring of pairs: the offsets before and after each gap. */
  private final long[] bounds = new long[2 * MAX_GAPS];

  private int next;

  void step(long from, long to) {
    if (to - 1 > from) {
      bounds[next] = from;
      bounds[next + 1] = to;
      next = (next + 2) % bounds.length;
    }
  }

  boolean contains(long offset) {
    for (int i = 0; i < bounds.length; i += 2) {
      if (bounds[i] < offset && offset < bounds[i + 1]) {
        return true;
      }
    }
    return false;
  }
}
