package dev.tidelog.storage;

import java.io.Serializable;
import java.time.Instant;

/**
 * A file, folder or link in a {@link Store}.
 *
 * @param path the path from the store's root
 */
public record Entry(String path, Kind kind, long size, Instant modified) implements Serializable {
  /** What an entry is. */
  public enum Kind {
    /** A regular file or an object. */
    FILE,
    /** A folder, or on an object store a prefix that has objects. */
    FOLDER,
    /** A symbolic link, which only a listing reports. */
    LINK
  }

  /** Returns the last part of the path. */
  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}
