package dev.tidelog.internal.recovery.audit;

import dev.tidelog.history.VersionRange;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** A set of versions, held as ranges. */
public final class VersionSet {
  private final NavigableMap<Long, Long> lastByFirst = new TreeMap<>();

  public void add(long version) {
    add(new VersionRange(version, version));
  }

  public void add(VersionRange range) {
    Map.Entry<Long, Long> before = lastByFirst.floorEntry(range.first());
    long first =
        before != null && before.getValue() >= range.first() - 1 ? before.getKey() : range.first();
    NavigableMap<Long, Long> merged = lastByFirst.subMap(first, true, range.last() + 1, true);
    long last =
        merged.isEmpty() ? range.last() : Math.max(range.last(), merged.lastEntry().getValue());
    merged.clear();
    lastByFirst.put(first, last);
  }

  public boolean contains(long version) {
    Map.Entry<Long, Long> range = lastByFirst.floorEntry(version);
    return range != null && range.getValue() >= version;
  }

  public List<VersionRange> ranges() {
    return lastByFirst.entrySet().stream()
        .map(range -> new VersionRange(range.getKey(), range.getValue()))
        .toList();
  }

  /** Returns the versions that are in this set and not in the other. */
  public VersionSet without(VersionSet other) {
    VersionSet rest = new VersionSet();
    for (VersionRange range : ranges()) {
      long next = range.first();
      long from = Objects.requireNonNullElse(other.lastByFirst.floorKey(next), next);
      for (Map.Entry<Long, Long> cut :
          other.lastByFirst.subMap(from, true, range.last(), true).entrySet()) {
        if (cut.getKey() > next) {
          rest.add(new VersionRange(next, cut.getKey() - 1));
        }
        next = Math.max(next, cut.getValue() + 1);
      }
      if (next <= range.last()) {
        rest.add(new VersionRange(next, range.last()));
      }
    }
    return rest;
  }
}
