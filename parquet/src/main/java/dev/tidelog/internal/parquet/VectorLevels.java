package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import org.jspecify.annotations.Nullable;

/**
 * The positions of a vector: one for each row at the top, and one for each element inside a list or
 * map. A leaf's entry starts a new position if its repetition level is no higher than this one, and
 * its definition level no lower.
 */
record VectorLevels(int repetition, int definition) {
  static final VectorLevels ROWS = new VectorLevels(0, 0);

  private static final String DISAGREE = "the columns of one list or struct differ in length";

  static VectorLevels elementsOf(ParquetNode repeated) {
    return new VectorLevels(repeated.repetition(), repeated.definition());
  }

  /** Returns at which of {@code count} positions a node is null, or null if at none. */
  boolean @Nullable [] nulls(LeafReader beneath, int present, int count) {
    boolean flat = beneath.repetitions.length == 0;
    if (flat && (present == 0 || beneath.valueCount == count)) {
      return null;
    }
    if (!flat
        && beneath.valueCount == count
        && beneath.entries == count
        && beneath.startsOnlyRows()) {
      return null;
    }
    boolean[] nulls = new boolean[count];
    boolean any = false;
    int slot = 0;
    for (int i = 0; i < beneath.entries; i++) {
      int level = beneath.definitions[i];
      if (flat || (beneath.repetitions[i] <= repetition && level >= definition)) {
        require(slot < count, DISAGREE);
        nulls[slot++] = level < present;
        any |= level < present;
      }
    }
    require(slot == count, DISAGREE);
    return any ? nulls : null;
  }

  /** Returns where each position's elements start, and then where the last one's end. */
  int[] offsets(LeafReader beneath, VectorLevels elements, int count) {
    int[] offsets = new int[count + 1];
    int slot = 0;
    int total = 0;
    for (int i = 0; i < beneath.entries; i++) {
      int repeats = beneath.repetitions[i];
      int level = beneath.definitions[i];
      if (repeats <= repetition && level >= definition) {
        require(slot < count, DISAGREE);
        offsets[slot++] = total;
      }
      if (repeats <= elements.repetition && level >= elements.definition) {
        total++;
      }
    }
    require(slot == count, DISAGREE);
    offsets[count] = total;
    return offsets;
  }
}
