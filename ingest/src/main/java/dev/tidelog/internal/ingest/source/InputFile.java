package dev.tidelog.internal.ingest.source;

import static dev.tidelog.ingest.Suggestion.Setting.ENCODING;

import dev.tidelog.ingest.InputException;
import dev.tidelog.ingest.InputFormat;
import dev.tidelog.ingest.Suggestion;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A local file that can be read more than once, and the maker of every message about it. */
public final class InputFile {
  private static final int BUFFER_BYTES = 1 << 16;

  private final String name;
  private final Path path;
  private final Map<String, @Nullable String> partition;
  public final InputSettings options;
  private LongConsumer onRead = position -> {};
  private Executor warnings = Runnable::run;

  public InputFile(String name, Path path, InputSettings options) {
    this(name, path, options, Map.of());
  }

  InputFile(
      String name, Path path, InputSettings options, Map<String, @Nullable String> partition) {
    this.partition = partition;
    this.name = name;
    this.path = path;
    this.options = options;
  }

  public String name() {
    return name;
  }

  public Path path() {
    return path;
  }

  /** The values of the partition folders between the file and the folder that was added. */
  public Map<String, @Nullable String> partition() {
    return partition;
  }

  /** The size on disk. */
  public long size() {
    return path.toFile().length();
  }

  /** Reports from now on how far into the file on disk each pass has come. */
  public void reportPositionTo(LongConsumer listener) {
    onRead = listener;
  }

  /** The content from its start, unpacked if it is gzip. */
  InputStream open() throws IOException {
    InputStream raw =
        new FilterInputStream(Files.newInputStream(path)) {
          private long position;

          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = in.read(buffer, offset, length);
            position += Math.max(count, 0);
            onRead.accept(position);
            return count;
          }
        };
    InputStream buffered = new BufferedInputStream(raw, BUFFER_BYTES);
    try {
      buffered.mark(2);
      boolean gzip = buffered.read() == 0x1f && buffered.read() == 0x8b;
      buffered.reset();
      return gzip ? new GZIPInputStream(buffered, BUFFER_BYTES) : buffered;
    } catch (IOException e) {
      buffered.close();
      throw e;
    }
  }

  /** The first bytes, each as one character. */
  String head(int length) {
    try (InputStream in = open()) {
      return new String(in.readNBytes(length), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Whether this is a Parquet file. Archives and workbooks are refused here, by name. */
  public boolean isParquet() {
    if (options.format != null) {
      return options.format == InputFormat.PARQUET;
    }
    String magic = head(5);
    if (magic.startsWith("PK\3\4") || magic.startsWith("\320\317\21\340")) {
      throw refusal("it is a spreadsheet workbook or a zip archive. Save it as CSV, or unpack it.");
    }
    // A CSV header may start with the same four letters, but goes on with text.
    return magic.length() == 5
        && magic.startsWith("PAR1")
        && magic.charAt(4) >= 0x10
        && magic.charAt(4) < ' ';
  }

  public void warn(String message, Suggestion... suggestions) {
    warnings.execute(() -> options.listener.warning(name + ": " + message, List.of(suggestions)));
  }

  /** Runs a step whose warnings are kept back, since it may have to be made again. */
  <T> T holdingWarningsIn(List<Runnable> held, Supplier<T> step) {
    warnings = held::add;
    try {
      return step.get();
    } finally {
      warnings = Runnable::run;
    }
  }

  /** A refusal of the whole file. */
  public InputException refusal(String reason, Suggestion... suggestions) {
    return new InputException(name + ": " + reason, List.of(suggestions), null);
  }

  /** A refusal of one line. */
  public InputException refusal(long line, String reason, Suggestion... suggestions) {
    return new InputException(name + ", line " + line + ": " + reason, List.of(suggestions), null);
  }

  InputException unreadable(IOException cause) {
    return unreadable(name, cause);
  }

  /** Says the cause in words, since the JDK's own message is often just the file's name. */
  public static InputException unreadable(String name, IOException cause) {
    boolean undecodable = cause instanceof CharacterCodingException;
    String reason =
        undecodable
            ? "it has bytes that its encoding lacks; name the right one"
            : cause instanceof NoSuchFileException
                ? "there is no such file or folder"
                : cause instanceof AccessDeniedException
                    ? "permission is denied"
                    : Objects.requireNonNullElse(cause.getMessage(), cause.toString());
    return new InputException(
        "Cannot read " + name + ": " + reason + ".",
        undecodable ? List.of(ENCODING.suggest()) : List.of(),
        cause);
  }
}
