package dev.tidelog.internal.parquet;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A column of arrays, each a stretch of one column of elements. */
final class ListVector extends Vector {
  private final int[] offsets;
  private final Vector elements;

  ListVector(int[] offsets, Vector elements, boolean @Nullable [] nulls) {
    super(nulls);
    this.offsets = offsets;
    this.elements = elements;
  }

  int start(int index) {
    return offsets[index];
  }

  Vector elements() {
    return elements;
  }

  @Override
  public @Nullable List<@Nullable Object> get(int index) {
    if (isNull(index)) {
      return null;
    }
    @Nullable Object[] list = new Object[offsets[index + 1] - offsets[index]];
    for (int i = 0; i < list.length; i++) {
      list[i] = elements.get(offsets[index] + i);
    }
    return Collections.unmodifiableList(Arrays.asList(list));
  }
}
