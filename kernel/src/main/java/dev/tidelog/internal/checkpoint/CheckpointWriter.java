package dev.tidelog.internal.checkpoint;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.CheckpointMetadata;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.Sidecar;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.parquet.ParquetWriter;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes a Parquet checkpoint or sidecar. File actions get row groups of their own, so that the
 * next checkpoint can copy them and a reader of the others can skip them.
 *
 * <p>A file is a V2 checkpoint if a {@link CheckpointMetadata} or {@link Sidecar} comes before the
 * first file action or copy. The stream stays open, and its failures are {@link
 * UncheckedIOException}s.
 */
public final class CheckpointWriter implements AutoCloseable {

  /** Sidecars are written without the protocol, so there the mapping property alone decides. */
  private static final Protocol WITH_MAPPING = new Protocol(2, 5, List.of(), List.of());

  private static final int ADD = 0;
  private static final int REMOVE = 1;
  private static final int ROWS_AT_ONCE = 4096;

  private final OutputStream out;
  private final Metadata table;
  private final Executor workers;
  private final List<Action> waiting = new ArrayList<>();
  private final PendingFiles files = new PendingFiles();
  private @Nullable Started started;

  private record Started(ParquetWriter parquet, Schema columns, FileActionEncoder files) {
    /** Writes actions of one kind into their column, and nulls into the others. */
    <A> void write(List<A> actions, int column, Function<List<A>, Vector> encoder)
        throws IOException {
      for (int from = 0; from < actions.size(); from += ROWS_AT_ONCE) {
        Vector some =
            encoder.apply(actions.subList(from, Math.min(actions.size(), from + ROWS_AT_ONCE)));
        parquet.write(
            Batching.batch(
                columns, some.size(), i -> i == column ? some : Vector.nulls(some.size())));
      }
    }
  }

  public CheckpointWriter(OutputStream out, Metadata table, Executor workers) {
    this.workers = workers;
    this.out = out;
    this.table = table;
  }

  public void write(Action action) {
    if (!(action instanceof FileAction file)) {
      waiting.add(action);
      return;
    }
    if (!waiting.isEmpty() || files.isFull()) {
      drain();
    }
    files.add(file);
  }

  /** Tells whether a row group holds only file actions, in exactly this file's layout. */
  public boolean canCopy(CheckpointFile source, int group) {
    return source.isOwnFileGroup(group) && start().parquet.hasLayoutOf(source.parquet());
  }

  /** Appends such a row group as it is stored. If it is damaged, nothing of it is written. */
  public void copy(CheckpointFile source, int group) {
    if (!canCopy(source, group)) {
      throw new IllegalArgumentException("Row group " + group + " must be decoded to be reused");
    }
    try {
      drain().copyRowGroup(source.parquet(), group);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Completes the file, and returns the number of actions in it. */
  public long finish() {
    try {
      ParquetWriter parquet = drain();
      parquet.finish();
      return parquet.rowCount();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the bytes written so far, which after {@link #finish} is the file's size. */
  public long writtenBytes() {
    return started == null ? 0 : started.parquet.writtenBytes();
  }

  /** Gives the file up, unless it was finished. */
  @Override
  public void close() {
    waiting.clear();
    files.clear();
  }

  private Started start() {
    if (started == null) {
      Protocol protocol = WITH_MAPPING;
      boolean v2 = false;
      for (Action action : waiting) {
        protocol = action instanceof Protocol own ? own : protocol;
        v2 |= action instanceof CheckpointMetadata || action instanceof Sidecar;
      }
      FileActionEncoder encoder = new FileActionEncoder(table, table.columnMapping(protocol));
      Schema columns =
          CheckpointColumns.join(
              Schema.of(
                  Field.of("add", encoder.addColumn()),
                  Field.of("remove", CheckpointColumns.REMOVE)),
              (v2 ? TableActionRows.COLUMNS : CheckpointColumns.TABLE_ACTIONS).fields());
      ParquetWriter parquet = new ParquetWriter(out, columns, table.codec(), workers);
      parquet.setProperty(CheckpointColumns.FORMAT_KEY, CheckpointColumns.FORMAT);
      started = new Started(parquet, columns, encoder);
    }
    return started;
  }

  /** Writes what is waiting: the file actions as one row group, then the others as their own. */
  private ParquetWriter drain() {
    Started file = start();
    try {
      file.write(files.adds(), ADD, file.files::adds);
      file.write(files.removes(), REMOVE, FileActionEncoder::removes);
      files.clear();
      file.parquet.flushRowGroup();
      Iterator<Row> rows =
          Iterators.map(waiting.iterator(), action -> TableActionRows.encode(action, file.columns));
      for (Iterator<ColumnBatch> batches = Batching.of(file.columns, rows); batches.hasNext(); ) {
        file.parquet.write(batches.next());
      }
      waiting.clear();
      file.parquet.flushRowGroup();
      return file.parquet;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
