package dev.tidelog.internal.ingest.source;

import dev.tidelog.ingest.InputFormat;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A CSV or JSON Lines file whose encoding and layout have been worked out. */
public final class TextSource {
  /** Far above real tables, and low enough that keys used as data cannot fill the memory. */
  public static final int MAX_COLUMNS = 10_000;

  private static final int SAMPLE_CHARS = 1 << 18;
  private static final Pattern JSON_START =
      Pattern.compile("\\s*+(?:(?://|```).*+\\s*+){0,20}(?:\\[\\s*+)?\\{\\s*+[\"}]");
  private static final Pattern JSON_NAME =
      Pattern.compile("\\.(jsonl?|ndjson)(\\.gz)?$", Pattern.CASE_INSENSITIVE);

  final InputFile file;

  private final Charset encoding;
  private final @Nullable CsvLayout layout;
  private final @Nullable CsvRules rules;

  /** Examines the file. The table's columns, if there is a table, help to find the header. */
  public TextSource(InputFile file, Charset encoding, List<String> columns) {
    InputSettings options = file.options;
    this.file = file;
    this.encoding = encoding;
    String sample = sample(file, encoding);
    if (sample.isBlank()) {
      throw file.refusal("the file is empty. Check the export that made it.");
    }
    boolean json =
        options.format == null
            ? JSON_NAME.matcher(file.name()).find() || JSON_START.matcher(sample).lookingAt()
            : options.format == InputFormat.JSONL;
    this.layout = json ? null : new CsvSniffer(file, columns).layoutOf(sample);
    this.rules = layout == null ? null : new CsvRules(file, layout);
  }

  public boolean isJson() {
    return layout == null;
  }

  /** The field delimiter; a comma for JSON. */
  public char delimiter() {
    return layout == null ? ',' : layout.delimiter();
  }

  /** Whether the file can be parsed as bytes, in blocks. */
  boolean hasBlocks() {
    return file.options.blockBytes > 0
        && encoding.equals(StandardCharsets.UTF_8)
        && delimiter() < 0x80
        && !file.options.noQuotes;
  }

  Cells parse(Block block) {
    return layout == null || rules == null
        ? new JsonBlockParser(block, file.options.skippedLines).parse()
        : new CsvBlockParser(block, layout, rules, file.options.keepSpaces).parse();
  }

  RecordCursor records(Reader text, List<String> keys) throws IOException {
    return layout == null ? new JsonCursor(file, text, keys) : new CsvCursor(file, text, layout);
  }

  /**
   * The text with the lines before a place made empty, so that a parser counts lines as the file
   * does.
   */
  Reader textFrom(Block.Place place) throws IOException {
    if (place.offset() == 0) {
      return reader(file, encoding);
    }
    InputStream rest = file.open();
    try {
      rest.skipNBytes(place.offset());
    } catch (IOException e) {
      rest.close();
      throw e;
    }
    return new InputStreamReader(
        new SequenceInputStream(lineFeeds(place.line() - 1), rest), encoding.newDecoder());
  }

  private static InputStream lineFeeds(long count) {
    return new InputStream() {
      private long left = count;

      @Override
      public int read() {
        return read(new byte[1], 0, 1) < 0 ? -1 : '\n';
      }

      @Override
      public int read(byte[] buffer, int offset, int length) {
        if (left == 0) {
          return -1;
        }
        int given = (int) Math.min(length, left);
        Arrays.fill(buffer, offset, offset + given, (byte) '\n');
        left -= given;
        return given;
      }
    };
  }

  private static String sample(InputFile file, Charset encoding) {
    CharBuffer sample = CharBuffer.allocate(SAMPLE_CHARS);
    try (Reader text = reader(file, encoding)) {
      int count = 0;
      while (count >= 0 && sample.hasRemaining()) {
        count = text.read(sample);
      }
      return sample.flip().toString();
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }

  /** The text without its byte-order mark. Bytes that the encoding lacks are an error. */
  private static Reader reader(InputFile file, Charset encoding) throws IOException {
    Reader text = new BufferedReader(new InputStreamReader(file.open(), encoding.newDecoder()));
    try {
      text.mark(1);
      if (text.read() != '\uFEFF') {
        text.reset();
      }
      return text;
    } catch (IOException e) {
      text.close();
      throw e;
    }
  }
}
