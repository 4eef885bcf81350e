package dev.tidelog.internal.checkpoint;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.io.RangesInMemory;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.parquet.FileErrors;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.parquet.RowGroupReader;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.RangeReader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * An open Parquet checkpoint, part or sidecar. Threads can decode its row groups side by side. A
 * missing or damaged file fails with {@code CORRUPT_LOG}.
 */
public final class CheckpointFile implements AutoCloseable {
  private final ParquetReader file;

  private CheckpointFile(ParquetReader file) {
    this.file = file;
  }

  public static CheckpointFile open(TableRoot root, String path, long size) {
    FileErrors errors = new FileErrors(root.describe(path), ErrorCode.CORRUPT_LOG);
    return open(root.openRanges(path, size).orElseThrow(errors::missing), size, errors);
  }

  /** Opens a file whose bytes have been fetched. */
  public static CheckpointFile of(TableRoot root, String path, byte[] bytes) {
    return open(
        new RangesInMemory(bytes),
        bytes.length,
        new FileErrors(root.describe(path), ErrorCode.CORRUPT_LOG));
  }

  private static CheckpointFile open(RangeReader ranges, long size, FileErrors errors) {
    CheckpointFile checkpoint = new CheckpointFile(ParquetReader.open(ranges, size, errors));
    if (Stream.concat(Stream.of("add", "remove"), TableActionRows.COLUMNS.names().stream())
        .noneMatch(checkpoint.file::hasGroup)) {
      checkpoint.close();
      throw errors.damaged("it has none of a checkpoint's columns");
    }
    return checkpoint;
  }

  public int groups() {
    return file.groups();
  }

  public long rowCount() {
    return file.rowCount();
  }

  public long rowCount(int group) {
    return file.firstRow(group + 1) - file.firstRow(group);
  }

  /** Returns all actions but adds and removes, without reading row groups that have none. */
  public List<Action> tableActions() {
    TableActionRows rows = new TableActionRows(file.errors());
    List<Action> actions = new ArrayList<>();
    for (int group = 0; group < groups(); group++) {
      Schema present = tableColumnsIn(group);
      if (present.size() == 0) {
        continue;
      }
      for (RowGroupReader batches = file.project(present, ColumnMapping.NONE).read(group);
          batches.hasNext(); ) {
        ColumnBatch batch = batches.next();
        for (int column = 0; column < present.size(); column++) {
          decode(
              rows, present.field(column).name(), Vector.of(batch, column), batch.size(), actions);
        }
      }
    }
    return actions;
  }

  private static void decode(
      TableActionRows rows, String name, Vector column, int size, List<Action> into) {
    for (int i = 0; i < size; i++) {
      Action action = column.get(i) instanceof Row row ? rows.decode(name, row) : null;
      if (action != null) {
        into.add(action);
      }
    }
  }

  private Schema tableColumnsIn(int group) {
    return new Schema(
        TableActionRows.COLUMNS.fields().stream()
            .filter(column -> file.mayHaveValues(group, column.name()))
            .toList());
  }

  /** Returns a row group's adds and removes. */
  public List<Action> fileActions(int group, FileProjection projection) {
    List<Action> actions = new ArrayList<>();
    fileActionBatches(group, projection).forEachRemaining(actions::addAll);
    return actions;
  }

  /** Gives them a few thousand at a time, for other writers' row groups of millions of rows. */
  public Iterator<List<FileAction>> fileActionBatches(int group, FileProjection projection) {
    // Where the JSON form is in every add, the struct form has nothing more to say.
    boolean parsed = projection.statistics() && !file.haveSameNulls(group, "add", "path", "stats");
    Schema stats = parsed ? file.schemaOf("add", CheckpointColumns.PARSED_STATS) : Schema.of();
    Schema columns = FileActionDecoder.columns(projection, stats);
    // delta-rs 1.5.0 cannot store a tombstone's null partition value. A tombstone needs none.
    if (columns.field("remove").type() instanceof Schema remove
        && file.hasForbiddenNulls(group, "remove", "partitionValues")) {
      Schema readable =
          FileActionBatches.keeping(remove, field -> !field.name().equals("partitionValues"));
      columns = Schema.of(columns.field("add"), Field.of("remove", readable));
    }
    return FileActionBatches.of(file, group, columns, projection);
  }

  /** Returns file actions that have only a path, a size, a deletion vector and a deletion time. */
  public List<FileAction> keys(int group) {
    List<FileAction> keys = new ArrayList<>();
    FileActionBatches.of(file, group, FileActionDecoder.keyColumns(), FileProjection.EVERYTHING)
        .forEachRemaining(keys::addAll);
    return keys;
  }

  /** Tells whether a row group is one that Tidelog wrote for file actions alone. */
  boolean isOwnFileGroup(int group) {
    return CheckpointColumns.FORMAT.equals(file.property(CheckpointColumns.FORMAT_KEY))
        && tableColumnsIn(group).size() == 0;
  }

  ParquetReader parquet() {
    return file;
  }

  @Override
  public void close() {
    file.close();
  }
}
