package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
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
  private final CompressionCodec codec;
  private final ChunkInput input;
  private final long budget;

  /**
   * Whether a batch is done with once the next is asked for, so that its pages can be used again.
   */
  boolean reusesPages;

  private final Deque<byte[]> freePages = new ArrayDeque<>();
  private final List<byte[]> spentPages = new ArrayList<>();
  private byte[] lastPage = {};

  private long unreadInChunk;
  private @Nullable LeafValues dictionary;
  private @Nullable Page page;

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
    this.codec = chunk.getCodec();
    this.input = input;
    this.budget = budget;
    this.unreadInChunk = chunk.getNum_values();
    this.values = new LeafValues(leaf, 0);
    this.waiting = new LeafValues(leaf, 0);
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
    if (reusesPages && waitingValues == 0) {
      freePages.addAll(spentPages);
    }
    spentPages.clear();
    long bytes = (long) ENTRY_BYTES * waitingEntries + waiting.bytes(0, waitingValues);
    while (wholeRows() < rows && (bytes <= budget || wholeRows() == 0)) {
      Page current = currentPage();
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
    boolean ended = unreadInChunk <= 0 && (page == null || page.left == 0);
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
        rows -= readPage(rows);
      } else {
        int step = fill((int) Math.min(rows, Math.min(atHand, MAX_SKIP_ROWS)));
        cut(step);
        rows -= step;
      }
    }
  }

  /** Adds a page's next entries to the waiting ones, and returns their bytes. */
  private long decode(Page current, int count, int rows) throws IOException {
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

  private @Nullable Page currentPage() throws IOException {
    while (page == null || page.left == 0) {
      page = null;
      if (unreadInChunk <= 0) {
        return null;
      }
      readPage(0);
    }
    return page;
  }

  /** Loads the next page, or drops it if it has at most so many entries, and returns those. */
  private int readPage(long unwanted) throws IOException {
    ChunkInput.StoredPage next = input.nextPage(leaf.path());
    PageHeader header = next.header();
    ByteBuffer stored = next.bytes();
    int size = header.getUncompressed_page_size();
    int held = entriesIn(header);
    if (held > 0 && held <= unwanted) {
      unreadInChunk -= held;
      return held;
    }
    if (header.getType() == PageType.DICTIONARY_PAGE && header.isSetDictionary_page_header()) {
      int count = header.getDictionary_page_header().getNum_values();
      require(count >= 0 && count <= size / Math.max(1, leaf.width()) + 8, "a dictionary is short");
      MalformedParquetException.requireRoom(12L * count, "a dictionary");
      ByteBuffer bytes = Decompression.expand(codec, stored, size);
      dictionary = new LeafValues(leaf, count);
      ValueDecoder.of(leaf, Encoding.PLAIN, bytes, count, null).read(dictionary, 0, count);
      dictionary.share();
    } else if (header.getType() == PageType.DATA_PAGE && header.isSetData_page_header()) {
      page = version1(header.getData_page_header(), expand(codec, stored, size));
    } else if (header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2()) {
      page = version2(header.getData_page_header_v2(), stored, size);
    } else {
      require(header.getType() == PageType.INDEX_PAGE, "a page is of no known kind");
    }
    return 0;
  }

  private ByteBuffer expand(CompressionCodec compression, ByteBuffer stored, int size) {
    // Numbers leave their page as they are decoded, but byte strings stay slices of it.
    if (leaf.holdsBytes()) {
      spentPages.add(lastPage);
      lastPage = freePages.isEmpty() ? new byte[0] : freePages.remove();
    }
    lastPage = Decompression.room(size, lastPage);
    return Decompression.expand(compression, stored, size, lastPage);
  }

  private static int entriesIn(PageHeader header) {
    if (header.isSetData_page_header()) {
      return header.getData_page_header().getNum_values();
    }
    return header.isSetData_page_header_v2() ? header.getData_page_header_v2().getNum_values() : 0;
  }

  private Page version1(DataPageHeader header, ByteBuffer bytes) {
    int count = header.getNum_values();
    bytes.order(ByteOrder.LITTLE_ENDIAN);
    RunDecoder repeats =
        levels(bytes, header.getRepetition_level_encoding(), leaf.repetition(), count);
    RunDecoder defines =
        levels(bytes, header.getDefinition_level_encoding(), leaf.definition(), count);
    return new Page(count, repeats, defines, header.getEncoding(), bytes);
  }

  private static RunDecoder levels(ByteBuffer bytes, Encoding encoding, int max, int count) {
    int width = RunDecoder.widthOf(max);
    if (max > 0 && encoding == Encoding.BIT_PACKED) {
      return RunDecoder.ofLegacyPacking(bytes, width, count);
    }
    require(max == 0 || encoding == Encoding.RLE, "levels are in no known encoding");
    int length = max == 0 ? 0 : bytes.getInt();
    RunDecoder levels = new RunDecoder(bytes.slice(bytes.position(), length), width);
    bytes.position(bytes.position() + length);
    return levels;
  }

  private Page version2(DataPageHeaderV2 header, ByteBuffer stored, int size) {
    int first = header.getRepetition_levels_byte_length();
    int second = header.getDefinition_levels_byte_length();
    ByteBuffer levels =
        Decompression.expand(
            CompressionCodec.UNCOMPRESSED, stored.slice(0, first + second), first + second);
    ByteBuffer bytes =
        expand(
            header.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED,
            stored.position(first + second),
            size - first - second);
    return new Page(
        header.getNum_values(),
        new RunDecoder(levels.slice(0, first), RunDecoder.widthOf(leaf.repetition())),
        new RunDecoder(levels.slice(first, second), RunDecoder.widthOf(leaf.definition())),
        header.getEncoding(),
        bytes);
  }

  /** What is left of a data page. */
  private final class Page {
    private final RunDecoder repetitions;
    private final RunDecoder definitions;
    private final Encoding encoding;
    private final ByteBuffer bytes;

    private @Nullable ValueDecoder decoder;
    private int left;

    Page(int count, RunDecoder repeats, RunDecoder defines, Encoding encoding, ByteBuffer bytes) {
      require(count >= 0 && count <= unreadInChunk, "a page has more values than its column");
      unreadInChunk -= count;
      this.left = count;
      this.repetitions = repeats;
      this.definitions = defines;
      this.encoding = encoding;
      this.bytes = bytes;
    }

    /** Starts on first use, since a page of nulls may lack even the encoding's header. */
    ValueDecoder decoder() throws IOException {
      if (decoder == null) {
        decoder = ValueDecoder.of(leaf, encoding, bytes, left, dictionary);
      }
      return decoder;
    }
  }
}
