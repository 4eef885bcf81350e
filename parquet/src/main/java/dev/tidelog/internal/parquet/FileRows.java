package dev.tidelog.internal.parquet;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.RangeReader;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** All rows of a file that belongs to no table, under the schema that the file implies. */
public final class FileRows implements Iterator<ColumnBatch> {
  private final ParquetReader file;
  private final Projection projection;
  private int nextGroup;
  private Iterator<ColumnBatch> batches = Collections.emptyIterator();

  private FileRows(ParquetReader file, Schema schema) {
    this.file = file;
    this.projection = file.project(schema, ColumnMapping.NONE);
  }

  public static Rows open(Path path) {
    if (!Files.isRegularFile(path)) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          path + " is not a regular file, which Parquet needs. Give the path of one.");
    }
    try {
      long size = Files.size(path);
      FileErrors errors = new FileErrors(path.toString(), ErrorCode.INVALID_INPUT);
      return of(ParquetReader.open(ranges(path), size, errors));
    } catch (IOException e) {
      throw StoreErrors.failure("read", path.toString(), e);
    }
  }

  /** Takes the file over. */
  public static Rows of(ParquetReader file) {
    try {
      Schema schema = file.schema();
      return ColumnBatches.of(schema, new FileRows(file, schema), file::close).rows();
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private static RangeReader ranges(Path path) throws IOException {
    RandomAccessFile in = new RandomAccessFile(path.toFile(), "r");
    return new RangeReader() {
      @Override
      public synchronized void readFully(long position, byte[] target, int offset, int length)
          throws IOException {
        in.seek(position);
        in.readFully(target, offset, length);
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  @Override
  public boolean hasNext() {
    while (!batches.hasNext() && nextGroup < file.groups()) {
      batches = projection.read(nextGroup++);
    }
    return batches.hasNext();
  }

  @Override
  public ColumnBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return batches.next();
  }
}
