package dev.tidelog.internal.housekeeping;

import dev.tidelog.storage.Entry;
import java.io.Serializable;

/** A file to delete. Its path comes from a listing of the table, and never from the log. */
record Garbage(String path, long size, boolean hasCompanion) implements Serializable {
  static Garbage of(Entry file) {
    return new Garbage(file.path(), file.size(), false);
  }
}
