package dev.tidelog.internal.scan;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.parquet.FileErrors;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.parquet.Projection;
import dev.tidelog.internal.parquet.StructVector;
import dev.tidelog.internal.parquet.Vector;
import dev.tidelog.internal.skipping.Bounds;
import dev.tidelog.internal.skipping.Skipping;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** One data file on its way to logical rows. */
final class OpenFile implements AutoCloseable {
  private final ScanShape shape;
  private final ParquetReader file;
  private final Projection projection;
  private final @Nullable LongPredicate visible;

  /** The columns that do not come from the file; null for those that do. */
  private final @Nullable Vector[] constants;

  private final int rowIndexColumn;
  private int nextGroup;
  private long nextRow;
  private Iterator<StructVector> batches = Collections.emptyIterator();

  private OpenFile(
      ScanShape shape, FileRead task, ParquetReader file, @Nullable LongPredicate visible) {
    this.shape = shape;
    this.file = file;
    this.visible = visible;
    this.constants = new Vector[shape.read().size()];
    this.rowIndexColumn = shape.read().fields().indexOf(DataFileReader.ROW_INDEX);
    List<Field> stored = new ArrayList<>();
    for (int i = 0; i < constants.length; i++) {
      Field column = shape.read().field(i);
      if (shape.isPartition(column)) {
        String name = shape.mapping().physicalName(column);
        String text = PartitionValues.text(task.partitionValues(), name);
        constants[i] = Vector.constant(PartitionValues.parse(column, text));
      } else if (task.constants().containsKey(column.name())) {
        constants[i] = Vector.constant(task.constants().get(column.name()));
      }
      boolean inFile = constants[i] == null && i != rowIndexColumn;
      stored.add(inFile ? column : Field.of(column.name(), PrimitiveType.VOID));
    }
    this.projection = file.project(new Schema(stored), shape.mapping());
  }

  static OpenFile open(TableRoot root, ScanShape shape, FileRead task) {
    String path = root.paths().plain(task.path());
    ParquetReader file = parquet(root, path, task.size());
    try {
      Filter where = task.where();
      return new OpenFile(
          where == null ? shape : shape.filteredBy(where),
          task,
          file,
          visibleRows(root, path, task));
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

  private static @Nullable LongPredicate visibleRows(TableRoot root, String path, FileRead task) {
    DeletedRows hidden = DeletedRows.load(root, path, task.hidden());
    if (task.only() == null) {
      return task.hidden() == null ? null : row -> !hidden.contains(row);
    }
    DeletedRows only = DeletedRows.load(root, path, task.only());
    return row -> only.contains(row) && !hidden.contains(row);
  }

  /** Tells whether there is another batch, passing over row groups that cannot match. */
  boolean hasNext() {
    while (!batches.hasNext() && nextGroup < file.groups()) {
      int group = nextGroup++;
      RowFilter filter = shape.filter();
      if (filter == null || Skipping.mayMatch(filter, path -> bounds(group, path))) {
        batches = projection.read(group);
        nextRow = file.firstRow(group);
      }
    }
    return batches.hasNext();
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

  /** Returns the next batch, which may have no row left. */
  RowBatch next() {
    StructVector stored = batches.next();
    long firstRow = nextRow;
    int size = stored.size();
    nextRow += size;
    Vector[] columns = new Vector[constants.length];
    for (int i = 0; i < columns.length; i++) {
      Vector constant = constants[i];
      columns[i] = constant != null ? constant : stored.member(i);
    }
    if (rowIndexColumn >= 0) {
      columns[rowIndexColumn] = Vector.computed(index -> firstRow + index);
    }
    Schema output = shape.output();
    StructVector shown = new StructVector(output, Arrays.copyOf(columns, output.size()), size);
    RowFilter filter = shape.filter();
    if (visible == null && filter == null) {
      return new RowBatch(shown, null, size);
    }
    StructVector all = new StructVector(shape.read(), columns, size);
    int[] kept = new int[size];
    int count = 0;
    for (int i = 0; i < size; i++) {
      if ((visible == null || visible.test(firstRow + i))
          && (filter == null || filter.matches(all.row(i)))) {
        kept[count++] = i;
      }
    }
    return new RowBatch(shown, kept, count);
  }

  @Override
  public void close() {
    file.close();
  }
}
