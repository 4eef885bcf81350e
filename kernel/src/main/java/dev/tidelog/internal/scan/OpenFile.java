package dev.tidelog.internal.scan;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.io.RangesInMemory;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.parquet.FileErrors;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.parquet.Projection;
import dev.tidelog.internal.skipping.Bounds;
import dev.tidelog.internal.skipping.Skipping;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Entry;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One data file on its way to a table's batches: it adds the partition values, and leaves out the
 * rows that a deletion vector or the filter rejects.
 */
public final class OpenFile implements AutoCloseable {
  private final ScanShape shape;
  private final ParquetReader file;
  private final Projection projection;
  private final DeletedRows hidden;

  /** If not null, the rows to keep of those that are not hidden. */
  private final @Nullable DeletedRows only;

  /** The one value of each column that does not come from the file; null for those that do. */
  private final @Nullable Vector[] constants;

  private final int rowIndexColumn;
  private final Schema stored;
  private final int endGroup;
  private int nextGroup;
  private Iterator<ColumnBatch> batches = Collections.emptyIterator();

  private OpenFile(
      ScanShape shape,
      FileRead task,
      ParquetReader file,
      DeletedRows hidden,
      @Nullable DeletedRows only) {
    this.shape = shape;
    this.file = file;
    this.nextGroup = task.firstGroup();
    this.endGroup = Math.min(task.endGroup(), file.groups());
    this.hidden = hidden;
    this.only = only;
    this.constants = new Vector[shape.read().size()];
    this.rowIndexColumn = shape.read().fields().indexOf(DataFileReader.ROW_INDEX);
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < constants.length; i++) {
      Field column = shape.read().field(i);
      if (shape.isPartition(column)) {
        String name = shape.mapping().physicalName(column);
        String text = PartitionValues.text(task.partitionValues(), name);
        constants[i] = PartitionValues.vector(column, text);
      } else if (task.constants().containsKey(column.name())) {
        constants[i] = Vector.constant(column.type(), task.constants().get(column.name()), 1);
      }
      boolean inFile = constants[i] == null && i != rowIndexColumn;
      fields.add(inFile ? column : Field.of(column.name(), PrimitiveType.VOID));
    }
    this.stored = new Schema(fields);
    this.projection = file.project(stored, shape.mapping());
  }

  static OpenFile open(TableRoot root, ScanShape shape, FileRead task) {
    return open(root, shape, task, Optional.empty());
  }

  /** Opens a file from its bytes, if they have been fetched. */
  static OpenFile open(TableRoot root, ScanShape shape, FileRead task, Optional<byte[]> fetched) {
    String path = root.paths().plain(task.path());
    ParquetReader file =
        fetched.isEmpty()
            ? parquet(root, path, task.size())
            : ParquetReader.open(
                new RangesInMemory(fetched.get()),
                fetched.get().length,
                new FileErrors(root.describe(path), ErrorCode.CORRUPT_DATA));
    try {
      Filter where = task.where();
      return new OpenFile(
          where == null ? shape : shape.filteredBy(where),
          task,
          file,
          DeletedRows.load(root, path, task.hidden()),
          task.only() == null ? null : DeletedRows.load(root, path, task.only()));
    } catch (RuntimeException e) {
      file.close();
      throw e;
    }
  }

  private static ParquetReader parquet(TableRoot root, String path, @Nullable Long recorded) {
    FileErrors errors = new FileErrors(root.describe(path), ErrorCode.CORRUPT_DATA);
    long size = recorded != null ? recorded : root.stat(path).orElseThrow(errors::missing).size();
    try {
      return ParquetReader.open(
          root.openRanges(path, size).orElseThrow(errors::missing), size, errors);
    } catch (TidelogException e) {
      long actual =
          e.code() == ErrorCode.CORRUPT_DATA ? root.stat(path).map(Entry::size).orElse(size) : size;
      throw actual == size
          ? e
          : errors.damaged("it has " + actual + " bytes, and the log says " + size, e);
    }
  }

  /**
   * Tells whether there is another batch, passing over row groups that cannot match.
   *
   * @param workers where pages are decompressed ahead
   */
  boolean hasNext(Executor workers) {
    while (!batches.hasNext() && nextGroup < endGroup) {
      int group = nextGroup++;
      RowFilter filter = shape.filter();
      if (filter == null || mayMatch(group, filter)) {
        batches = completed(group, projection.read(group).decompressingOn(workers));
      }
    }
    return batches.hasNext();
  }

  /** Returns the next batch, which may have no row left. */
  ColumnBatch next() {
    return batches.next();
  }

  public ParquetReader parquet() {
    return file;
  }

  /** Tells whether a row group's statistics leave a match possible. */
  public boolean mayMatch(int group, RowFilter filter) {
    return Skipping.mayMatch(filter, path -> bounds(group, path));
  }

  /** Returns the rows that the file's deletion vector hides. */
  public DeletedRows hidden() {
    return hidden;
  }

  /** Tells whether the deletion vector hides a row of a row group. */
  public boolean hidesRows(int group) {
    return hidden.count() > 0
        && LongStream.range(file.firstRow(group), file.firstRow(group + 1))
            .anyMatch(hidden::contains);
  }

  /** Reads one row group. The columns named in {@code unread} are not decoded, and hold nulls. */
  public Iterator<ColumnBatch> read(int group, Set<String> unread) {
    Projection needed =
        unread.isEmpty()
            ? projection
            : file.project(
                new Schema(
                    stored.fields().stream()
                        .map(
                            field ->
                                unread.contains(field.name())
                                    ? field.withType(PrimitiveType.VOID)
                                    : field)
                        .toList()),
                shape.mapping());
    return completed(group, needed.read(group));
  }

  private Iterator<ColumnBatch> completed(int group, Iterator<ColumnBatch> decoded) {
    AtomicLong nextRow = new AtomicLong(file.firstRow(group));
    return Iterators.map(decoded, batch -> complete(batch, nextRow.getAndAdd(batch.size())));
  }

  private Bounds bounds(int group, List<Field> path) {
    if (shape.isPartition(path.get(0))) {
      return Bounds.UNKNOWN;
    }
    long rows = file.firstRow(group + 1) - file.firstRow(group);
    return projection
        .statistics(group, path)
        .map(of -> new Bounds(of.min(), of.max(), of.nullCount() != 0, of.nullCount() != rows))
        .orElse(Bounds.UNKNOWN);
  }

  private ColumnBatch complete(ColumnBatch decoded, long firstRow) {
    int size = decoded.size();
    ColumnBatch all =
        Batching.batch(
            shape.read(),
            size,
            i -> {
              Vector constant = constants[i];
              if (i == rowIndexColumn) {
                return new NumberVector(
                    PrimitiveType.LONG,
                    size,
                    LongStream.range(firstRow, firstRow + size).toArray(),
                    null);
              }
              return constant != null ? constant.select(new int[size]) : decoded.column(i);
            });
    BitSet kept = new BitSet();
    kept.set(0, size);
    for (int i = 0; only != null && i < size; i++) {
      kept.set(i, only.contains(firstRow + i));
    }
    hidden.clearIn(kept, firstRow, size);
    RowFilter filter = shape.filter();
    if (filter != null) {
      filter.condition().keepTrue(all, kept);
    }
    return Batching.select(shape.outputOf(all), kept);
  }

  @Override
  public void close() {
    file.close();
  }
}
