package dev.tidelog.internal.parquet;

import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Turns one leaf's levels and values into pages, and holds them until the row group ends. */
final class LeafWriter {
  private static final int PAGE_ENTRIES = 20_000;
  private static final int PAGE_BYTES = 256 << 10;
  private static final int DICTIONARY_BYTES = 1 << 20;

  private final List<String> path;
  private final Type type;
  private final int maxDefinition;
  private final int maxRepetition;
  private final int width;
  private final PageEncoder encoder;
  private final MinMax ofFile;

  private final List<PageEncoder.Page> pages = new ArrayList<>();
  private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
  private MinMax ofChunk;
  private PageEncoder.@Nullable Page dictionaryPage;

  /** The last data page, which is compressed while the next one fills. */
  private PageEncoder.@Nullable Pending pending;

  private long chunkEntries;
  private long chunkNulls;
  private long chunkBytes;

  private RunEncoder definitions = new RunEncoder();
  private RunEncoder repetitions = new RunEncoder();
  private RunEncoder indexes = new RunEncoder();
  private ByteSink plain = new ByteSink();

  /** Holds a page while it is compressed, and then the next. */
  private ByteSink spare = new ByteSink();

  private int pageEntries;
  private int pageBooleans;

  /** Null once the values go out plain. */
  private @Nullable Dictionary dictionary;

  private boolean dictionaryPays;

  LeafWriter(List<String> path, Type type, int definition, int repetition, PageEncoder encoder) {
    this.path = path;
    this.type = type;
    this.maxDefinition = definition;
    this.maxRepetition = repetition;
    this.width = type == Type.INT64 || type == Type.DOUBLE ? Long.BYTES : Integer.BYTES;
    this.encoder = encoder;
    this.ofFile = new MinMax(type);
    this.ofChunk = new MinMax(type);
    this.dictionaryPays = type != Type.BOOLEAN && type != Type.FIXED_LEN_BYTE_ARRAY;
    this.dictionary = dictionaryPays ? new Dictionary() : null;
  }

  /** Returns the bounds of all finished row groups. */
  MinMax extremes() {
    return ofFile;
  }

  long bufferedBytes() {
    return chunkBytes
        + (pending == null ? 0 : pending.heldBytes())
        + plain.size()
        + definitions.heapBytes()
        + repetitions.heapBytes()
        + indexes.heapBytes()
        + (dictionary == null ? 0 : dictionary.heapBytes());
  }

  /** Adds entries without a value. {@link FieldWriter} explains the two repetition levels. */
  void addNulls(int definition, int count, int first, int rest) {
    chunkNulls += count;
    for (int step; count > 0; count -= step) {
      step = room(count, first, rest);
      addLevels(definition, step, first, rest);
    }
  }

  /** Adds a stretch of values, none of them null. */
  void addValues(Vector vector, int from, int to, int first, int rest) {
    for (int end; from < to; from = end) {
      end = from + room(to - from, first, rest);
      if (vector instanceof NumberVector numbers) {
        addNumbers(numbers.bits(), from, end);
      } else if (dictionary != null) {
        end = addIndexes(dictionary, (BytesVector) vector, from, end, rest == 0);
      } else {
        end = addPlain((BytesVector) vector, from, end, rest == 0);
      }
      addLevels(maxDefinition, end - from, first, rest);
    }
  }

  /** Returns how many of some entries go into the current page. A page ends only between rows. */
  private int room(int count, int first, int rest) {
    if (first == 0 && (pageEntries >= PAGE_ENTRIES || hasFullBuffer())) {
      endPage();
    }
    return rest == 0 ? Math.min(count, PAGE_ENTRIES - pageEntries) : count;
  }

  private void addLevels(int definition, int count, int first, int rest) {
    definitions.add(definition, count);
    if (maxRepetition > 0) {
      repetitions.add(first);
      if (count > 1) {
        repetitions.add(rest, count - 1);
      }
    }
    pageEntries += count;
  }

  private void addNumbers(long[] values, int from, int to) {
    if (dictionary != null) {
      addIndexes(dictionary, values, from, to);
      return;
    }
    ofChunk.addAll(values, from, to);
    if (type == Type.BOOLEAN) {
      addBooleans(values, from, to);
    } else {
      plain.writeNumbers(values, from, to, width);
    }
  }

  private void addIndexes(Dictionary known, long[] values, int from, int to) {
    int before = known.size();
    if (Arrays.equals(values, from, to - 1, values, from + 1, to)) {
      indexes.add(known.indexOf(values[from], width), to - from);
    } else {
      known.lookUp(values, from, to, width, indexes.room(to - from), indexes.size());
      indexes.added(to - from);
    }
    ofChunk.addAll(known.numbers(), before, known.size());
  }

  private void addBooleans(long[] values, int from, int to) {
    for (int count; from < to; from += count) {
      int used = pageBooleans % Byte.SIZE;
      count = Math.min(to - from, Byte.SIZE - used);
      long bits = 0;
      for (int i = 0; i < count; i++) {
        bits |= values[from + i] << (used + i);
      }
      if (used == 0) {
        plain.write((int) bits);
      } else {
        plain.array()[plain.size() - 1] |= (byte) bits;
      }
      pageBooleans += count;
    }
  }

  /** Returns the end of what it added, which is early if it may stop at a full dictionary. */
  private int addIndexes(Dictionary known, BytesVector values, int from, int to, boolean mayStop) {
    for (int at = from; at < to; ) {
      int before = known.size();
      int index = known.indexOf(values, at);
      indexes.add(index);
      if (index == before) {
        ofChunk.add(values.array(at), values.start(at), values.length(at));
      }
      at++;
      if (mayStop && dictionaryIsFull()) {
        return at;
      }
      // While all indexes are equal, they are only counted and need no room.
      if (!indexes.isUniform() && values.shared(at - 1) != null) {
        int end = known.recall(values, at, to, indexes.room(to - at), indexes.size());
        indexes.added(end - at);
        at = end;
      }
    }
    return to;
  }

  /** Returns the end of what it added, which is early if it may stop at a full page. */
  private int addPlain(BytesVector values, int from, int to, boolean mayStop) {
    int limit = mayStop ? PAGE_BYTES : Integer.MAX_VALUE;
    int at = from;
    do {
      byte[] array = values.array(at);
      int start = values.start(at);
      int length = values.length(at);
      if (type == Type.BYTE_ARRAY) {
        plain.writeWithLength(array, start, length);
      } else {
        plain.write(array, start, length);
      }
      ofChunk.add(array, start, length);
    } while (++at < to && plain.size() < limit);
    return at;
  }

  private boolean hasFullBuffer() {
    return plain.size() >= PAGE_BYTES || dictionaryIsFull();
  }

  private boolean dictionaryIsFull() {
    return dictionary != null
        && (dictionary.plain().size() >= DICTIONARY_BYTES || dictionary.isCongested());
  }

  private void endPage() {
    if (dictionary != null && indexes.size() > 0 && !encodings.contains(Encoding.RLE_DICTIONARY)) {
      judge(dictionary);
    }
    collectPending();
    ByteSink body = spare;
    body.resize(0);
    body.reserve(
        plain.size()
            + (repetitions.heapBytes() + definitions.heapBytes()) / 8
            + indexes.heapBytes() / 2
            + 64);
    levels(repetitions, maxRepetition, body);
    levels(definitions, maxDefinition, body);
    Encoding encoding = Encoding.PLAIN;
    if (dictionary != null && indexes.size() > 0) {
      encoding = Encoding.RLE_DICTIONARY;
      int bits = Math.max(1, RunDecoder.widthOf(dictionary.size() - 1));
      body.write(bits);
      indexes.encode(bits, body);
    } else {
      body.write(plain.array(), 0, plain.size());
    }
    PageHeader header = new PageHeader().setType(PageType.DATA_PAGE);
    header.setData_page_header(
        new DataPageHeader(pageEntries, encoding, Encoding.RLE, Encoding.RLE));
    pending = encoder.submit(header, body);
    encodings.add(encoding);
    chunkEntries += pageEntries;
    pageEntries = 0;
    pageBooleans = 0;
    plain.resize(0);
    indexes.clear();
    if (dictionaryIsFull()) {
      endDictionary();
    }
  }

  /** Gives the dictionary up if most values of its first page differ. */
  private void judge(Dictionary tried) {
    if (tried.size() > indexes.size() * 0.8) {
      for (int i = 0; i < indexes.size(); i++) {
        tried.writePlain(indexes.get(i), plain);
      }
      // A few values say little about the row groups to come.
      dictionaryPays = indexes.size() < 1000;
      dictionary = null;
    }
  }

  private void endDictionary() {
    if (dictionary != null && encodings.contains(Encoding.RLE_DICTIONARY)) {
      PageHeader header = new PageHeader().setType(PageType.DICTIONARY_PAGE);
      header.setDictionary_page_header(new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN));
      dictionaryPage = collect(encoder.submit(header, dictionary.plain()));
      encodings.add(Encoding.PLAIN);
    }
    dictionary = null;
  }

  private void collectPending() {
    if (pending != null) {
      pages.add(collect(pending));
      pending = null;
    }
  }

  private PageEncoder.Page collect(PageEncoder.Pending submitted) {
    PageEncoder.Page page = submitted.get();
    chunkBytes += page.bytes().remaining();
    return page;
  }

  private static void levels(RunEncoder levels, int max, ByteSink body) {
    if (max > 0) {
      int start = body.size();
      body.writeNumber(0, Integer.BYTES);
      levels.encode(RunDecoder.widthOf(max), body);
      body.setInt(start, body.size() - start - Integer.BYTES);
    }
    levels.clear();
  }

  /** Ends the row group's last page. */
  void endLastPage() {
    if (pageEntries > 0) {
      endPage();
    }
  }

  /** Then writes the row group's pages, which start at {@code position} in the file. */
  ColumnChunk writeChunk(OutputStream out, long position) throws IOException {
    collectPending();
    endDictionary();
    encodings.add(Encoding.RLE);
    ColumnMetaData chunk = new ColumnMetaData().setData_page_offset(position);
    if (dictionaryPage != null) {
      pages.add(0, dictionaryPage);
      chunk.setDictionary_page_offset(position);
      chunk.setData_page_offset(position + dictionaryPage.bytes().remaining());
    }
    long expanded = 0;
    for (PageEncoder.Page page : pages) {
      out.write(page.bytes().array());
      expanded += page.expandedSize();
    }
    chunk
        .setType(type)
        .setEncodings(List.copyOf(encodings))
        .setPath_in_schema(path)
        .setCodec(encoder.codec().inFooter())
        .setNum_values(chunkEntries)
        .setTotal_uncompressed_size(expanded)
        .setTotal_compressed_size(chunkBytes)
        .setStatistics(ofChunk.toFooter(chunkNulls));
    startChunk();
    return new ColumnChunk(0).setMeta_data(chunk);
  }

  /** Lets go of every buffer, so that a flush really frees the memory. */
  private void startChunk() {
    ofFile.addAll(ofChunk);
    ofChunk = new MinMax(type);
    pages.clear();
    encodings.clear();
    dictionaryPage = null;
    chunkEntries = 0;
    chunkNulls = 0;
    chunkBytes = 0;
    definitions = new RunEncoder();
    repetitions = new RunEncoder();
    indexes = new RunEncoder();
    plain = new ByteSink();
    spare = new ByteSink();
    dictionary = dictionaryPays ? new Dictionary() : null;
  }
}
