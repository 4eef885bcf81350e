package dev.tidelog;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.internal.parquet.Codec;
import dev.tidelog.internal.parquet.FileRows;
import dev.tidelog.internal.parquet.ParquetWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Reads and writes Parquet files that belong to no table, in bounded memory.
 *
 * <pre>{@code
 * try (Rows rows = ParquetFiles.read(Path.of("trips.parquet"))) {
 *   table.append(rows);
 * }
 * }</pre>
 */
public final class ParquetFiles {
  private ParquetFiles() {}

  /**
   * Opens a file, whose columns get the nearest Delta types. Unsigned integers take the next wider
   * type, times of day and UUIDs become strings, and nanoseconds are rounded down to microseconds.
   * Arrow's durations are longs, and their field's metadata names the {@code ChronoUnit} under
   * {@code tidelog.durationUnit}. A file that cannot be decoded fails with {@code INVALID_INPUT}.
   */
  public static Rows read(Path file) {
    return FileRows.open(file);
  }

  /**
   * Writes the rows to a file, closes them, and returns how many there were. If that fails, any
   * file that was there stays as it was.
   */
  public static long write(Rows rows, Path file) {
    String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    Path draft = file.resolveSibling(".tidelog-" + unique + ".tmp");
    try {
      try {
        long count;
        try (rows;
            OutputStream out = Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW)) {
          count = copy(rows, out);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        return count;
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw StoreErrors.failure("write", file.toString(), e);
    }
  }

  /** Writes the rows to a stream, closes them, and returns their count. The stream stays open. */
  public static long write(Rows rows, OutputStream out) {
    try (rows) {
      return copy(rows, out);
    } catch (IOException e) {
      throw StoreErrors.failure("write", "the Parquet output", e);
    }
  }

  private static long copy(Rows rows, OutputStream out) throws IOException {
    ParquetWriter writer = new ParquetWriter(out, rows.schema(), Codec.ZSTD);
    for (Iterator<ColumnBatch> batches = Batching.of(rows); batches.hasNext(); ) {
      writer.write(batches.next());
    }
    writer.finish();
    out.flush();
    return writer.rowCount();
  }
}
