package dev.tidelog.internal.write;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.parquet.Codec;
import dev.tidelog.internal.parquet.LeafStatistics;
import dev.tidelog.internal.parquet.ParquetWriter;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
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

  void write(List<@Nullable Object[]> rows) {
    try {
      writer.writeAll(rows);
    } catch (IOException e) {
      throw failure(e);
    }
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
