package dev.tidelog.arrow;

import dev.tidelog.Scan;
import dev.tidelog.Split;
import dev.tidelog.TableOptions;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.schema.Schema;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/**
 * Reads a table as Arrow, and writes Arrow to one.
 *
 * <pre>{@code
 * ArrowReader reader = TidelogArrow.reader(table.asOf(noon).scan(), allocator);
 * other.write().append(TidelogArrow.batches(reader));
 * }</pre>
 */
public final class TidelogArrow {
  private TidelogArrow() {}

  /** Runs a scan. Close the reader. */
  public static ArrowReader reader(Scan scan, BufferAllocator allocator) {
    return reader(scan.batches(), allocator);
  }

  /** Reads a split. Close the reader. */
  public static ArrowReader reader(Split split, TableOptions options, BufferAllocator allocator) {
    return reader(split.batches(options), allocator);
  }

  /**
   * Takes any batches over. Each Arrow batch has buffers of its own, so a consumer may keep one
   * while it asks for the next. Close the reader.
   */
  public static ArrowReader reader(ColumnBatches batches, BufferAllocator allocator) {
    try {
      return new BatchReader(batches, allocator);
    } catch (RuntimeException failure) {
      batches.close();
      throw failure;
    }
  }

  /**
   * Takes a reader over, and returns its rows for any write: an append, an upsert, or a task.
   * Closing the batches closes the reader, as every write does.
   */
  public static ColumnBatches batches(ArrowReader reader) {
    return ReaderBatches.of(reader);
  }

  /** Returns the Arrow schema in which columns are read. */
  public static org.apache.arrow.vector.types.pojo.Schema toArrow(Schema schema) {
    return new org.apache.arrow.vector.types.pojo.Schema(ArrowFields.of(schema));
  }
}
