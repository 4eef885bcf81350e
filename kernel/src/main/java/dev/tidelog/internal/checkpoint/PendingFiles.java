package dev.tidelog.internal.checkpoint;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.RemoveFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The file actions of the next row group, gathered by partition. A reader that wants one partition
 * can then pass over most pages.
 */
final class PendingFiles {
  private static final int MAX_ACTIONS = 50_000;
  private static final long MAX_CHARACTERS = 32 << 20;

  private final Map<Map<String, @Nullable String>, List<AddFile>> adds = new LinkedHashMap<>();
  private final List<RemoveFile> removes = new ArrayList<>();
  private int count;
  private long characters;

  void add(FileAction action) {
    count++;
    characters += action.path().length();
    if (action instanceof AddFile add) {
      String stats = add.stats();
      characters += stats == null ? 0 : stats.length();
      adds.computeIfAbsent(add.partitionValues(), partition -> new ArrayList<>()).add(add);
    } else {
      removes.add((RemoveFile) action);
    }
  }

  boolean isFull() {
    return count >= MAX_ACTIONS || characters >= MAX_CHARACTERS;
  }

  List<AddFile> adds() {
    List<AddFile> all = new ArrayList<>(count);
    adds.values().forEach(all::addAll);
    return all;
  }

  List<RemoveFile> removes() {
    return removes;
  }

  void clear() {
    adds.clear();
    removes.clear();
    count = 0;
    characters = 0;
  }
}
