package dev.tidelog.internal.parquet;

import dev.tidelog.internal.error.WorkerTasks;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Compresses pages and gives them their headers. Large ones are handed to other threads. */
final class PageEncoder {
  private static final int WORTH_A_THREAD = 16 << 10;
  private static final int MAX_IDLE_BYTES = 512 << 10;

  /**
   * Buffers to compress into, shared by all writers. A new one costs a cache miss for each line.
   */
  private static final Queue<ByteSink> IDLE = new ArrayBlockingQueue<>(4);

  /**
   * A page as it goes into the file.
   *
   * @param expandedSize the size of the header and of the body before compression
   */
  record Page(ByteBuffer bytes, int expandedSize) {}

  /** A page on its way, whose body takes {@code heldBytes} meanwhile. */
  record Pending(FutureTask<Page> task, int heldBytes) {
    /** Waits for the page, or makes it here if no worker has begun. */
    Page get() {
      return WorkerTasks.finish(task);
    }
  }

  private final Codec codec;
  private final Executor workers;

  /** It goes by this file's pages alone, so that the same rows always give the same bytes. */
  private boolean hadLargePage;

  PageEncoder(Codec codec, Executor workers) {
    this.codec = codec;
    this.workers = workers;
  }

  Codec codec() {
    return codec;
  }

  /** Takes over the body, which must not change afterwards. */
  Pending submit(PageHeader header, ByteSink body) {
    hadLargePage |= Zstandard.isLarge(body.size());
    boolean prefersNative = hadLargePage;
    FutureTask<Page> task = new FutureTask<>(() -> encode(header, body, prefersNative));
    if (body.size() >= WORTH_A_THREAD) {
      workers.execute(task);
    }
    return new Pending(task, body.size());
  }

  private Page encode(PageHeader header, ByteSink plain, boolean prefersNative) throws IOException {
    ByteSink scratch = Objects.requireNonNullElseGet(IDLE.poll(), ByteSink::new);
    scratch.resize(0);
    compress(plain, scratch, prefersNative);
    int stored = scratch.size();
    CRC32 crc = new CRC32();
    crc.update(scratch.array(), 0, stored);
    header.setUncompressed_page_size(plain.size()).setCompressed_page_size(stored);
    Util.writePageHeader(header.setCrc((int) crc.getValue()), scratch);
    int head = scratch.size() - stored;
    ByteBuffer page = ByteBuffer.allocate(scratch.size());
    page.put(scratch.array(), stored, head).put(scratch.array(), 0, stored);
    if (scratch.array().length <= MAX_IDLE_BYTES) {
      IDLE.offer(scratch);
    }
    return new Page(page.flip(), head + plain.size());
  }

  private void compress(ByteSink plain, ByteSink scratch, boolean prefersNative)
      throws IOException {
    switch (codec) {
      case UNCOMPRESSED -> scratch.write(plain.array(), 0, plain.size());
      case SNAPPY -> block(new SnappyCompressor(), plain, scratch);
      case ZSTD -> Zstandard.compress(plain, scratch, prefersNative);
      case LZ4_RAW -> block(new Lz4Compressor(), plain, scratch);
      case GZIP -> {
        try (OutputStream gzip = new GZIPOutputStream(scratch, 8192)) {
          gzip.write(plain.array(), 0, plain.size());
        }
      }
    }
  }

  private static void block(Compressor compressor, ByteSink plain, ByteSink scratch) {
    int room = compressor.maxCompressedLength(plain.size()) + 64;
    scratch.reserve(room);
    scratch.resize(compressor.compress(plain.array(), 0, plain.size(), scratch.array(), 0, room));
  }
}
