package dev.tidelog.history;

import java.util.Locale;

/** Where a version's time comes from. */
public enum TimestampSource {
  /** The commit holds it. It survives any copy. */
  IN_COMMIT,
  /** The commit holds none, and adopting or copying the table recorded it. */
  SEALED,
  /** The commit file's mtime, raised where needed to keep order. A plain copy changes it. */
  FILE_TIME;

  /** Returns {@code in-commit}, {@code sealed} or {@code file-time}. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
