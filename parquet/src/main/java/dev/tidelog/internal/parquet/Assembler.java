package dev.tidelog.internal.parquet;

import dev.tidelog.internal.column.Vector;

/** Puts one column of a batch together from the leaves beneath it. It keeps no state. */
@FunctionalInterface
interface Assembler {
  /** For a column that the file does not have. */
  Assembler MISSING = (leaves, count) -> Vector.nulls(count);

  /** Returns a vector of {@code count} positions from the leaves' current batch. */
  Vector assemble(LeafReader[] leaves, int count);
}
