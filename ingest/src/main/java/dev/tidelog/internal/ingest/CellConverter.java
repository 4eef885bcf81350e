package dev.tidelog.internal.ingest;

import dev.tidelog.ColumnBuilder;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.ingest.source.Cells;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import dev.tidelog.internal.ingest.spelling.UsualNumber;
import dev.tidelog.internal.ingest.spelling.UsualText;
import dev.tidelog.internal.ingest.spelling.UsualTime;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.PrimitiveType;
import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Converts one column of a block to a vector. A value in a usual spelling goes straight from its
 * bytes, and any other through the {@link ColumnConverter}.
 */
final class CellConverter {
  /** Adds the value that some bytes spell, or returns false and adds nothing. */
  private interface Shortcut {
    boolean takes(int start, int end, boolean isText);
  }

  private final Cells cells;
  private final ColumnConverter converter;
  private final InputSettings options;
  private final ColumnBuilder values;
  private final UsualText text;

  private CellConverter(Cells cells, ColumnConverter converter) {
    this.cells = cells;
    this.converter = converter;
    this.options = converter.profile.shared.spelling.options;
    this.values = ColumnBuilder.of(converter.field.type(), cells.rows());
    this.text = new UsualText(cells.bytes(), options);
  }

  /**
   * Returns null if a value is refused. The plain path then finds the first such value of the
   * block.
   */
  static @Nullable ColumnVector convert(Cells cells, long[] column, ColumnConverter converter) {
    try {
      return new CellConverter(cells, converter).convert(column);
    } catch (BadField | TidelogException refused) {
      return null;
    }
  }

  private ColumnVector convert(long[] column) {
    Shortcut shortcut = shortcut(converter.field.type());
    for (int row = 0; row < cells.rows(); row++) {
      long cell = column[row];
      int start = Cells.start(cell);
      int end = Cells.end(cell);
      boolean isText = Cells.kind(cell) == Cells.TEXT;
      if (cell == 0
          || Cells.kind(cell) == Cells.PARSED
          || text.meansNull(start, end)
          || !shortcut.takes(start, end, isText)) {
        values.add(converter.checked(cells.value(cell)));
      }
    }
    return values.build();
  }

  private Shortcut shortcut(DataType type) {
    if (type == PrimitiveType.STRING) {
      return (start, end, isText) -> added(values.addBytes(cells.bytes(), start, end - start));
    } else if (UsualText.keepsItsMeaning(options) && TypeUnion.isNumber(type)) {
      return numbers(type);
    } else if (options.dateFormat == null && TypeUnion.isTime(type)) {
      return times(type);
    }
    return (start, end, isText) ->
        type == PrimitiveType.BOOLEAN
            && text.isTruth(start, end)
            && added(values.addBoolean(UsualText.isTrue(start, end)));
  }

  private Shortcut numbers(DataType type) {
    UsualNumber number = new UsualNumber(cells.bytes());
    if (TypeUnion.isWhole(type)) {
      // The builder refuses a number that is outside the type's range.
      return (start, end, isText) ->
          number.read(start, end)
              && number.scale() == 0
              && added(values.addLong(number.unscaled()));
    }
    boolean readsPoint = converter.profile.numbers.readsPoint();
    Shortcut read =
        (start, end, isText) ->
            number.read(start, end) && (readsPoint || !isText || number.scale() == 0);
    if (type instanceof DecimalType decimal) {
      return (start, end, isText) ->
          read.takes(start, end, isText)
              && number.scale() <= decimal.scale()
              && number.whole() <= decimal.precision() - decimal.scale()
              && added(values.add(BigDecimal.valueOf(number.unscaled(), number.scale())));
    }
    return type == PrimitiveType.FLOAT
        ? (start, end, isText) ->
            read.takes(start, end, isText)
                && number.fitsFloat()
                && added(values.addDouble(number.toFloat()))
        : (start, end, isText) ->
            read.takes(start, end, isText)
                && number.fitsDouble()
                && added(values.addDouble(number.toDouble()));
  }

  private Shortcut times(DataType type) {
    UsualTime time = new UsualTime(cells.bytes());
    if (type == PrimitiveType.DATE) {
      return (start, end, isText) ->
          time.read(start, end) && !time.hasTime() && added(values.addLong(time.epochDay()));
    } else if (type == PrimitiveType.TIMESTAMP_NTZ) {
      return (start, end, isText) ->
          time.read(start, end)
              && time.offsetSeconds() == 0
              && added(values.addLong(time.epochMicros(0)));
    }
    boolean isFixed = options.zone.getRules().isFixedOffset();
    int usualOffset = options.zone.getRules().getOffset(Instant.EPOCH).getTotalSeconds();
    return (start, end, isText) ->
        time.read(start, end)
            && (isFixed || time.hasOffset())
            && added(
                values.addLong(
                    time.epochMicros(time.hasOffset() ? time.offsetSeconds() : usualOffset)));
  }

  /** Lets a shortcut be one condition, whose last step adds the value. */
  private static boolean added(ColumnBuilder unused) {
    return true;
  }
}
