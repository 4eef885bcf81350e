package dev.tidelog.history;

/** The versions from {@code first} to {@code last}, both included. */
public record VersionRange(long first, long last) {
  /** Tells whether a version is in the range. */
  public boolean contains(long version) {
    return first <= version && version <= last;
  }

  @Override
  public String toString() {
    return first == last ? Long.toString(first) : first + " to " + last;
  }
}
