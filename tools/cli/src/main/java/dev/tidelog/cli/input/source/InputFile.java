package dev.tidelog.cli.input.source;

import dev.tidelog.cli.text.Refusal;
import dev.tidelog.error.TidelogException;
import dev.tidelog.storage.Stores;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file to load, which can be read more than once. A pipe is first saved to a temporary file. */
public final class InputFile implements AutoCloseable {
  private static final int BUFFER_BYTES = 1 << 16;

  private final String name;
  private final Path path;
  private final @Nullable Path temporary;
  private LongConsumer onRead = position -> {};

  private InputFile(String name, Path path, @Nullable Path temporary) {
    this.name = name;
    this.path = path;
    this.temporary = temporary;
  }

  /** Opens the file that a command-line argument names; {@code -} is standard input. */
  public static InputFile of(String argument, InputStream standardInput) {
    try {
      if (argument.equals("-")) {
        return saved("standard input", standardInput);
      }
      if (argument.contains("://") && !argument.startsWith("file:")) {
        throw Refusal.invalid(
            Stores.redact(argument)
                + " is not a local file. Download it, or pipe it in and pass - as the file.");
      }
      Path path =
          Path.of(argument.startsWith("file:/") ? Stores.locate(argument).getPath() : argument);
      if (Files.isDirectory(path)) {
        throw Refusal.invalid(
            argument + " is a folder. Name the files in it, as in " + path.resolve("*.csv") + ".");
      }
      if (Files.isRegularFile(path)) {
        return new InputFile(argument, path, null);
      }
      try (InputStream pipe = Files.newInputStream(path)) {
        return saved(argument, pipe);
      }
    } catch (IOException e) {
      throw unreadable(argument, e);
    }
  }

  private static InputFile saved(String name, InputStream pipe) throws IOException {
    Path temporary = Files.createTempFile("tidelog-input-", null);
    temporary.toFile().deleteOnExit();
    try (OutputStream out = Files.newOutputStream(temporary)) {
      pipe.transferTo(out);
    }
    return new InputFile(name, temporary, temporary);
  }

  public String name() {
    return name;
  }

  public Path path() {
    return path;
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

  byte[] head(int length) {
    try (InputStream in = open()) {
      return in.readNBytes(length);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  /** Whether this is a Parquet file. Archives and workbooks are refused here, by name. */
  public boolean isParquet(SourceOptions options) {
    if (options.format != null) {
      return options.format == InputFormat.PARQUET;
    }
    String magic = new String(head(5), StandardCharsets.ISO_8859_1);
    if (magic.startsWith("PK\3\4") || magic.startsWith("\320\317\21\340")) {
      throw refusal("it is a spreadsheet workbook or a zip archive. Save it as CSV, or unpack it.");
    }
    // A CSV header may start with the same four letters, but goes on with text.
    return magic.length() == 5
        && magic.startsWith("PAR1")
        && magic.charAt(4) >= 0x10
        && magic.charAt(4) < ' ';
  }

  /** A refusal of the whole file. */
  public TidelogException refusal(String reason) {
    return Refusal.invalid(name + ": " + reason);
  }

  /** A refusal of one line. */
  public TidelogException refusal(long line, String reason) {
    return Refusal.invalid(name + ", line " + line + ": " + reason);
  }

  TidelogException unreadable(IOException cause) {
    return unreadable(name, cause);
  }

  private static TidelogException unreadable(String name, IOException cause) {
    return Refusal.invalid("Cannot read " + name + ": " + Refusal.reason(cause) + ".", cause);
  }

  @Override
  public void close() {
    if (temporary != null) {
      // If this fails, the file still goes when the process ends.
      boolean unused = temporary.toFile().delete();
    }
  }
}
