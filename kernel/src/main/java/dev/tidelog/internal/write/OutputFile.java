package dev.tidelog.internal.write;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.parquet.Codec;
import dev.tidelog.internal.parquet.LeafStatistics;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.parquet.ParquetWriter;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One file being written and hashed. It reaches the store only when its first bytes are ready. */
final class OutputFile {
  private final StagedFiles staged;
  private final String path;
  private final MessageDigest digest = Sha256.start();
  private final ParquetWriter writer;
  private @Nullable OutputStream stream;

  OutputFile(StagedFiles staged, String path, Schema schema, Codec codec) {
    this.staged = staged;
    this.path = path;
    this.writer =
        new ParquetWriter(
            new HashingOutput(), schema, codec, staged.root().environment().workers());
  }

  /**
   * Writes rows from {@code from} that take at most so many bytes, and returns how many: 1 or more.
   */
  int write(ColumnBatch batch, int from, long limit) {
    try {
      return writer.write(batch, from, limit);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void write(ColumnBatch batch) {
    try {
      writer.write(batch);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  Set<Integer> copyableColumns(ParquetReader source, int group) {
    return writer.copyableColumns(source, group);
  }

  void copy(ParquetReader source, int group, Set<Integer> copied, Iterator<ColumnBatch> others) {
    try {
      writer.copyRowGroup(source, group, copied, others);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  boolean isEmpty() {
    return writer.rowCount() == 0;
  }

  void flush() {
    try {
      writer.flushRowGroup();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  long bufferedBytes() {
    return writer.bufferedBytes();
  }

  long size() {
    return writer.writtenBytes() + writer.bufferedBytes();
  }

  /** Makes the file durable, and returns the action that adds it. */
  AddFile finish(Map<String, @Nullable String> partition, @Nullable StatisticsJson statistics) {
    try {
      List<LeafStatistics> leaves = writer.finish();
      stream().close();
      staged.closed(path);
      return AddFile.of(
          LogPaths.encode(path),
          partition,
          writer.writtenBytes(),
          staged.root().environment().clock().millis(),
          statistics == null ? null : statistics.write(writer.rowCount(), leaves),
          Sha256.finish(digest));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private OutputStream stream() {
    if (stream == null) {
      stream = staged.create(path);
    }
    return stream;
  }

  private TidelogException failure(IOException cause) {
    return StoreErrors.failure("write", staged.root().describe(path), cause);
  }

  private final class HashingOutput extends OutputStream {
    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      digest.update(bytes, offset, length);
      stream().write(bytes, offset, length);
    }
  }
}
