package dev.tidelog;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.rows.JavaNames;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.write.BatchPipe;
import dev.tidelog.internal.write.FileLayout;
import dev.tidelog.internal.write.PartitionedWriter;
import dev.tidelog.internal.write.StagedFiles;
import dev.tidelog.internal.write.TaskOutput;
import dev.tidelog.internal.write.TaskTarget;
import dev.tidelog.internal.write.WriteSettings;
import dev.tidelog.schema.Schema;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;

/**
 * Writes a table's files in any process, without its log: the mirror image of a {@link Split}.
 *
 * <pre>{@code
 * WriteTask task = table.write().task();                     // in one place
 * WrittenFiles files = task.write(rows, options);            // anywhere, any number of times
 * table.write().application("job", run).commit(allFiles);    // in one place
 * }</pre>
 *
 * <p>Rows are matched, filled in, checked and partitioned as in an append. Every run makes files of
 * its own, so a task is safe to repeat; a vacuum removes those that are never committed. A task is
 * immutable and holds no credentials.
 */
public final class WriteTask implements Serializable {
  private static final long serialVersionUID = 1;

  private final transient TaskTarget target;

  WriteTask(TaskTarget target) {
    this.target = target;
  }

  /** Returns the task that {@link #toBytes} was called on, or fails with {@code INVALID_INPUT}. */
  public static WriteTask fromBytes(byte[] bytes) {
    return new WriteTask(TaskTarget.fromBytes(bytes));
  }

  /** Returns the table's columns, or those that are staged. */
  public Schema schema() {
    return target.table().schema();
  }

  /** Writes rows and closes them. If it fails, it leaves no file. */
  public WrittenFiles write(Rows rows, TableOptions options) {
    try (rows) {
      Rows aligned = JavaNames.align(rows, schema());
      try (Writer writer = open(aligned.schema(), options)) {
        writer.write(aligned);
        return writer.finish();
      }
    }
  }

  /** Returns a writer for an engine that pushes batches of some columns. Close it. */
  public Writer open(Schema columns, TableOptions options) {
    return new Writer(target, columns, options.environment());
  }

  /**
   * Returns a form that later releases read too, for an engine's checkpoints. Java serialization
   * uses it as well.
   */
  public byte[] toBytes() {
    return target.toBytes();
  }

  private Object writeReplace() {
    return new Serialized(toBytes());
  }

  @SuppressWarnings(
      "ArrayRecordComponent") // It lives only while an object stream is written or read.
  private record Serialized(byte[] bytes) implements Serializable {
    private Object readResolve() {
      return fromBytes(bytes);
    }
  }

  /** Takes batches in bounded memory. It belongs to one thread. A failure closes it. */
  public static final class Writer implements AutoCloseable {
    private final TaskTarget target;
    private final RowRules rules;
    private final FileLayout layout;
    private final TableRoot root;
    private StagedFiles staged;
    private PartitionedWriter files;
    private long finishedRows;
    private boolean closed;

    private Writer(TaskTarget target, Schema columns, Environment environment) {
      this.target = target;
      this.rules = new RowRules(target.table().metadata(), columns, environment.clock());
      this.layout = FileLayout.data(target.table(), List.of());
      this.root = new TableRoot(target.location(), environment);
      this.staged =
          new StagedFiles(
              root, WriteSettings.of((before, after) -> {}).withFileSize(target.fileSize()));
      this.files = new PartitionedWriter(staged, layout);
    }

    /** Adds a batch. */
    public void write(ColumnBatch batch) {
      write(ColumnBatches.of(batch.schema(), List.of(batch)).rows());
    }

    private void write(Rows rows) {
      guarded(
          () -> {
            BatchPipe.pipe(root.environment().workers(), rules.apply(rows), files::write);
            return true;
          });
    }

    /**
     * Makes the rows since the last call durable, and hands their files over. More batches may
     * follow.
     */
    public WrittenFiles finish() {
      WrittenFiles written =
          guarded(
              () ->
                  new WrittenFiles(
                      new TaskOutput(target, files.finish(), rules.count() - finishedRows)));
      finishedRows = rules.count();
      staged = new StagedFiles(root, staged.settings());
      files = new PartitionedWriter(staged, layout);
      return written;
    }

    private <T> T guarded(Supplier<T> step) {
      if (closed) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "This writer to "
                + root
                + " has failed or was closed. Open another, and write the unfinished rows again.");
      }
      try {
        return Interrupts.explaining(step);
      } catch (RuntimeException | Error failure) {
        close();
        throw failure;
      }
    }

    /** Removes the files that {@link #finish} has not handed over. */
    @Override
    public void close() {
      if (!closed) {
        closed = true;
        staged.discard();
        root.close();
      }
    }
  }
}
