package dev.tidelog;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.scan.FileSplit;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Stores;
import java.io.Serializable;

/**
 * A share of a {@link Scan}, which any process can read without the table's log. Together, a scan's
 * splits hold each of its rows once, with the filter, partition values, deletion vectors and column
 * mapping applied.
 *
 * <pre>{@code
 * List<Split> splits = snapshot.scan().splits(128 << 20).toList();  // in one place
 * try (ColumnBatches batches = split.batches(options)) { ... }      // anywhere
 * }</pre>
 *
 * <p>A split is immutable and holds no credentials. It gives the same rows in the same order each
 * time, for as long as no vacuum removes its files; pin the version to be sure of that.
 */
public final class Split implements Serializable {
  private static final long serialVersionUID = 1;

  private final transient FileSplit split;

  Split(FileSplit split) {
    this.split = split;
  }

  /** Returns the split that {@link #toBytes} was called on, or fails with {@code INVALID_INPUT}. */
  public static Split fromBytes(byte[] bytes) {
    return new Split(FileSplit.fromBytes(bytes));
  }

  /** Returns the columns that the rows will have. */
  public Schema schema() {
    return split.output();
  }

  /** Returns about how many bytes of data files this split covers, counting all their columns. */
  public long size() {
    return split.pieces().stream().mapToLong(FileSplit.Piece::bytes).sum();
  }

  /**
   * Reads the rows as columns, through the stores and with the credentials that the options give.
   * Close the batches.
   */
  public ColumnBatches batches(TableOptions options) {
    return split.batches(options.environment());
  }

  /** Reads the rows. Close them. */
  public Rows rows(TableOptions options) {
    return batches(options).rows();
  }

  /**
   * Returns a form that later releases read too, for an engine's checkpoints. Java serialization
   * uses it as well.
   */
  public byte[] toBytes() {
    return split.toBytes();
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
    return "%d bytes of %s".formatted(size(), Stores.redact(split.location().toString()));
  }
}
