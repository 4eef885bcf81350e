package dev.tidelog.internal.checkpoint;

import dev.tidelog.internal.column.ListVector;
import dev.tidelog.internal.column.Vector;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives all files of a partition one map, and asks the filter about each partition once. */
final class Partitions {
  private static final int MAX_REMEMBERED = 100_000;

  record Entry(Map<String, @Nullable String> values, boolean wanted) {}

  private final Predicate<Map<String, @Nullable String>> filter;
  private final Map<List<@Nullable Object>, Entry> known = new HashMap<>();

  Partitions(Predicate<Map<String, @Nullable String>> filter) {
    this.filter = filter;
  }

  /** Returns the partition of each row in a column of partition values. */
  Entry[] all(Vector column, int size) {
    Entry[] entries = new Entry[size];
    for (int row = 0; row < size; row++) {
      entries[row] = column.repeatsPrevious(row) ? entries[row - 1] : at(column, row);
    }
    return entries;
  }

  Entry at(Vector column, int row) {
    List<@Nullable Object> pairs =
        column instanceof ListVector maps
            ? Arrays.asList(maps.contents(row))
            : Collections.emptyList();
    Entry entry = known.get(pairs);
    if (entry == null) {
      Map<String, @Nullable String> values = new LinkedHashMap<>();
      for (int i = 0; i < pairs.size(); i += 2) {
        values.put(String.valueOf(pairs.get(i)), (String) pairs.get(i + 1));
      }
      values = Collections.unmodifiableMap(values);
      entry = new Entry(values, filter.test(values));
      if (known.size() >= MAX_REMEMBERED) {
        known.clear();
      }
      known.put(pairs, entry);
    }
    return entry;
  }
}
