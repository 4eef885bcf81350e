package dev.tidelog.internal.skipping;

import dev.tidelog.schema.Field;
import java.util.List;

/** The statistics of a set of rows, such as a file or a row group. */
@FunctionalInterface
public interface ColumnStatistics {
  ColumnStatistics NONE = path -> Bounds.UNKNOWN;

  /** Returns the bounds of a column, given the fields that lead to it from the top. */
  Bounds of(List<Field> path);
}
