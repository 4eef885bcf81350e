package dev.tidelog.internal.warehouse;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.work.StoreTask;
import dev.tidelog.work.TaskRunner;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables beneath a folder. The search enters no table, so it never lists their data.
 *
 * @param tables each table's path below the folder, or {@link #ITSELF}
 * @param unreadable the folders that could not be listed, and so may hide tables
 */
public record TableSearch(
    NavigableSet<String> tables, NavigableMap<String, TidelogException> unreadable) {
  /** The name of the table that the folder itself is. */
  public static final String ITSELF = ".";

  private static final int FOLDERS_AT_ONCE = 32;
  private static final int FOLDERS_PER_TASK = 16;

  private record Found(
      String path, boolean isTable, List<Entry> children, @Nullable TidelogException failure)
      implements Serializable {}

  private record Task(URI warehouse, List<Entry> folders) implements StoreTask<ArrayList<Found>> {
    @Override
    public ArrayList<Found> run(StoreProvider stores) throws IOException {
      try (Store store = stores.open(warehouse)) {
        TableRoot root = TableRoot.over(store);
        ArrayList<Found> found = new ArrayList<>();
        for (Entry folder : folders) {
          Found one = look(root, folder);
          TidelogException failure = one.failure;
          // A connector's own exception may not survive the way back.
          found.add(
              failure == null
                  ? one
                  : new Found(
                      one.path,
                      false,
                      List.of(),
                      new TidelogException(failure.code(), failure.getMessage())));
        }
        return found;
      }
    }
  }

  /**
   * Searches a folder, which may be missing. It fails only if that folder itself cannot be listed.
   */
  public static TableSearch in(TableRoot warehouse, @Nullable TaskRunner runner) {
    TableSearch found = new TableSearch(new TreeSet<>(), new TreeMap<>());
    List<Entry> level = List.of(new Entry("", Entry.Kind.FOLDER, 0, Instant.EPOCH));
    while (!level.isEmpty()) {
      List<Entry> below = new ArrayList<>();
      for (Found folder : lookAtEach(warehouse, level, runner)) {
        below.addAll(folder.children);
        if (folder.failure != null) {
          found.unreadable.put(folder.path, folder.failure);
        } else if (folder.isTable) {
          found.tables.add(folder.path.isEmpty() ? ITSELF : folder.path);
        }
      }
      level = below;
    }
    return found;
  }

  private static List<Found> lookAtEach(
      TableRoot warehouse, List<Entry> folders, @Nullable TaskRunner runner) {
    List<Found> found = new ArrayList<>();
    if (runner == null || folders.size() == 1) {
      try (ReadAhead<Found> looks =
          ReadAhead.map(
              warehouse.requestThreads(),
              folders.iterator(),
              FOLDERS_AT_ONCE,
              entry -> look(warehouse, entry))) {
        looks.forEachRemaining(found::add);
      }
      return found;
    }
    List<Task> tasks = new ArrayList<>();
    for (int from = 0; from < folders.size(); from += FOLDERS_PER_TASK) {
      List<Entry> some = folders.subList(from, Math.min(folders.size(), from + FOLDERS_PER_TASK));
      tasks.add(new Task(warehouse.store().root(), List.copyOf(some)));
    }
    runner.run(tasks, warehouse.environment().stores()).forEach(found::addAll);
    return found;
  }

  /** Returns where a table of a warehouse is, or would be, as a URI. */
  public static String locationOf(URI warehouse, String table) {
    if (table.equals(ITSELF)) {
      return warehouse.toString();
    }
    if (Stream.of(table.split("/", -1))
        .anyMatch(part -> part.isEmpty() || part.equals(".") || part.equals(".."))) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "'" + table + "' is no path below a folder. Name a table as in sales/orders.");
    }
    return warehouse + LogPaths.encode(table) + "/";
  }

  /**
   * Returns this search, or fails with {@code NOT_A_TABLE} if it found nothing, as in a wrong
   * folder.
   */
  public TableSearch requireAny(TableRoot warehouse) {
    if (tables.isEmpty() && unreadable.isEmpty()) {
      throw new TidelogException(
          ErrorCode.NOT_A_TABLE,
          "There is no Delta table in or beneath " + warehouse + ". Check the path.");
    }
    return this;
  }

  /** Returns the tables, or fails if a folder may hide some. */
  public List<String> requireAll() {
    if (!unreadable.isEmpty()) {
      throw unreadable.firstEntry().getValue();
    }
    return List.copyOf(tables);
  }

  /** Tells whether the search would have found a table of this name. */
  public boolean covers(String table) {
    return unreadable.keySet().stream().noneMatch(folder -> (table + "/").startsWith(folder + "/"));
  }

  private static Found look(TableRoot warehouse, Entry folder) {
    String path = folder.path();
    try {
      if (folder.kind() == Entry.Kind.LINK
          && warehouse.stat(path).filter(target -> target.kind() == Entry.Kind.FOLDER).isEmpty()) {
        return new Found(path, false, List.of(), null);
      } else if (warehouse.stat((path.isEmpty() ? "" : path + "/") + TableRoot.LOG).isPresent()) {
        return new Found(path, true, List.of(), null);
      } else if (folder.kind() == Entry.Kind.LINK) {
        Warnings.warn(
            warehouse.describe(path)
                + " is a link to a folder that is no table, and is not searched. Name its target as a warehouse of its own.");
        return new Found(path, false, List.of(), null);
      }
      return list(warehouse, path);
    } catch (TidelogException failure) {
      if (path.isEmpty() || failure.code() == ErrorCode.INTERRUPTED) {
        throw failure;
      }
      return new Found(path, false, List.of(), failure);
    }
  }

  /**
   * A replica has its records before its log, and a table that lost its log may still have them.
   */
  private static Found list(TableRoot warehouse, String path) {
    List<Entry> children = new ArrayList<>();
    boolean[] isTable = {false};
    warehouse.list(
        path,
        "",
        entry -> {
          isTable[0] = entry.name().equals(TableRoot.RECORDS);
          // Hidden folders are a file system's trash and snapshots.
          if (entry.kind() != Entry.Kind.FILE
              && !entry.name().startsWith(".")
              && !entry.name().equals("lost+found")) {
            children.add(entry);
          }
          return !isTable[0];
        });
    return new Found(path, isTable[0], isTable[0] ? List.of() : children, null);
  }
}
