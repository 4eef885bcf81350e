package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Executor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column chunk page by page. For each batch, every leaf first decodes what its budget
 * allows ({@link #fill}), and then all give the least of those numbers of rows ({@link #cut}). What
 * a leaf decoded beyond that waits for the next batch. So a batch is bounded by the sizes of the
 * very values in it, however unevenly they are spread.
 */
final class LeafReader {
  /** A rough cost of one decoded entry: two levels, its bits and a reference. */
  static final int ENTRY_BYTES = 20;

  private static final int MAX_SKIP_ROWS = 4096;

  /** The least entries to decode in one step, where it is unknown how many make a row. */
  private static final int MIN_STEP = 16;

  private final ParquetNode leaf;
  private final PageSource pages;
  private final long budget;

  /**
   * Whether a batch is done with once the next is asked for, so that its pages can be used again.
   */
  boolean reusesPages;

  private @Nullable DataPage page;

  /** The levels of the current batch's entries, and after them those of the waiting ones. */
  int[] definitions = {};

  int[] repetitions = {};
  int entries;
  private int batchRows;

  /** The values of the batch, with no room for nulls. Each batch has its own. */
  LeafValues values;

  int valueCount;

  // What is decoded and in no batch yet.
  private LeafValues waiting;
  private int waitingValues;
  private int waitingEntries;
  private int waitingRows;

  LeafReader(ParquetNode leaf, ColumnMetaData chunk, ChunkInput input, long budget) {
    this.leaf = leaf;
    this.pages = new PageSource(leaf, chunk, input);
    this.budget = budget;
    this.values = new LeafValues(leaf, 0);
    this.waiting = new LeafValues(leaf, 0);
  }

  /** Lets workers decompress pages ahead, unless that would add much to this leaf's memory. */
  void decompressAhead(Executor workers) {
    pages.decompressAhead(workers, 2 * budget);
  }

  /** Tells whether each entry of the batch is a whole row. */
  boolean startsOnlyRows() {
    return entries == batchRows;
  }

  /** Tells whether no entry of the batch reaches a definition level. */
  boolean staysBelow(int level) {
    if (valueCount > 0 || level == 0) {
      return false;
    }
    for (int i = 0; i < entries; i++) {
      if (definitions[i] >= level) {
        return false;
      }
    }
    return true;
  }

  /** Drops the current batch, and returns how many rows the next can have: 1 to {@code rows}. */
  int fill(int rows) throws IOException {
    if (entries > 0 && leaf.definition() > 0) {
      System.arraycopy(definitions, entries, definitions, 0, waitingEntries);
    }
    if (entries > 0 && leaf.repetition() > 0) {
      System.arraycopy(repetitions, entries, repetitions, 0, waitingEntries);
    }
    entries = 0;
    pages.release(reusesPages && waitingValues == 0);
    long bytes = (long) ENTRY_BYTES * waitingEntries + waiting.bytes(0, waitingValues);
    while (wholeRows() < rows && (bytes <= budget || wholeRows() == 0)) {
      DataPage current = currentPage();
      if (current != null) {
        int wanted =
            leaf.repetition() == 0 ? rows - waitingRows : Math.max(MIN_STEP, rows - wholeRows());
        // This encoding alone makes new bytes for each value, which a short page does not bound.
        boolean expands = current.encoding == Encoding.DELTA_BYTE_ARRAY;
        bytes +=
            decode(
                current,
                Math.min(current.left, expands ? Math.min(wanted, MIN_STEP) : wanted),
                rows);
      } else if (wholeRows() < rows) {
        throw new MalformedParquetException(leaf.path() + " has fewer rows than its row group");
      }
    }
    return Math.min(Math.min(rows, wholeRows()), bytes <= budget ? rows : rowsInBudget());
  }

  /** A row with lists is known to be whole only once the next one starts, or the chunk ends. */
  private int wholeRows() {
    boolean ended = !pages.hasNext() && (page == null || page.left == 0);
    return leaf.repetition() == 0 || ended ? waitingRows : Math.max(0, waitingRows - 1);
  }

  /** Returns how many of the waiting rows start before the budget is used up. */
  private int rowsInBudget() {
    int rows = 0;
    long bytes = 0;
    for (int entry = 0, value = 0; entry < waitingEntries && bytes <= budget; entry++) {
      rows += startsRow(entry) ? 1 : 0;
      bytes += ENTRY_BYTES + (isValue(entry) ? waiting.bytes(value, ++value) : 0);
    }
    return rows;
  }

  private boolean startsRow(int entry) {
    return leaf.repetition() == 0 || repetitions[entry] == 0;
  }

  private boolean isValue(int entry) {
    return leaf.definition() == 0 || definitions[entry] == leaf.definition();
  }

  /** Makes the first rows that {@link #fill} offered the current batch. */
  void cut(int rows) {
    entries = waitingEntries;
    valueCount = waitingValues;
    for (int surplus = waitingRows - rows; surplus > 0; ) {
      entries--;
      surplus -= startsRow(entries) ? 1 : 0;
      valueCount -= isValue(entries) ? 1 : 0;
    }
    batchRows = rows;
    values = waiting;
    waiting = values.copy(valueCount, waitingValues);
    waitingValues -= valueCount;
    waitingEntries -= entries;
    waitingRows -= rows;
  }

  /** Passes over rows. Pages of a flat column that lie wholly among them are not expanded. */
  void skip(long rows) throws IOException {
    while (rows > 0) {
      int atHand =
          leaf.repetition() > 0 ? MAX_SKIP_ROWS : waitingRows + (page == null ? 0 : page.left);
      if (atHand == 0) {
        int dropped = pages.dropWithin(rows);
        page = dropped == 0 ? pages.next() : null;
        rows -= dropped;
      } else {
        int step = fill((int) Math.min(rows, Math.min(atHand, MAX_SKIP_ROWS)));
        cut(step);
        rows -= step;
      }
    }
  }

  /** Adds a page's next entries to the waiting ones, and returns their bytes. */
  private long decode(DataPage current, int count, int rows) throws IOException {
    int started = count;
    if (leaf.repetition() > 0) {
      repetitions = withRoom(repetitions, waitingEntries + count);
      started = current.repetitions.read(repetitions, waitingEntries, count, 0);
      require(repetitions[0] == 0, "a row starts in the middle of a list");
    }
    int present = count;
    if (leaf.definition() > 0) {
      definitions = withRoom(definitions, waitingEntries + count);
      present = current.definitions.read(definitions, waitingEntries, count, leaf.definition());
    }
    if (present > 0) {
      waiting.reserve(Math.max(rows + MIN_STEP, waitingValues + present));
      current.decoder().read(waiting, waitingValues, present);
    }
    waitingValues += present;
    waitingEntries += count;
    waitingRows += started;
    current.left -= count;
    return (long) ENTRY_BYTES * count + waiting.bytes(waitingValues - present, waitingValues);
  }

  private static int[] withRoom(int[] levels, int size) {
    if (size <= levels.length) {
      return levels;
    }
    // Each entry takes two levels, a value and a reference, in arrays that grow by half.
    MalformedParquetException.requireRoom(32L * size, "a batch of lists");
    return Arrays.copyOf(levels, Math.max(size, levels.length + levels.length / 2));
  }

  private @Nullable DataPage currentPage() throws IOException {
    while (page == null || page.left == 0) {
      page = null;
      if (!pages.hasNext()) {
        return null;
      }
      page = pages.next();
    }
    return page;
  }
}
