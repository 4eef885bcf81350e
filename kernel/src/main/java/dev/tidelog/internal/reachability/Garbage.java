package dev.tidelog.internal.reachability;

import dev.tidelog.internal.io.Deleter;
import dev.tidelog.storage.Entry;
import java.io.Serializable;

/** A file to delete, and why. Its path comes from a listing of the table, never from the log. */
public record Garbage(String path, long size, Deleter.Reason reason, boolean hasCompanion)
    implements Serializable {
  public static Garbage of(Entry file, Deleter.Reason reason) {
    return new Garbage(file.path(), file.size(), reason, false);
  }
}
