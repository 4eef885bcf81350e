package dev.tidelog.internal.scan;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Packs a scan's small files into splits, and cuts its large ones between row groups. Only a large
 * file's footer is read.
 */
public final class SplitPlanner implements Iterator<List<FileSplit.Piece>> {
  /** Opening a file costs as much as reading many bytes, and each makes the split itself larger. */
  private static final int MAX_FILES = 256;

  private static final int FOOTERS_AHEAD = 16;

  private final Iterator<FileSplit.Piece> pieces;
  private final long target;
  private FileSplit.@Nullable Piece held;

  private SplitPlanner(Iterator<FileSplit.Piece> pieces, long target) {
    this.pieces = pieces;
    this.target = target;
  }

  /** Streams the splits as it replays the log. Close the stream. */
  public static Stream<FileSplit> plan(
      LogState state, Schema columns, @Nullable Filter filter, long target) {
    if (target < 1) {
      throw Refusals.invalid("The size of a split is %s. Give a positive number of bytes.", target);
    }
    TableRoot root = state.root();
    ScanShape shape = ScanShape.of(state.metadata(), state.columnMapping(), columns, filter);
    Stream<AddFile> files = TableScan.filesToRead(state, filter);
    ReadAhead<List<FileSplit.Piece>> cut =
        ReadAhead.map(
            root.environment().workers(),
            files.iterator(),
            FOOTERS_AHEAD,
            file ->
                file.size() <= target
                    ? List.of(FileSplit.Piece.whole(file))
                    : cut(root, shape, file, target));
    return Iterators.stream(new SplitPlanner(Iterators.flatMap(cut, List::iterator), target))
        .map(
            some ->
                new FileSplit(
                    root.store().root(),
                    state.metadata(),
                    state.columnMapping(),
                    columns,
                    filter,
                    some))
        .onClose(cut::close)
        .onClose(files::close);
  }

  /**
   * Leaves out the row groups that cannot match. A row group's size is taken from its share of the
   * rows.
   */
  private static List<FileSplit.Piece> cut(
      TableRoot root, ScanShape shape, AddFile file, long target) {
    List<FileSplit.Piece> pieces = new ArrayList<>();
    FileRead footerOnly =
        new FileRead(file.path(), file.size(), file.partitionValues(), null, null, Map.of(), null);
    try (OpenFile open = OpenFile.open(root, shape, footerOnly)) {
      ParquetReader parquet = open.parquet();
      RowFilter filter = shape.filter();
      for (int group = 0; group < parquet.groups(); group++) {
        long rows = parquet.firstRow(group + 1) - parquet.firstRow(group);
        if (rows > 0 && (filter == null || open.mayMatch(group, filter))) {
          long bytes = (long) Math.ceil((double) file.size() * rows / parquet.rowCount());
          FileSplit.Piece last = pieces.isEmpty() ? null : pieces.get(pieces.size() - 1);
          if (last != null && last.endGroup() == group && last.bytes() + bytes <= target) {
            pieces.set(
                pieces.size() - 1,
                new FileSplit.Piece(file, last.firstGroup(), group + 1, last.bytes() + bytes));
          } else {
            pieces.add(new FileSplit.Piece(file, group, group + 1, bytes));
          }
        }
      }
    }
    return pieces;
  }

  @Override
  public boolean hasNext() {
    return held != null || pieces.hasNext();
  }

  @Override
  public List<FileSplit.Piece> next() {
    List<FileSplit.Piece> split = new ArrayList<>();
    long room = target;
    do {
      FileSplit.Piece piece = held != null ? held : pieces.next();
      held = split.isEmpty() || (piece.bytes() <= room && split.size() < MAX_FILES) ? null : piece;
      if (held == null) {
        split.add(piece);
        room -= piece.bytes();
      }
    } while (held == null && pieces.hasNext());
    return split;
  }
}
