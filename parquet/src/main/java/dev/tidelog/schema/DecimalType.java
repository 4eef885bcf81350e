package dev.tidelog.schema;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;

/** A {@code BigDecimal} of at most 38 digits, {@code scale} of them after the point. */
public record DecimalType(int precision, int scale) implements DataType {
  /** The most digits that a decimal can have. */
  public static final int MAX_PRECISION = 38;

  /** Refuses a precision or scale that Delta cannot store. */
  public DecimalType {
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "decimal("
              + precision
              + ","
              + scale
              + ") is not a Delta type. Give a precision of 1 to 38 and a scale of 0 to the precision.");
    }
  }

  @Override
  public String toString() {
    return "decimal(" + precision + "," + scale + ")";
  }
}
