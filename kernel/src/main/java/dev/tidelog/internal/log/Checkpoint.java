package dev.tidelog.internal.log;

import dev.tidelog.storage.Entry;
import java.util.List;

/** A checkpoint of which every part is there. Whether it can be read shows only when it is. */
public record Checkpoint(long version, List<Entry> parts) {
  /** Returns the first part's path, which identifies the checkpoint. */
  public String path() {
    return parts.get(0).path();
  }
}
