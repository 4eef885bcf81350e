package dev.tidelog.internal.time;

import java.util.Arrays;
import java.util.OptionalLong;

/**
 * The in-commit timestamps that a handle has read, in order, so that a search can start between the
 * two nearest to its time. Evenly spaced versions are landmarks. When full it forgets all but
 * those, and so still spans the whole log.
 */
final class KnownStamps {
  static final int MAX_KNOWN = 1 << 15;

  /** A handle that has read this many stamps searches often enough to repay reading landmarks. */
  private static final int LANDMARKS_FROM = 1024;

  /** The distance between landmarks. It doubles when they alone would take most of the room. */
  private long spacing = 64;

  private long offeredBelow;

  private long[] versions = new long[32];
  private long[] stamps = new long[32];
  private int size;

  /** A timestamp that breaks the order would mislead every search that started from it. */
  private boolean rising = true;

  synchronized OptionalLong of(long version) {
    int at = Arrays.binarySearch(versions, 0, size, version);
    return at < 0 ? OptionalLong.empty() : OptionalLong.of(stamps[at]);
  }

  synchronized void remember(long version, long stamp) {
    makeRoom();
    int at = firstFrom(version);
    if (at == size || versions[at] != version) {
      System.arraycopy(versions, at, versions, at + 1, size - at);
      System.arraycopy(stamps, at, stamps, at + 1, size - at);
      size++;
    }
    versions[at] = version;
    stamps[at] = stamp;
    rising &= (at == 0 || stamps[at - 1] <= stamp) && (at == size - 1 || stamp <= stamps[at + 1]);
  }

  /**
   * Returns the last known version at or before a time and the first one after it, as far as there
   * are such from {@code first} up to and without {@code end}.
   */
  synchronized long[] around(long millis, long first, long end) {
    if (!rising) {
      return new long[0];
    }
    int from = firstFrom(first);
    int to = Math.max(from, firstFrom(end));
    int found = Arrays.binarySearch(stamps, from, to, millis);
    int after = found < 0 ? -found - 1 : found + 1;
    return Arrays.copyOfRange(versions, Math.max(from, after - 1), Math.min(to, after + 1));
  }

  /** Offers each unknown landmark from {@code first} up to and without {@code end} once. */
  synchronized OptionalLong nextLandmark(long first, long end) {
    long version = -Math.floorDiv(-Math.max(first, offeredBelow), spacing) * spacing;
    for (; rising && size >= LANDMARKS_FROM && version < end; version += spacing) {
      offeredBelow = version + 1;
      if (of(version).isEmpty()) {
        return OptionalLong.of(version);
      }
    }
    return OptionalLong.empty();
  }

  private int firstFrom(long version) {
    int at = Arrays.binarySearch(versions, 0, size, version);
    return at < 0 ? -at - 1 : at;
  }

  private void makeRoom() {
    if (size == MAX_KNOWN) {
      for (keepLandmarks(); size > MAX_KNOWN * 3 / 4; keepLandmarks()) {
        spacing *= 2;
      }
    } else if (size == versions.length) {
      versions = Arrays.copyOf(versions, 2 * size);
      stamps = Arrays.copyOf(stamps, 2 * size);
    }
  }

  private void keepLandmarks() {
    int kept = 0;
    for (int i = 0; i < size; i++) {
      if (versions[i] % spacing == 0) {
        versions[kept] = versions[i];
        stamps[kept++] = stamps[i];
      }
    }
    size = kept;
  }
}
