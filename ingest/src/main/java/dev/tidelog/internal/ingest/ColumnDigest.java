package dev.tidelog.internal.ingest;

import dev.tidelog.ingest.DecimalMark;
import dev.tidelog.internal.ingest.source.Cells;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import dev.tidelog.internal.ingest.spelling.UsualNumber;
import dev.tidelog.internal.ingest.spelling.UsualText;
import dev.tidelog.internal.ingest.spelling.UsualTime;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the survey must see of one column in a block. Values of one shape, such as all numbers with
 * three digits before the point and two after it, teach a {@link ColumnProfile} the same. So the
 * profile is shown the first of each shape and every unusual value, in the file's order, and the
 * others are only counted.
 */
final class ColumnDigest {
  private final Cells cells;
  private final long[] column;
  private final boolean json;
  private final InputSettings options;
  private final UsualNumber number;
  private final UsualTime time;
  private final UsualText text;

  /** The kind of the first usual value. Values of another kind are all shown. */
  private TypeGuess.@Nullable Kind kind;

  /**
   * For each count of whole digits, a bit for each scale that was seen. Other kinds use the first.
   */
  private final int[] shapes = new int[UsualNumber.MAX_DIGITS + 1];

  private boolean isBeyondDouble;
  private boolean isAllText = true;

  /** The rows to show, and before each and after the last, how many values are only counted. */
  private int[] rows = new int[16];

  private int[] counted = new int[16];
  private int size;
  private int next;

  /**
   * Reads the column, unless it is known to be ignored. This runs on any thread, since it touches
   * no profile.
   */
  ColumnDigest(Cells cells, int position, boolean json, InputSettings options, boolean isIgnored) {
    this.cells = cells;
    this.column = cells.column(position);
    this.json = json;
    this.options = options;
    this.number = new UsualNumber(cells.bytes());
    this.time = new UsualTime(cells.bytes());
    this.text = new UsualText(cells.bytes(), options);
    boolean hasShapes = UsualText.keepsItsMeaning(options);
    for (int row = 0; row < cells.rows() && !isIgnored; row++) {
      if (column[row] != 0) {
        add(row, hasShapes);
      }
    }
    rows[size] = cells.rows();
  }

  private void add(int row, boolean hasShapes) {
    long cell = column[row];
    boolean isText = Cells.kind(cell) == Cells.TEXT;
    isAllText &= isText;
    if (isText && text.meansNull(Cells.start(cell), Cells.end(cell))) {
      return;
    }
    if (hasShapes && repeatsShape(cell)) {
      counted[size]++;
      return;
    }
    rows[size++] = row;
    if (size == rows.length) {
      rows = Arrays.copyOf(rows, Math.min(16 * size, cells.rows() + 1));
      counted = Arrays.copyOf(counted, rows.length);
    }
  }

  private boolean repeatsShape(long cell) {
    int form = Cells.kind(cell);
    int start = Cells.start(cell);
    int end = Cells.end(cell);
    if (form == Cells.TEXT && time.read(start, end)) {
      return repeats(TypeGuess.Kind.DATE, 0, time.hasTime() ? 1 : 0);
    } else if ((!json || form == Cells.NUMBER) && number.read(start, end)) {
      // Under a decimal comma, a number with a point is text, and the order of texts matters.
      return (number.scale() == 0 || options.decimalMark != DecimalMark.COMMA)
          && repeats(TypeGuess.Kind.NUMBER, number.whole(), number.scale())
          && !isFirstBeyondDouble();
    }
    return (json ? form == Cells.BOOLEAN : text.isTruth(start, end))
        && repeats(TypeGuess.Kind.BOOLEAN, 0, 0);
  }

  private boolean repeats(TypeGuess.Kind found, int index, int bit) {
    if (kind == null) {
      kind = found;
    } else if (kind != found) {
      return false;
    }
    int before = shapes[index];
    shapes[index] = before | 1 << bit;
    return shapes[index] == before;
  }

  private boolean isFirstBeyondDouble() {
    if (isBeyondDouble || number.surelySurvivesAsDouble()) {
      return false;
    }
    isBeyondDouble =
        !NumberShape.survivesAsDouble(BigDecimal.valueOf(number.unscaled(), number.scale()));
    return isBeyondDouble;
  }

  /** Whether the profile can learn nothing here. */
  boolean isIgnoredBy(ColumnProfile profile) {
    return isAllText && profile.ignoresText();
  }

  /** The next row to show, or the number of rows after the last. */
  int nextRow() {
    return rows[next];
  }

  /** Tells the profile of the values that were only counted before that row. */
  void countInto(ColumnProfile profile) {
    if (kind != null) {
      profile.repeat(kind, counted[next]);
    }
  }

  /** Returns the value of that row, and moves on. */
  @Nullable Object take() {
    return cells.value(column[rows[next++]]);
  }
}
