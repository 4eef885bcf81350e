package dev.tidelog.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.CommitTime;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which rows of which files are one commit's changes. */
final class CommitChanges {
  static final Field CHANGE_TYPE = Field.of("_change_type", PrimitiveType.STRING);
  static final Field VERSION = Field.of("_commit_version", PrimitiveType.LONG);
  static final Field TIMESTAMP = Field.of("_commit_timestamp", PrimitiveType.TIMESTAMP);

  private static final Filter OLD_ROWS = Filter.in(CHANGE_TYPE.name(), "delete", "update_preimage");
  private static final Filter NEW_ROWS = Filter.not(OLD_ROWS).or(Filter.isNull(CHANGE_TYPE.name()));

  private final List<ChangeFile> changeFiles = new ArrayList<>();
  private final Map<String, AddFile> added = new LinkedHashMap<>();
  private final Map<String, RemoveFile> removed = new LinkedHashMap<>();
  private CommitInfo info = CommitInfo.NONE;
  private @Nullable Metadata metadata;
  private @Nullable Protocol protocol;

  CommitChanges(Stream<Action> actions, LogPaths paths) {
    actions.forEach(
        action -> {
          if (action instanceof ChangeFile file) {
            changeFiles.add(file);
          } else if (action instanceof AddFile add && add.dataChange()) {
            added.put(paths.plain(add.path()), add);
          } else if (action instanceof RemoveFile remove && remove.dataChange()) {
            removed.put(paths.plain(remove.path()), remove);
          } else if (action instanceof CommitInfo found) {
            info = found;
          } else if (action instanceof Metadata found) {
            metadata = found;
          } else if (action instanceof Protocol found) {
            protocol = found;
          }
        });
    if (!changeFiles.isEmpty() || isMergeThatChangedNothing()) {
      added.clear();
      removed.clear();
    }
  }

  /** Returns a table's columns, and after them those that describe a change. */
  static Schema columns(TableRoot root, Schema table) {
    List<Field> fields = new ArrayList<>(table.fields());
    for (Field mark : List.of(CHANGE_TYPE, VERSION, TIMESTAMP)) {
      if (table.indexOf(mark.name()) >= 0) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "%s has a column named %s, which the change feed needs for itself. Rename the column."
                .formatted(root, mark.name()));
      }
      fields.add(mark);
    }
    return new Schema(fields);
  }

  /** Spark may rewrite files in a merge that changes no row, and then writes no change file. */
  private boolean isMergeThatChangedNothing() {
    JsonObject metrics = info.json().object("operationMetrics");
    return "MERGE".equals(info.operation())
        && Stream.of("numTargetRowsInserted", "numTargetRowsUpdated", "numTargetRowsDeleted")
            .allMatch(name -> Objects.equals(metrics.number(name), 0L));
  }

  CommitInfo info() {
    return info;
  }

  Optional<Metadata> metadata() {
    return Optional.ofNullable(metadata);
  }

  Optional<Protocol> protocol() {
    return Optional.ofNullable(protocol);
  }

  boolean readsRemovedFiles() {
    return !removed.isEmpty();
  }

  /** Tells whether rows that were only carried to a new file may show as deleted and inserted. */
  boolean mayRepeatRows() {
    return !added.keySet().containsAll(removed.keySet())
        && !removed.keySet().containsAll(added.keySet());
  }

  /** Returns the plain paths of the tombstones that do not say which partition they were in. */
  Set<String> removedFromUnknownPartitions() {
    Set<String> paths = new HashSet<>(removed.keySet());
    paths.removeIf(path -> requireNonNull(removed.get(path)).partitionValues() != null);
    return paths;
  }

  /**
   * Returns the reads: deletes and preimages first, then inserts and postimages.
   *
   * @param earlier the adds of {@link #removedFromUnknownPartitions}, by plain path
   */
  List<FileRead> tasks(CommitTime commit, Map<String, AddFile> earlier) {
    Map<String, Object> stamp =
        Map.of(VERSION.name(), commit.version(), TIMESTAMP.name(), commit.timestamp());
    Map<String, Object> deleted = withType(stamp, "delete");
    Map<String, Object> inserted = withType(stamp, "insert");
    List<FileRead> tasks = new ArrayList<>();
    // A change file may mix all kinds of change in any order, so each is read twice. Statistics let
    // a read pass over the row groups that hold only the other kind.
    changeFiles.forEach(file -> tasks.add(FileRead.of(file, OLD_ROWS, stamp)));
    changeFiles.forEach(file -> tasks.add(FileRead.of(file, NEW_ROWS, stamp)));
    removed.forEach(
        (path, remove) -> {
          AddFile again = added.get(path);
          if (again == null) {
            tasks.add(whole(remove, earlier.get(path), deleted));
          } else if (again.deletionVector() != null) {
            tasks.add(part(again, again.deletionVector(), remove.deletionVector(), deleted));
          }
        });
    added.forEach(
        (path, add) -> {
          RemoveFile before = removed.get(path);
          if (before == null) {
            tasks.add(FileRead.of(add, inserted));
          } else if (before.deletionVector() != null) {
            tasks.add(part(add, before.deletionVector(), add.deletionVector(), inserted));
          }
        });
    return tasks;
  }

  private static FileRead whole(RemoveFile file, @Nullable AddFile add, Map<String, Object> marks) {
    Map<String, @Nullable String> partition =
        add != null ? add.partitionValues() : file.partitionValues();
    return new FileRead(
        file.path(),
        file.size(),
        partition != null ? partition : Collections.emptyMap(),
        file.deletionVector(),
        null,
        marks,
        null);
  }

  /** A file that only swaps its deletion vector changes the rows in one and not in the other. */
  private static FileRead part(
      AddFile file, DeletionVector in, @Nullable DeletionVector notIn, Map<String, Object> marks) {
    return new FileRead(file.path(), file.size(), file.partitionValues(), notIn, in, marks, null);
  }

  private static Map<String, Object> withType(Map<String, Object> stamp, String type) {
    Map<String, Object> marks = new HashMap<>(stamp);
    marks.put(CHANGE_TYPE.name(), type);
    return marks;
  }
}
