package dev.tidelog.internal.write;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.internal.error.WorkerTasks;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.parquet.Codec;
import dev.tidelog.internal.parquet.LeafStatistics;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.parquet.ParquetWriter;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** One file being written and hashed. It reaches the store only when its first bytes are ready. */
final class OutputFile {
  /** Less than this is not worth hashing on another thread. */
  private static final int PARALLEL_BYTES = 1 << 20;

  private interface Encoding<T> {
    T run() throws IOException;
  }

  private final StagedFiles staged;
  private final String path;
  private final MessageDigest digest = Sha256.start();
  private final ParquetWriter writer;

  /** What the writer has put out in the current call: a row group, and perhaps the footer. */
  private final List<ByteBuffer> encoded = new ArrayList<>();

  private @Nullable OutputStream stream;

  OutputFile(StagedFiles staged, String path, Schema schema, Codec codec) {
    this.staged = staged;
    this.path = path;
    this.writer =
        new ParquetWriter(new Gathering(), schema, codec, staged.root().environment().workers());
  }

  /**
   * Writes rows from {@code from} that take at most so many bytes, and returns how many: 1 or more.
   */
  int write(ColumnBatch batch, int from, long limit) {
    return storing(() -> writer.write(batch, from, limit));
  }

  void write(ColumnBatch batch) {
    for (int from = 0; from < batch.size(); ) {
      from += write(batch, from, Long.MAX_VALUE);
    }
  }

  Set<Integer> copyableColumns(ParquetReader source, int group) {
    return writer.copyableColumns(source, group);
  }

  void copy(ParquetReader source, int group, Set<Integer> copied, Iterator<ColumnBatch> others) {
    flush();
    storing(
        () -> {
          writer.copyRowGroup(source, group, copied, others);
          return true;
        });
  }

  void flush() {
    storing(
        () -> {
          writer.flushRowGroup();
          return true;
        });
  }

  boolean isEmpty() {
    return writer.rowCount() == 0;
  }

  long bufferedBytes() {
    return writer.bufferedBytes();
  }

  long size() {
    return writer.writtenBytes() + writer.bufferedBytes();
  }

  /** Makes the file durable, and returns the action that adds it. */
  AddFile finish(Map<String, @Nullable String> partition, @Nullable StatisticsJson statistics) {
    List<LeafStatistics> leaves = storing(writer::finish);
    storing(
        () -> {
          stream().close();
          return true;
        });
    staged.closed(path);
    return AddFile.of(
        LogPaths.encode(path),
        partition,
        writer.writtenBytes(),
        staged.root().environment().clock().millis(),
        statistics == null ? null : statistics.write(writer.rowCount(), leaves),
        Sha256.finish(digest));
  }

  /** Runs a call of the writer, and then stores what it put out while a worker hashes the same. */
  private <T> T storing(Encoding<T> call) {
    try {
      T result = call.run();
      if (!encoded.isEmpty()) {
        List<ByteBuffer> parts = List.copyOf(encoded);
        encoded.clear();
        FutureTask<Boolean> hashing =
            new FutureTask<>(() -> parts.forEach(part -> digest.update(part.duplicate())), true);
        if (parts.stream().mapToLong(ByteBuffer::remaining).sum() >= PARALLEL_BYTES) {
          staged.root().environment().workers().execute(hashing);
        }
        for (ByteBuffer part : parts) {
          stream().write(part.array(), part.arrayOffset() + part.position(), part.remaining());
        }
        WorkerTasks.finish(hashing);
      }
      return result;
    } catch (IOException e) {
      throw StoreErrors.failure("write", staged.root().describe(path), e);
    }
  }

  private OutputStream stream() {
    if (stream == null) {
      stream = staged.create(path);
    }
    return stream;
  }

  private final class Gathering extends OutputStream {
    @Override
    public void write(int b) {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      encoded.add(ByteBuffer.wrap(bytes, offset, length));
    }
  }
}
