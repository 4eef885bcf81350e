package dev.tidelog.internal.reachability;

import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Entry;
import dev.tidelog.work.TaskRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists the files in a table's folder. It follows no link and enters no other table. */
final class TableWalk {
  private static final String CHANGE_FOLDER = "_change_data";

  /** Only the superuser may list this folder, which stands at the top of many a mounted volume. */
  private static final String FILE_SYSTEM_FOLDER = "lost+found";

  private static final int FOLDERS_AT_ONCE = 16;

  /** What one listing found. */
  static final class Folder {
    final String path;
    final List<Entry> files = new ArrayList<>();
    final HadoopChecksums companions = new HadoopChecksums();
    private final List<String> children = new ArrayList<>();

    /** Whether it holds another table. Then it shows no files. */
    boolean isTable;

    boolean hasLinks;

    private Folder(String path) {
      this.path = path;
    }
  }

  private final TableRoot root;
  private final Predicate<String> isPartitionColumn;
  private final Predicate<Entry> wanted;

  /**
   * Names that start with {@code _} or {@code .} are passed over, except for the change folder,
   * partition folders and our temporary files.
   *
   * @param wanted chooses the files to report, on any thread
   */
  TableWalk(TableRoot root, Predicate<String> isPartitionColumn, Predicate<Entry> wanted) {
    this.root = root;
    this.isPartitionColumn = isPartitionColumn;
    this.wanted = wanted;
  }

  void run(Consumer<Folder> visitor) {
    run(null, visitor);
  }

  /** Does the same, and has a runner list wherever there are several folders. */
  void run(@Nullable TaskRunner runner, Consumer<Folder> visitor) {
    for (List<String> level = List.of(""); !level.isEmpty(); ) {
      List<String> below = new ArrayList<>();
      Consumer<Folder> listed =
          folder -> {
            below.addAll(folder.children);
            visitor.accept(folder);
          };
      List<String> own =
          runner == null || level.size() == 1
              ? level
              : RunnerListing.run(
                  root, runner, level, (path, entries) -> listed.accept(folderOf(path, entries)));
      try (ReadAhead<Folder> folders =
          root.requestEach(own.iterator(), FOLDERS_AT_ONCE, this::list)) {
        folders.forEachRemaining(listed);
      }
      level = below;
    }
  }

  private Folder list(String path) {
    Folder folder = new Folder(path);
    root.list(path, "", entry -> note(entry, folder));
    return folder;
  }

  private Folder folderOf(String path, List<Entry> entries) {
    Folder folder = new Folder(path);
    for (Entry entry : entries) {
      if (!note(entry, folder)) {
        break;
      }
    }
    return folder;
  }

  /** Adds an entry to its folder, and tells whether the entries after it matter. */
  private boolean note(Entry entry, Folder folder) {
    folder.hasLinks |= entry.kind() == Entry.Kind.LINK;
    if (!folder.path.isEmpty() && marksATable(entry)) {
      folder.isTable = true;
      folder.files.clear();
      folder.children.clear();
    } else if (entry.kind() == Entry.Kind.FOLDER) {
      if (mayHoldData(entry)) {
        folder.children.add(entry.path());
      }
    } else if (entry.kind() == Entry.Kind.FILE) {
      if (isHidden(entry) && !Reachability.isTemporary(entry)) {
        folder.companions.note(entry);
      } else if (wanted.test(entry)) {
        folder.files.add(entry);
      }
    }
    return !folder.isTable;
  }

  /** A replica has its manifest before its log, and a table that lost its log may still have it. */
  private static boolean marksATable(Entry entry) {
    return entry.name().equals(TableRoot.LOG) || entry.name().equals(TableRoot.RECORDS);
  }

  private boolean mayHoldData(Entry folder) {
    if (!isHidden(folder)) {
      return !folder.path().equals(FILE_SYSTEM_FOLDER);
    }
    int equals = folder.name().indexOf('=');
    return folder.path().equals(CHANGE_FOLDER)
        || (equals > 0
            && isPartitionColumn.test(LogPaths.decode(folder.name().substring(0, equals))));
  }

  private static boolean isHidden(Entry entry) {
    return entry.name().startsWith("_") || entry.name().startsWith(".");
  }
}
