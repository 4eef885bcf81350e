package dev.tidelog.internal.parquet;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column of maps, each a stretch of a column of keys and a column of values. */
public final class MapVector extends Vector {
  private final int[] offsets;
  private final Vector keys;
  private final Vector values;

  MapVector(int[] offsets, Vector keys, Vector values, boolean @Nullable [] nulls) {
    super(nulls);
    this.offsets = offsets;
    this.keys = keys;
    this.values = values;
  }

  /** Returns a map's keys and values by turns, which is cheaper than the map. */
  public @Nullable Object[] entries(int index) {
    @Nullable Object[] entries = new Object[2 * (offsets[index + 1] - offsets[index])];
    for (int i = 0, at = offsets[index]; i < entries.length; i += 2, at++) {
      entries[i] = keys.get(at);
      entries[i + 1] = values.get(at);
    }
    return entries;
  }

  /** Tells whether a map has the entries of the one before it, in the same order. */
  public boolean repeatsPrevious(int index) {
    int size = offsets[index + 1] - offsets[index];
    if (index == 0 || size != offsets[index] - offsets[index - 1]) {
      return false;
    }
    for (int at = offsets[index]; at < offsets[index + 1]; at++) {
      if (!Objects.equals(values.get(at), values.get(at - size))
          || !Objects.equals(keys.get(at), keys.get(at - size))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public @Nullable Map<@Nullable Object, @Nullable Object> get(int index) {
    if (isNull(index)) {
      return null;
    }
    int start = offsets[index];
    int end = offsets[index + 1];
    if (end - start <= 1) {
      return start == end
          ? Collections.emptyMap()
          : Collections.singletonMap(keys.get(start), values.get(start));
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int at = start; at < end; at++) {
      map.put(keys.get(at), values.get(at));
    }
    return Collections.unmodifiableMap(map);
  }
}
