package dev.tidelog.internal.parquet;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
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

  void addNulls(int repetition, int definition, int count) {
    while (count > 0) {
      endPageIfFull(repetition);
      int step = repetition == 0 ? Math.min(count, PAGE_ENTRIES - pageEntries) : count;
      definitions.add(definition, step);
      if (maxRepetition > 0) {
        repetitions.add(repetition, step);
      }
      pageEntries += step;
      chunkNulls += step;
      count -= step;
    }
  }

  void add(int repetition, long bits) {
    startValue(repetition);
    if (dictionary != null) {
      int known = dictionary.size();
      int index = dictionary.indexOf(bits, width);
      indexes.add(index);
      if (index < known) {
        return;
      }
    } else if (type == Type.BOOLEAN) {
      addBoolean(bits);
    } else {
      plain.writeNumber(bits, width);
    }
    ofChunk.add(bits);
  }

  /** Does what {@link #add(int, long)} does for the values of a column that never repeats. */
  void addRows(long[] values) {
    for (int from = 0, to; from < values.length; from = to) {
      endPageIfFull(0);
      to = Math.min(values.length, from + PAGE_ENTRIES - pageEntries);
      definitions.add(maxDefinition, to - from);
      pageEntries += to - from;
      ofChunk.addAll(values, from, to);
      if (dictionary != null) {
        for (int i = from; i < to; i++) {
          indexes.add(dictionary.indexOf(values[i], width));
        }
      } else if (type == Type.BOOLEAN) {
        for (int i = from; i < to; i++) {
          addBoolean(values[i]);
        }
      } else {
        plain.writeNumbers(values, from, to, width);
      }
    }
  }

  private void addBoolean(long bit) {
    if (pageBooleans % 8 == 0) {
      plain.write(0);
    }
    plain.array()[plain.size() - 1] |= (byte) (bit << (pageBooleans++ % 8));
  }

  /** Adds a byte string, which must not change afterwards. */
  void add(int repetition, byte[] value) {
    startValue(repetition);
    if (dictionary != null) {
      int known = dictionary.size();
      int index = dictionary.indexOf(value);
      indexes.add(index);
      if (index < known) {
        return;
      }
    } else {
      if (type == Type.BYTE_ARRAY) {
        plain.writeNumber(value.length, Integer.BYTES);
      }
      plain.write(value, 0, value.length);
    }
    ofChunk.add(value);
  }

  private void startValue(int repetition) {
    endPageIfFull(repetition);
    definitions.add(maxDefinition);
    if (maxRepetition > 0) {
      repetitions.add(repetition);
    }
    pageEntries++;
  }

  private void endPageIfFull(int repetition) {
    if (repetition == 0
        && (pageEntries >= PAGE_ENTRIES || plain.size() >= PAGE_BYTES || dictionaryIsFull())) {
      endPage();
    }
  }

  private boolean dictionaryIsFull() {
    return dictionary != null
        && (dictionary.plain().size() >= DICTIONARY_BYTES || dictionary.isCongested());
  }

  private void endPage() {
    if (dictionary != null && indexes.size() > 0 && !encodings.contains(Encoding.RLE_DICTIONARY)) {
      judge(dictionary);
    }
    ByteSink body = new ByteSink();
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
    collectPending();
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
    dictionary = dictionaryPays ? new Dictionary() : null;
  }
}
