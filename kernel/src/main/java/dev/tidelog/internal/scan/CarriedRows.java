package dev.tidelog.internal.scan;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.schema.Schema;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Takes out of a commit's changes the rows that it only carried from one file to another. Each
 * deleted row cancels at most one equal inserted row, so duplicates are counted right.
 *
 * <p>The deleted rows are taken in chunks that fit in memory as digests, and the inserted ones are
 * read once for each chunk. What was matched is remembered by its place in the order of reading.
 */
final class CarriedRows {
  /** A row in a chunk takes about 100 bytes, so this is an eighth of the heap. */
  static final int ROWS_AT_ONCE =
      (int) Math.min(50_000_000, Runtime.getRuntime().maxMemory() / 800);

  /** The place of a deleted row, and those of the equal ones before it. */
  private record Places(long place, @Nullable Places more) {}

  private final Side deleted;
  private final Side inserted;
  private final RowDigests digests;

  private CarriedRows(Side deleted, Side inserted, int columns) {
    this.deleted = deleted;
    this.inserted = inserted;
    this.digests = new RowDigests(columns);
  }

  /**
   * Returns the deleted rows and then the inserted ones, without those that cancel out. Each
   * supplier must give the same rows in the same order every time.
   *
   * @param columns how many of the first columns make up a row
   */
  static ColumnBatches without(
      Schema schema,
      int columns,
      Supplier<ColumnBatches> deleted,
      Supplier<ColumnBatches> inserted,
      int rowsAtOnce) {
    CarriedRows rows = new CarriedRows(new Side(deleted), new Side(inserted), columns);
    rows.match(rowsAtOnce);
    return ColumnBatches.of(
        schema,
        Iterators.flatMap(List.of(rows.deleted, rows.inserted).iterator(), Side::unmatched),
        () -> {
          rows.deleted.close();
          rows.inserted.close();
        });
  }

  private void match(int rowsAtOnce) {
    Map<RowDigests.Key, Places> chunk = new HashMap<>();
    deleted.forEachUnmatched(
        (batch, row, place) -> {
          chunk.compute(digests.of(batch, row), (key, more) -> new Places(place, more));
          if ((place + 1) % rowsAtOnce == 0) {
            cancel(chunk);
          }
        });
    if (!chunk.isEmpty()) {
      cancel(chunk);
    }
  }

  private void cancel(Map<RowDigests.Key, Places> chunk) {
    inserted.forEachUnmatched(
        (batch, row, place) ->
            chunk.computeIfPresent(
                digests.of(batch, row),
                (key, equal) -> {
                  deleted.matched.addLong(equal.place());
                  inserted.matched.addLong(place);
                  return equal.more();
                }));
    chunk.clear();
  }

  private interface RowVisitor {
    void visit(ColumnBatch batch, int row, long place);
  }

  private static final class Side {
    private final Supplier<ColumnBatches> source;
    private final Roaring64NavigableMap matched = new Roaring64NavigableMap();
    private @Nullable ColumnBatches open;

    /** The number of rows, or -1 until they have been read once. */
    private long size = -1;

    Side(Supplier<ColumnBatches> source) {
      this.source = source;
    }

    void forEachUnmatched(RowVisitor visitor) {
      long place = 0;
      try (ColumnBatches batches = source.get()) {
        for (ColumnBatch batch : batches) {
          for (int row = 0; row < batch.size(); row++, place++) {
            if (!matched.contains(place)) {
              visitor.visit(batch, row, place);
            }
          }
        }
      }
      size = place;
    }

    Iterator<ColumnBatch> unmatched() {
      if (matched.getLongCardinality() == size) {
        return Collections.emptyIterator();
      }
      open = source.get();
      AtomicLong next = new AtomicLong();
      return Iterators.flatMap(
          open.iterator(),
          batch -> {
            long first = next.getAndAdd(batch.size());
            int[] kept =
                IntStream.range(0, batch.size())
                    .filter(row -> !matched.contains(first + row))
                    .toArray();
            return kept.length == 0
                ? Collections.emptyIterator()
                : List.of(batch.select(kept)).iterator();
          });
    }

    void close() {
      if (open != null) {
        open.close();
      }
    }
  }
}
