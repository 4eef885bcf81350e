package dev.tidelog.arrow;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import java.io.IOException;
import java.util.Iterator;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Column batches as an Arrow stream. */
final class BatchReader extends ArrowReader {
  private final ColumnBatches source;
  private final Iterator<ColumnBatch> batches;
  private final org.apache.arrow.vector.types.pojo.Schema schema;
  private final BatchEncoder encoder;
  private long bytes;

  BatchReader(ColumnBatches source, BufferAllocator allocator) {
    super(allocator);
    this.source = source;
    this.schema = TidelogArrow.toArrow(source.schema());
    this.batches = source.iterator();
    this.encoder = new BatchEncoder(allocator);
  }

  @Override
  public boolean loadNextBatch() throws IOException {
    prepareLoadNextBatch();
    if (!batches.hasNext()) {
      return false;
    }
    var batch = encoder.encode(batches.next());
    bytes += batch.computeBodyLength();
    loadRecordBatch(batch);
    return true;
  }

  /** Returns the size of the Arrow buffers so far. */
  @Override
  public long bytesRead() {
    return bytes;
  }

  @Override
  protected void closeReadSource() {
    source.close();
  }

  @Override
  protected org.apache.arrow.vector.types.pojo.Schema readSchema() {
    return schema;
  }
}
