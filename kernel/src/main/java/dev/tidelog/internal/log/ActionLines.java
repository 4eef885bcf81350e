package dev.tidelog.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.ActionParser;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A log file of JSON lines: a commit, a compaction or a JSON checkpoint. It is cut into blocks that
 * parse on their own, so that a file of any size streams, in parallel and in either direction.
 */
final class ActionLines {
  /** Small enough for the garbage collector to treat a block as an ordinary object. */
  private static final int LOCAL_BLOCK = 256 << 10;

  /** Large enough that a request is mostly transfer. */
  private static final int REMOTE_BLOCK = 4 << 20;

  private static final int OVERLAP = 4 << 10;

  /** A shorter file is read whole by a first request, of which many can be in flight at once. */
  static final int SMALL_FILE = LOCAL_BLOCK + OVERLAP;

  private static final int MAX_LINE = 1 << 30;
  private static final byte[] ADD = "{\"add\":".getBytes(UTF_8);
  private static final byte[] REMOVE = "{\"remove\":".getBytes(UTF_8);

  /** Turns whole lines into the actions that a reader wants. */
  @FunctionalInterface
  interface Decoder {
    Decoder ALL = (bytes, from, to) -> ActionParser.parse(bytes, from, to - from, null);

    /** May leave out adds and removes, and does so without parsing them. */
    Decoder TABLE_ACTIONS = ActionLines::withoutFileLines;

    static Decoder files(FileProjection projection) {
      return (bytes, from, to) -> ActionParser.parse(bytes, from, to - from, projection);
    }

    List<Action> decode(byte[] bytes, int from, int to) throws IOException;
  }

  private final TableRoot root;
  private final String path;
  private final byte[] start;
  private final long size;
  private final int blockSize;

  private ActionLines(TableRoot root, String path, byte[] start, long size) {
    this.root = root;
    this.path = path;
    this.start = start;
    this.size = size;
    this.blockSize = blockSize(root);
  }

  static Optional<ActionLines> open(TableRoot root, String path) {
    int blockSize = blockSize(root);
    return root.readStart(path, blockSize + OVERLAP)
        .flatMap(
            start ->
                start.length < blockSize + OVERLAP
                    ? Optional.of(new ActionLines(root, path, start, start.length))
                    : root.stat(path)
                        .map(entry -> new ActionLines(root, path, start, entry.size())));
  }

  /** Returns a file's lines, if a read of {@link #SMALL_FILE} bytes has reached its end. */
  static Optional<ActionLines> ifWhole(TableRoot root, String path, byte[] start) {
    return start.length < SMALL_FILE
        ? Optional.of(new ActionLines(root, path, start, start.length))
        : Optional.empty();
  }

  private static int blockSize(TableRoot root) {
    return root.isLocal() ? LOCAL_BLOCK : REMOTE_BLOCK;
  }

  /** Returns the bytes that were read on opening. */
  byte[] start() {
    return start;
  }

  long size() {
    return size;
  }

  int blocks() {
    return size == start.length ? 1 : Math.toIntExact((size + blockSize - 1) / blockSize);
  }

  /** Decodes the lines that begin inside a block. */
  List<Action> block(int index, Decoder decoder) {
    try {
      if (size == start.length) {
        requireText();
        return decoder.decode(start, 0, start.length);
      }
      // One byte before the block shows whether a line begins at its very start.
      long offset = index == 0 ? 0 : (long) index * blockSize - 1;
      int lastOwned = index == 0 ? blockSize - 1 : blockSize;
      byte[] bytes = index == 0 ? start : read(offset, blockSize + OVERLAP);
      int from = index == 0 ? 0 : lineEnd(bytes, 0, bytes.length) + 1;
      if (from > lastOwned || from >= bytes.length) {
        return List.of();
      }
      int end = lineEnd(bytes, Math.min(lastOwned, bytes.length), bytes.length);
      while (end == bytes.length && offset + end < size) {
        bytes = extended(bytes, offset);
        end = lineEnd(bytes, end, bytes.length);
      }
      return decoder.decode(bytes, from, end);
    } catch (IOException e) {
      throw LogErrors.corrupt(root, path, "is torn or is not valid JSON (" + Json.reason(e) + ")");
    } catch (OutOfMemoryError e) {
      throw new TidelogException(
          ErrorCode.STORAGE_FAILURE,
          "Reading the log file "
              + root.describe(path)
              + " needs more memory than the JVM has. Raise -Xmx.",
          e);
    }
  }

  /** Returns all of the file's actions that the decoder keeps, in order. */
  Stream<Action> stream(Decoder decoder) {
    return IntStream.range(0, blocks()).boxed().flatMap(index -> block(index, decoder).stream());
  }

  private void requireText() {
    for (byte b : start) {
      if (b == '{' || b == 0) {
        return;
      }
    }
    throw LogErrors.corrupt(root, path, size == 0 ? "is empty" : "holds no action");
  }

  private byte[] extended(byte[] bytes, long offset) throws IOException {
    if (bytes.length >= MAX_LINE) {
      throw new IOException("a line is longer than the limit of 1 GB");
    }
    int more = (int) Math.min(Math.min(bytes.length, 64 << 20), size - offset - bytes.length);
    byte[] next = read(offset + bytes.length, more);
    if (next.length < more) {
      throw new IOException("it grew shorter while it was read");
    }
    byte[] longer = Arrays.copyOf(bytes, bytes.length + more);
    System.arraycopy(next, 0, longer, bytes.length, more);
    return longer;
  }

  private byte[] read(long offset, int length) {
    return root.reading(path, (store, file) -> store.read(file, offset, length))
        .orElseThrow(() -> LogErrors.corrupt(root, path, "vanished while it was read"));
  }

  /** Returns the position of the next line feed, or {@code to}. */
  static int lineEnd(byte[] bytes, int from, int to) {
    ByteBuffer words = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int at = from;
    // Eight bytes at a time: a line feed becomes a zero byte, which the subtraction then marks.
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long word = words.getLong(at) ^ 0x0A0A0A0A0A0A0A0AL;
      if (((word - 0x0101010101010101L) & ~word & 0x8080808080808080L) != 0) {
        break;
      }
    }
    while (at < to && bytes[at] != '\n') {
      at++;
    }
    return at;
  }

  private static List<Action> withoutFileLines(byte[] bytes, int from, int to) throws IOException {
    ByteArrayOutputStream rest = new ByteArrayOutputStream();
    for (int line = from; line < to; ) {
      int end = lineEnd(bytes, line, to);
      // The file's last line is always parsed, since that is where a torn write shows.
      boolean fileLine =
          end + 1 < to
              && (startsWith(bytes, line, end, ADD) || startsWith(bytes, line, end, REMOVE));
      if (!fileLine || bytes[end - 1] != '}' || bytes[end - 2] != '}') {
        rest.write(bytes, line, Math.min(end + 1, to) - line);
      }
      line = end + 1;
    }
    return ActionParser.parse(rest.toByteArray(), 0, rest.size(), null);
  }

  private static boolean startsWith(byte[] bytes, int from, int to, byte[] prefix) {
    return to - from > prefix.length
        && Arrays.equals(bytes, from, from + prefix.length, prefix, 0, prefix.length);
  }
}
