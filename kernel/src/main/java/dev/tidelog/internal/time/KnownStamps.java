package dev.tidelog.internal.time;

import java.util.Arrays;
import java.util.OptionalLong;

/**
 * The in-commit timestamps that a handle has read, in order, so that a search can start between the
 * two nearest to its time. When full it forgets every second one, and so still spans the whole log.
 */
final class KnownStamps {
  static final int MAX_KNOWN = 1 << 14;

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

  private int firstFrom(long version) {
    int at = Arrays.binarySearch(versions, 0, size, version);
    return at < 0 ? -at - 1 : at;
  }

  private void makeRoom() {
    if (size == MAX_KNOWN) {
      size /= 2;
      for (int i = 0; i < size; i++) {
        versions[i] = versions[2 * i + 1];
        stamps[i] = stamps[2 * i + 1];
      }
    } else if (size == versions.length) {
      versions = Arrays.copyOf(versions, 2 * size);
      stamps = Arrays.copyOf(stamps, 2 * size);
    }
  }
}
