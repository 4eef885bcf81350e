package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Reads one column chunk page by page, and gives the levels and values of so many rows. */
final class LeafReader {
  private static final int LOOKAHEAD = 4096;
  private static final int LARGE_VALUE_BYTES = 2048;

  private final ParquetNode leaf;
  private final CompressionCodec codec;
  private final ChunkInput input;
  private final Conversion conversion;

  /** Whether values leave their page as they are read, so that one buffer serves all pages. */
  private final boolean eager;

  private byte[] spare = {};
  private boolean skipping;
  private int batchRows;
  private long unreadInChunk;
  private @Nullable Values dictionary;
  private @Nullable Page page;

  /** The levels of the current batch's entries. An entry is a value, a null or an empty list. */
  int[] definitions = {};

  int[] repetitions = {};
  int entries;

  /** The values of the batch, with no room for nulls. Each batch has its own. */
  Values values;

  int valueCount;

  LeafReader(
      ParquetNode leaf,
      ColumnMetaData chunk,
      ChunkInput input,
      Conversion conversion,
      Batches.Demand demand) {
    this.leaf = leaf;
    this.codec = chunk.getCodec();
    this.input = input;
    this.conversion = conversion;
    this.eager =
        !leaf.holdsBytes() || (demand == Batches.Demand.EVERY_VALUE && conversion.canDecodeNow());
    this.unreadInChunk = chunk.getNum_values();
    this.values = new Values(leaf, 0);
  }

  /** Returns at most {@code rows}, and fewer if the values that come next are unusually large. */
  int affordable(int rows) throws IOException {
    Page next = leaf.holdsBytes() ? currentPage() : null;
    return next != null && next.bytesPerEntry > LARGE_VALUE_BYTES
        ? Math.min(rows, next.left)
        : rows;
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

  /** Moves on to the next batch of whole rows. */
  void advance(int rows) throws IOException {
    batchRows = rows;
    entries = 0;
    valueCount = 0;
    values = new Values(leaf, 0);
    if (leaf.repetition() > 0) {
      advanceRepeated(rows);
      return;
    }
    while (entries < rows) {
      Page current = currentPage();
      if (current == null) {
        throw tooFewRows();
      }
      take(current, Math.min(rows - entries, current.left), rows);
    }
  }

  /** Passes over rows. Pages of a flat column that lie wholly among them are not expanded. */
  void skip(long rows) throws IOException {
    skipping = true;
    while (rows > 0) {
      if (leaf.repetition() == 0 && (page == null || page.left == 0)) {
        page = null;
        rows -= readPage(rows);
      } else {
        int step = (int) Math.min(rows, LOOKAHEAD);
        step = leaf.repetition() == 0 ? Math.min(step, requireNonNull(page).left) : step;
        advance(step);
        rows -= step;
      }
    }
    skipping = false;
  }

  /** A row ends only where the next one starts, which may be in a later page. */
  private void advanceRepeated(int rows) throws IOException {
    int started = 0;
    for (Page current = currentPage(); current != null; current = currentPage()) {
      current.lookAhead();
      int[] ahead = current.ahead;
      int stop = current.aheadStart;
      require(started > 0 || ahead[stop] == 0, "a row starts in the middle of a list");
      while (stop < current.aheadEnd && (ahead[stop] != 0 || started < rows)) {
        started += ahead[stop++] == 0 ? 1 : 0;
      }
      int count = stop - current.aheadStart;
      repetitions = withRoom(repetitions, entries + count);
      System.arraycopy(ahead, current.aheadStart, repetitions, entries, count);
      current.aheadStart = stop;
      take(current, count, rows);
      if (stop < current.aheadEnd) {
        break;
      }
    }
    if (started < rows) {
      throw tooFewRows();
    }
  }

  private MalformedParquetException tooFewRows() {
    return new MalformedParquetException(leaf.path() + " has fewer rows than its row group");
  }

  private void take(Page current, int count, int rows) throws IOException {
    int present = count;
    if (leaf.definition() > 0) {
      definitions = withRoom(definitions, entries + count);
      present = current.definitions.read(definitions, entries, count, leaf.definition());
    }
    if (present > 0) {
      values.reserve(Math.max(rows, valueCount + present));
      current.decoder().read(values, valueCount, present);
      if (eager && !skipping) {
        conversion.decodeNow(values, valueCount, valueCount + present);
      }
    }
    valueCount += present;
    entries += count;
    current.left -= count;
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
      dictionary = new Values(leaf, count);
      ValueDecoder.of(leaf, Encoding.PLAIN, bytes, count, null).read(dictionary, 0, count);
      conversion.decodeNow(dictionary, 0, count);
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
    byte[] room = Decompression.room(size, spare);
    spare = eager ? room : spare;
    return Decompression.expand(compression, stored, size, room);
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
    private final int bytesPerEntry;
    private @Nullable ValueDecoder decoder;
    private int left;
    private int[] ahead = {};
    private int aheadStart;
    private int aheadEnd;

    Page(int count, RunDecoder repeats, RunDecoder defines, Encoding encoding, ByteBuffer bytes) {
      require(count >= 0 && count <= unreadInChunk, "a page has more values than its column");
      unreadInChunk -= count;
      this.left = count;
      this.repetitions = repeats;
      this.definitions = defines;
      this.encoding = encoding;
      this.bytes = bytes;
      this.bytesPerEntry = bytes.remaining() / Math.max(1, count);
    }

    /** Starts on first use, since a page of nulls may lack even the encoding's header. */
    ValueDecoder decoder() throws IOException {
      if (decoder == null) {
        decoder = ValueDecoder.of(leaf, encoding, bytes, left, dictionary);
      }
      return decoder;
    }

    void lookAhead() {
      if (aheadStart == aheadEnd) {
        aheadStart = 0;
        aheadEnd = Math.min(left, LOOKAHEAD);
        ahead = withRoom(ahead, aheadEnd);
        repetitions.read(ahead, 0, aheadEnd, -1);
      }
    }
  }
}
