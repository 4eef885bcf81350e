package dev.tidelog.internal.housekeeping;

import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.schema.Field;
import dev.tidelog.storage.Entry;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Lists the files that a vacuum may consider. It follows no link and enters no other table. */
final class TableWalk {
  private static final String CHANGE_FOLDER = "_change_data";
  private static final int FOLDERS_AT_ONCE = 16;

  /** Files that no version needs, apart by whether a write in flight could own them. */
  private static final class Folder {
    final List<Garbage> old = new ArrayList<>();
    final List<Garbage> young = new ArrayList<>();
    final List<String> children = new ArrayList<>();
    final Companions companions = new Companions();
    boolean isTable;
    boolean hasLinks;
  }

  private final TableRoot root;
  private final Set<String> partitionColumns = new HashSet<>();
  private final Predicate<String> isNeeded;
  private final Instant cutoff;
  private boolean sawLinks;

  TableWalk(LogState head, Predicate<String> isNeeded, Instant cutoff) {
    this.root = head.root();
    this.isNeeded = isNeeded;
    this.cutoff = cutoff;
    for (Field field : head.metadata().schema().fields()) {
      if (head.metadata().partitionColumns().stream().anyMatch(field.name()::equalsIgnoreCase)) {
        partitionColumns.add(field.name().toLowerCase(Locale.ROOT));
        partitionColumns.add(head.columnMapping().physicalName(field).toLowerCase(Locale.ROOT));
      }
    }
  }

  /** Hands over each file that is not needed, by whether its mtime is before the cutoff. */
  void run(Consumer<Garbage> old, Consumer<Garbage> young) {
    for (List<String> level = List.of(""); !level.isEmpty(); ) {
      List<String> below = new ArrayList<>();
      try (ReadAhead<Folder> folders =
          ReadAhead.map(
              root.environment().workers(), level.iterator(), FOLDERS_AT_ONCE, this::list)) {
        while (folders.hasNext()) {
          Folder folder = folders.next();
          sawLinks |= folder.hasLinks;
          if (!folder.isTable) {
            folder.old.stream().map(folder.companions::attachTo).forEach(old);
            folder.young.stream().map(folder.companions::attachTo).forEach(young);
            below.addAll(folder.children);
          }
        }
      }
      level = below;
    }
  }

  boolean sawLinks() {
    return sawLinks;
  }

  private Folder list(String path) {
    Folder folder = new Folder();
    root.list(
        path,
        "",
        entry -> {
          folder.isTable |= !path.isEmpty() && entry.name().equals(LogFile.FOLDER);
          if (entry.kind() == Entry.Kind.LINK) {
            folder.hasLinks = true;
          } else if (entry.kind() == Entry.Kind.FOLDER) {
            if (!isHidden(entry)
                || entry.path().equals(CHANGE_FOLDER)
                || isPartition(entry.name())) {
              folder.children.add(entry.path());
            }
          } else if (isHidden(entry)) {
            folder.companions.note(entry);
          } else if (!isNeeded.test(entry.path())) {
            (entry.modified().isBefore(cutoff) ? folder.old : folder.young).add(Garbage.of(entry));
          }
          return !folder.isTable;
        });
    return folder;
  }

  private boolean isPartition(String name) {
    int equals = name.indexOf('=');
    return equals > 0
        && partitionColumns.contains(
            LogPaths.decode(name.substring(0, equals)).toLowerCase(Locale.ROOT));
  }

  private static boolean isHidden(Entry entry) {
    return entry.name().startsWith("_") || entry.name().startsWith(".");
  }
}
