package dev.tidelog.internal.action;

import dev.tidelog.internal.io.LogPaths;
import org.jspecify.annotations.Nullable;

/** An add or a remove. */
public sealed interface FileAction extends Action permits AddFile, RemoveFile {
  /** Returns the URI as the log spells it. {@code LogPaths.plain} gives the file. */
  String path();

  boolean dataChange();

  FileAction withDataChange(boolean changesData);

  @Nullable DeletionVector deletionVector();

  /** Returns what identifies the logical file: its plain path and its deletion vector. */
  default String key(LogPaths paths) {
    DeletionVector vector = deletionVector();
    String plain = paths.plain(path());
    return vector == null ? plain : plain + '\0' + vector.uniqueId();
  }
}
