package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import dev.tidelog.internal.error.WorkerTasks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** The data pages of one column chunk, decompressed. A worker can have the next one ready. */
final class PageSource {
  /** Fewer stored bytes than these decompress faster than another thread wakes. */
  private static final int WORTH_A_THREAD = 32 << 10;

  /** The next page as it is stored, and its decompression, which a worker may have begun. */
  private record Ahead(ChunkInput.StoredPage stored, @Nullable FutureTask<ByteBuffer> expanding) {}

  private final ParquetNode leaf;
  private final CompressionCodec codec;
  private final ChunkInput input;

  private final Deque<byte[]> freeArrays = new ArrayDeque<>();
  private final List<byte[]> spentArrays = new ArrayList<>();
  private byte[] lastArray = {};

  private long unread;
  private @Nullable LeafValues dictionary;
  private @Nullable Executor workers;
  private long maxAheadBytes;
  private @Nullable Ahead ahead;

  PageSource(ParquetNode leaf, ColumnMetaData chunk, ChunkInput input) {
    this.leaf = leaf;
    this.codec = chunk.getCodec();
    this.input = input;
    this.unread = chunk.getNum_values();
  }

  /** Lets workers decompress each next page that comes to at most so many bytes. */
  void decompressAhead(Executor workers, long maxBytes) {
    this.workers = workers;
    this.maxAheadBytes = maxBytes;
  }

  boolean hasNext() {
    return unread > 0;
  }

  /** Forgets the arrays of the pages before the last, or keeps them to be used again. */
  void release(boolean reuses) {
    if (reuses) {
      freeArrays.addAll(spentArrays);
    }
    spentArrays.clear();
  }

  /** Drops the next data page if it has at most so many entries, and returns how many it had. */
  int dropWithin(long entries) throws IOException {
    Ahead next = peek();
    int held = entriesIn(next.stored().header());
    if (held <= 0 || held > entries || next.expanding() != null) {
      return 0;
    }
    ahead = null;
    unread -= held;
    return held;
  }

  @SuppressWarnings("ByteBufferBackingArray") // The whole array is kept, to be used again.
  DataPage next() throws IOException {
    Ahead next = peek();
    ahead = null;
    PageHeader header = next.stored().header();
    // Numbers leave their page as they are decoded, but byte strings stay slices of it.
    (leaf.holdsBytes() ? spentArrays : freeArrays).add(lastArray);
    FutureTask<ByteBuffer> expanding = next.expanding();
    ByteBuffer body = WorkerTasks.finish(expanding != null ? expanding : expansion(next.stored()));
    lastArray = body.array();
    DataPage page =
        header.getType() == PageType.DATA_PAGE
            ? version1(header.getData_page_header(), body)
            : version2(header.getData_page_header_v2(), next.stored().bytes(), body);
    require(page.left >= 0 && page.left <= unread, "a page has more values than its column");
    unread -= page.left;
    if (workers != null && hasNext() && isWorthAThread(header)) {
      startNext(workers);
    }
    return page;
  }

  private boolean isWorthAThread(PageHeader header) {
    return header.getCompressed_page_size() >= WORTH_A_THREAD
        && header.getUncompressed_page_size() <= maxAheadBytes;
  }

  private void startNext(Executor threads) throws IOException {
    ChunkInput.StoredPage stored = peek().stored();
    if (isWorthAThread(stored.header())) {
      FutureTask<ByteBuffer> expanding = expansion(stored);
      ahead = new Ahead(stored, expanding);
      threads.execute(expanding);
    }
  }

  /** Reads up to the next data page. Its stored bytes stay valid, as no other is read meanwhile. */
  private Ahead peek() throws IOException {
    while (ahead == null) {
      ChunkInput.StoredPage stored = input.nextPage(leaf.path());
      PageHeader header = stored.header();
      if (header.getType() == PageType.DICTIONARY_PAGE && header.isSetDictionary_page_header()) {
        dictionary = dictionaryIn(header, stored.bytes());
      } else if ((header.getType() == PageType.DATA_PAGE && header.isSetData_page_header())
          || (header.getType() == PageType.DATA_PAGE_V2 && header.isSetData_page_header_v2())) {
        ahead = new Ahead(stored, null);
      } else {
        require(header.getType() == PageType.INDEX_PAGE, "a page is of no known kind");
      }
    }
    return ahead;
  }

  private LeafValues dictionaryIn(PageHeader header, ByteBuffer stored) throws IOException {
    int size = header.getUncompressed_page_size();
    int count = header.getDictionary_page_header().getNum_values();
    require(count >= 0 && count <= size / Math.max(1, leaf.width()) + 8, "a dictionary is short");
    MalformedParquetException.requireRoom(12L * count, "a dictionary");
    ByteBuffer bytes = Decompression.expand(codec, stored, size);
    LeafValues values = new LeafValues(leaf, count);
    ValueDecoder.of(leaf, Encoding.PLAIN, bytes, count, null).read(values, 0, count);
    values.share();
    return values;
  }

  /** Returns work for any thread. The levels of a version 2 page come first, uncompressed. */
  private FutureTask<ByteBuffer> expansion(ChunkInput.StoredPage stored) {
    PageHeader header = stored.header();
    DataPageHeaderV2 split =
        header.getType() == PageType.DATA_PAGE_V2 ? header.getData_page_header_v2() : null;
    int levels = split == null ? 0 : levelBytes(split);
    CompressionCodec compression =
        split == null || split.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED;
    ByteBuffer bytes = stored.bytes().duplicate().position(levels);
    int size = header.getUncompressed_page_size() - levels;
    byte[] spare = freeArrays.isEmpty() ? new byte[0] : freeArrays.remove();
    return new FutureTask<>(
        () -> Decompression.expand(compression, bytes, size, Decompression.room(size, spare)));
  }

  private static int levelBytes(DataPageHeaderV2 header) {
    return header.getRepetition_levels_byte_length() + header.getDefinition_levels_byte_length();
  }

  private static int entriesIn(PageHeader header) {
    return header.getType() == PageType.DATA_PAGE
        ? header.getData_page_header().getNum_values()
        : header.getData_page_header_v2().getNum_values();
  }

  private DataPage version1(DataPageHeader header, ByteBuffer bytes) {
    int count = header.getNum_values();
    bytes.order(ByteOrder.LITTLE_ENDIAN);
    RunDecoder repeats =
        levels(bytes, header.getRepetition_level_encoding(), leaf.repetition(), count);
    RunDecoder defines =
        levels(bytes, header.getDefinition_level_encoding(), leaf.definition(), count);
    return new DataPage(leaf, count, repeats, defines, header.getEncoding(), bytes, dictionary);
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

  private DataPage version2(DataPageHeaderV2 header, ByteBuffer stored, ByteBuffer bytes) {
    int first = header.getRepetition_levels_byte_length();
    int both = levelBytes(header);
    ByteBuffer levels =
        Decompression.expand(CompressionCodec.UNCOMPRESSED, stored.slice(0, both), both);
    return new DataPage(
        leaf,
        header.getNum_values(),
        new RunDecoder(levels.slice(0, first), RunDecoder.widthOf(leaf.repetition())),
        new RunDecoder(levels.slice(first, both - first), RunDecoder.widthOf(leaf.definition())),
        header.getEncoding(),
        bytes,
        dictionary);
  }
}
