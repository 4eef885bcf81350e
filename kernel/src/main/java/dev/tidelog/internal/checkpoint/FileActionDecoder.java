package dev.tidelog.internal.checkpoint;

import static java.util.Objects.requireNonNull;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.column.ListVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.parquet.FileErrors;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes adds and removes of the batches of one row group. */
final class FileActionDecoder {
  // Adds and removes start with the same members.
  private static final int PATH = 0;
  static final int PARTITION_VALUES = 1;
  private static final int SIZE = 2;
  private static final int DATA_CHANGE = 3;
  private static final int DELETION_VECTOR = 4;
  private static final int BASE_ROW_ID = 5;
  private static final int COMMIT_VERSION = 6;
  private static final int TIME = 7;
  private static final int TAGS = 8;
  private static final int CLUSTERING_PROVIDER = 9;
  private static final int STATS = 10;
  private static final int PARSED_STATS = 11;

  private final FileErrors errors;
  private final Partitions partitions;

  FileActionDecoder(FileErrors errors, Partitions partitions) {
    this.errors = errors;
    this.partitions = partitions;
  }

  /** Returns the columns that {@link #decode} expects. A void column is never read. */
  static Schema columns(FileProjection projection, Schema parsedStats) {
    boolean parsed = projection.statistics() && parsedStats.size() > 0;
    Field stats = CheckpointColumns.STATS;
    List<Field> statistics =
        List.of(
            projection.statistics() ? stats : stats.withType(PrimitiveType.VOID),
            Field.of(CheckpointColumns.PARSED_STATS, parsed ? parsedStats : PrimitiveType.VOID));
    return Schema.of(
        Field.of("add", CheckpointColumns.join(CheckpointColumns.ADD, statistics)),
        Field.of(
            "remove", projection.tombstones() ? CheckpointColumns.REMOVE : PrimitiveType.VOID));
  }

  /**
   * Returns those columns with all left out but what identifies and sizes a file and dates a
   * tombstone.
   */
  static Schema keyColumns() {
    Set<String> kept = Set.of("path", "size", "deletionVector", "deletionTimestamp");

    List<Field> actions = new ArrayList<>();
    for (Field action : columns(FileProjection.EVERYTHING, Schema.of()).fields()) {
      Schema members = (Schema) action.type();
      actions.add(
          action.withType(
              FileActionBatches.keeping(members, field -> kept.contains(field.name()))));
    }
    return new Schema(actions);
  }

  /** Decodes a batch whose first add is in the partition at {@code offset}, and so on. */
  void decode(ColumnBatch batch, Partitions.Entry[] ofAdds, int offset, List<FileAction> into) {
    Vector adds = Vector.of(batch, 0);
    Vector removes = Vector.of(batch, 1);
    boolean hasRemoves = removes.type() != PrimitiveType.VOID;
    for (int row = 0; row < batch.size(); row++) {
      if (ofAdds[offset + row].wanted() && holdsAction(adds, row)) {
        into.add(add(adds, row, ofAdds[offset + row].values()));
      }
      if (hasRemoves && holdsAction(removes, row)) {
        into.add(remove(removes, row));
      }
    }
  }

  /** Some writers pad other actions' rows with an empty struct instead of a null. */
  private boolean holdsAction(Vector actions, int row) {
    if (!actions.member(PATH).isNull(row)) {
      return true;
    }
    if (!actions.member(SIZE).isNull(row) || !actions.member(TIME).isNull(row)) {
      throw errors.damaged("a file action has no path");
    }
    return false;
  }

  private AddFile add(Vector adds, int row, Map<String, @Nullable String> partition) {
    String stats = (String) adds.member(STATS).get(row);
    if (stats == null && adds.member(PARSED_STATS).get(row) instanceof Row parsed) {
      stats = ParsedStatistics.toJson(parsed);
    }
    return new AddFile(
        path(adds, row),
        partition,
        adds.member(SIZE).getLong(row, 0),
        adds.member(TIME).getLong(row, 0),
        Objects.equals(adds.member(DATA_CHANGE).get(row), true),
        stats,
        tags(adds.member(TAGS), row),
        deletionVector(adds.member(DELETION_VECTOR), row),
        (Long) adds.member(BASE_ROW_ID).get(row),
        (Long) adds.member(COMMIT_VERSION).get(row),
        (String) adds.member(CLUSTERING_PROVIDER).get(row));
  }

  private RemoveFile remove(Vector removes, int row) {
    Vector partition = removes.member(PARTITION_VALUES);
    return new RemoveFile(
        path(removes, row),
        (Long) removes.member(TIME).get(row),
        Objects.equals(removes.member(DATA_CHANGE).get(row), true),
        partition.isNull(row) ? null : partitions.at(partition, row).values(),
        (Long) removes.member(SIZE).get(row),
        deletionVector(removes.member(DELETION_VECTOR), row),
        (Long) removes.member(BASE_ROW_ID).get(row),
        (Long) removes.member(COMMIT_VERSION).get(row));
  }

  private static String path(Vector actions, int row) {
    return (String) requireNonNull(actions.member(PATH).get(row));
  }

  private static Map<String, String> tags(Vector column, int row) {
    if (column instanceof ListVector maps) {
      // The usual case is the checksum alone, which deserves the smallest map.
      @Nullable Object[] pair = maps.contents(row);
      if (pair.length == 2 && pair[0] instanceof String key && pair[1] instanceof String value) {
        return Map.of(key, value);
      }
    }
    return TableActionRows.textMap(column.get(row));
  }

  private @Nullable DeletionVector deletionVector(Vector column, int index) {
    if (!(column.get(index) instanceof Row row) || (row.isNull(0) && row.isNull(1))) {
      return null;
    }
    if (row.get(0) instanceof String storageType
        && row.get(1) instanceof String place
        && row.get(3) instanceof Integer size
        && row.get(4) instanceof Long cardinality) {
      return new DeletionVector(storageType, place, (Integer) row.get(2), size, cardinality);
    }
    throw errors.damaged("a deletion vector's description is incomplete");
  }
}
