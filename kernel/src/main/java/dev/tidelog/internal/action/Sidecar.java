package dev.tidelog.internal.action;

import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;

/** A Parquet file that holds some of a V2 checkpoint's file actions. */
public record Sidecar(String path, long sizeInBytes, long modificationTime) implements Action {
  public static final String FOLDER = TableRoot.LOG + "/_sidecars";

  /** Returns the file. It is always in the table's own folder, however the log spells it. */
  public String plainPath() {
    String decoded = LogPaths.decode(path);
    return FOLDER + "/" + decoded.substring(decoded.lastIndexOf('/') + 1);
  }
}
