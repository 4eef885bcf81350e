package dev.tidelog.internal.scan;

import dev.tidelog.data.Row;
import dev.tidelog.internal.parquet.StructVector;
import org.jspecify.annotations.Nullable;

/** The rows of a batch that survived the deletion vector and the filter. */
final class RowBatch {
  private final StructVector columns;
  private final int @Nullable [] kept;
  private final int size;

  /** Keeps the first {@code size} of the positions in {@code kept}, or all rows if that is null. */
  RowBatch(StructVector columns, int @Nullable [] kept, int size) {
    this.columns = columns;
    this.kept = kept;
    this.size = size;
  }

  int size() {
    return size;
  }

  Row row(int index) {
    return columns.row(kept == null ? index : kept[index]);
  }
}
