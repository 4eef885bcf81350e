package dev.tidelog;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.write.TaskOutput;
import dev.tidelog.schema.Schema;
import java.io.Serializable;

/**
 * The durable files that a {@link WriteTask} wrote. They are no part of the table until {@link
 * Write#commit} takes them. It is immutable.
 */
public final class WrittenFiles implements Serializable {
  private static final long serialVersionUID = 1;

  private final transient TaskOutput output;

  WrittenFiles(TaskOutput output) {
    this.output = output;
  }

  /** Returns the files that {@link #toBytes} was called on, or fails with {@code INVALID_INPUT}. */
  public static WrittenFiles fromBytes(byte[] bytes) {
    return new WrittenFiles(TaskOutput.fromBytes(bytes));
  }

  /** Returns how many rows the files hold. */
  public long rowCount() {
    return output.rows();
  }

  /** Returns the files' total size in bytes. */
  public long size() {
    return output.files().stream().mapToLong(AddFile::size).sum();
  }

  /** Returns the columns of the rows that {@link #batches} gives. */
  public Schema schema() {
    return output.target().table().schema();
  }

  /**
   * Reads the rows back. Those of a {@link Write#stagingTask} come in the order in which they were
   * written. Close the batches.
   */
  public ColumnBatches batches(TableOptions options) {
    return output.batches(options.environment());
  }

  /**
   * Deletes the files of a {@link Write#stagingTask}. Others may have been committed, so for them
   * it fails with {@code UNSAFE_OPERATION}.
   */
  public void deleteStaged(TableOptions options) {
    output.deleteStaged(options.environment());
  }

  TaskOutput output() {
    return output;
  }

  /**
   * Returns a form that later releases read too, for an engine's checkpoints. Java serialization
   * uses it as well.
   */
  public byte[] toBytes() {
    return output.toBytes();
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

  @Override
  public String toString() {
    return "%d rows in %d files".formatted(rowCount(), output.files().size());
  }
}
