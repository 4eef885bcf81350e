package dev.tidelog.internal.ingest.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The records of one block, by column. A cell is a number that holds a kind and the value's place
 * in the block's bytes, so parsing makes no object for it. A cell of 0 is null.
 */
public final class Cells {
  /** A CSV field or a JSON string, as its UTF-8 bytes. */
  public static final int TEXT = 1;

  /** A JSON number. */
  public static final int NUMBER = 2;

  /** JSON's true or false. */
  public static final int BOOLEAN = 3;

  /** A JSON object, array or string with escapes. Only {@link #value} reads it. */
  public static final int PARSED = 4;

  /** Bounds the memory of a block with many columns and short lines. */
  private static final int MAX_CELLS = 1 << 20;

  private static final int FIELD_BITS = 28;

  final List<String> names = new ArrayList<>();
  private final List<long[]> columns = new ArrayList<>();
  private final List<Object> parsed = new ArrayList<>();
  private final Block block;

  /** For each row, how many lines of the block come before it. */
  private final int[] lines;

  private int rows;

  Cells(Block block) {
    this.block = block;
    this.lines = new int[block.lines()];
  }

  static long cell(int kind, int start, int end) {
    return ((long) kind << FIELD_BITS | start) << FIELD_BITS | end;
  }

  public static int kind(long cell) {
    return (int) (cell >>> (2 * FIELD_BITS));
  }

  public static int start(long cell) {
    return end(cell >>> FIELD_BITS);
  }

  public static int end(long cell) {
    return (int) cell & ((1 << FIELD_BITS) - 1);
  }

  long cellOf(Object value) {
    parsed.add(value);
    return cell(PARSED, parsed.size() - 1, 0);
  }

  /** Adds a column of nulls, and returns its cells. */
  long[] addColumn(String name) {
    if ((columns.size() + 1L) * lines.length > MAX_CELLS) {
      throw new UnusualText();
    }
    long[] column = new long[lines.length];
    names.add(name);
    columns.add(column);
    return column;
  }

  void endRow(int linesBefore) {
    lines[rows++] = linesBefore;
  }

  /** The names of the columns. In JSON they are the keys of this block, as they first appear. */
  public List<String> names() {
    return names;
  }

  public int rows() {
    return rows;
  }

  public byte[] bytes() {
    return block.bytes();
  }

  /** Returns the array itself, which may be longer than there are rows. */
  public long[] column(int position) {
    return columns.get(position);
  }

  /** The line of the file on which a row starts. */
  public long line(int row) {
    return block.place().line() + lines[row];
  }

  /** Returns a cell's value as a {@link RecordCursor} gives it. */
  public @Nullable Object value(long cell) {
    return switch (kind(cell)) {
      case TEXT -> text(cell);
      case NUMBER -> new JsonNumber(text(cell));
      case BOOLEAN -> Boolean.valueOf(bytes()[start(cell)] == 't');
      case PARSED -> parsed.get(start(cell));
      default -> null;
    };
  }

  /** Returns the values of a row. */
  public @Nullable Object[] values(int row) {
    return columns.stream().<@Nullable Object>map(column -> value(column[row])).toArray();
  }

  String text(long cell) {
    return new String(bytes(), start(cell), end(cell) - start(cell), UTF_8);
  }
}
