package dev.tidelog.internal.parquet;

/** Puts one column of a batch together from the leaves beneath it. It keeps no state. */
@FunctionalInterface
interface Assembler {
  /** For a column that the file does not have. */
  Assembler MISSING = (leaves, count) -> Vector.NULLS;

  /** Returns a vector of {@code count} positions from the leaves' current batch. */
  Vector assemble(LeafReader[] leaves, int count);
}
