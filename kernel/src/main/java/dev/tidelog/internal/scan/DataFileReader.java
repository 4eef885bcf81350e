package dev.tidelog.internal.scan;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Reads single data files as batches of a table's columns, for those who rewrite or inspect them.
 */
public final class DataFileReader {
  /** Ask for this field to get each row's index in its file, deleted rows counted. */
  public static final Field ROW_INDEX = Field.of("_tidelog_row_index", PrimitiveType.LONG);

  /** The time for a file of up to this size is mostly the wait for the store. */
  public static final long SMALL_FILE_BYTES = 1 << 20;

  /** What it takes to decode such a file and to write its successor. */
  private static final long HEAP_PER_SMALL_FILE = 16 << 20;

  private final TableRoot root;
  private final Metadata table;
  private final ColumnMapping mapping;

  public DataFileReader(TableRoot root, Protocol protocol, Metadata table) {
    this.root = root;
    this.table = table;
    this.mapping = table.columnMapping(protocol);
  }

  public static DataFileReader of(LogState state) {
    return new DataFileReader(state.root(), state.protocol(), state.metadata());
  }

  /** Returns how many small files to work on together: what the store takes and the heap holds. */
  public static int smallFilesAtOnce(TableRoot root, int onLocalDisk) {
    return root.isLocal()
        ? onLocalDisk
        : (int)
            Math.min(
                root.requestsAtOnce(onLocalDisk),
                Math.max(1, Runtime.getRuntime().maxMemory() / HEAP_PER_SMALL_FILE));
  }

  /**
   * Returns the rows that the file's deletion vector leaves.
   *
   * @param wanted any of the table's own fields, {@link #ROW_INDEX}, and fields that are not in the
   *     table's schema, which are read by their own names
   */
  public ColumnBatches read(AddFile file, Schema wanted) {
    return batches(file, ScanShape.of(table, mapping, wanted, null));
  }

  /** Opens a file to read the same rows a row group at a time. Close it. */
  public OpenFile open(AddFile file, Schema wanted) {
    return open(file, wanted, fetchIfSmall(file));
  }

  /** Opens each file in turn for some work, while the small remote ones that follow are fetched. */
  public void openEach(List<AddFile> files, Schema wanted, BiConsumer<AddFile, OpenFile> work) {
    try (ReadAhead<Optional<byte[]>> fetched =
        ReadAhead.map(
            root.requestThreads(),
            files.iterator(),
            smallFilesAtOnce(root, 1),
            this::fetchIfSmall)) {
      for (AddFile file : files) {
        try (OpenFile open = open(file, wanted, fetched.next())) {
          work.accept(file, open);
        }
      }
    }
  }

  private OpenFile open(AddFile file, Schema wanted, Optional<byte[]> fetched) {
    return OpenFile.open(
        root, ScanShape.of(table, mapping, wanted, null), FileRead.of(file, Map.of()), fetched);
  }

  /**
   * A file that is missing or has another size is left to the usual way, which says what is wrong.
   */
  private Optional<byte[]> fetchIfSmall(AddFile file) {
    return root.isLocal() || file.size() <= 0 || file.size() > SMALL_FILE_BYTES
        ? Optional.empty()
        : root.readStart(root.paths().plain(file.path()), (int) file.size() + 1)
            .filter(bytes -> bytes.length == file.size());
  }

  /** Counts the rows that match a filter, reading only the filter's columns. */
  public long count(AddFile file, Filter filter) {
    long rows = 0;
    try (ColumnBatches batches = batches(file, ScanShape.of(table, mapping, Schema.of(), filter))) {
      for (ColumnBatch batch : batches) {
        rows += batch.size();
      }
    }
    return rows;
  }

  /** Returns the rows that a file's deletion vector leaves, from its statistics if it has them. */
  public long liveRows(AddFile file) {
    DeletionVector vector = file.deletionVector();
    OptionalLong stored = file.numRecords();
    return stored.isPresent()
        ? stored.getAsLong() - (vector == null ? 0 : vector.cardinality())
        : count(file, Filter.all());
  }

  private ColumnBatches batches(AddFile file, ScanShape shape) {
    return ScanBatches.open(root, shape, Stream.of(FileRead.of(file, Map.of())), Long.MAX_VALUE);
  }
}
