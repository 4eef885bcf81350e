package dev.tidelog.internal.column;

import dev.tidelog.schema.DataType;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Arrays or maps, each a stretch of the vectors beneath: the elements of arrays, or the keys and
 * the values of maps. The stretches follow each other with no gap, and that of a null is empty.
 */
public final class ListVector extends Vector {
  private final int[] offsets;
  private final Vector[] children;

  /** Takes the arrays over. The offsets give each start, and then the last end. */
  public ListVector(
      DataType type, int size, int[] offsets, Vector[] children, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.offsets = offsets;
    this.children = children;
  }

  /** Returns lists of the same lengths with other contents. */
  public ListVector with(DataType type, Vector... others) {
    return new ListVector(type, size(), offsets, others, nulls());
  }

  public int start(int index) {
    return offsets[index];
  }

  public int length(int index) {
    return offsets[index + 1] - offsets[index];
  }

  /** Returns the elements or the keys for 0, and the values for 1. */
  public Vector child(int position) {
    return children[position];
  }

  /** Returns an array's elements, or a map's keys and values by turns. */
  public @Nullable Object[] contents(int index) {
    @Nullable Object[] contents = new Object[children.length * length(index)];
    for (int i = 0, at = offsets[index]; i < contents.length; at++) {
      for (Vector child : children) {
        contents[i++] = child.get(at);
      }
    }
    return contents;
  }

  @Override
  boolean isSameValue(int one, int other) {
    int length = length(one);
    if (length != length(other)) {
      return false;
    }
    for (Vector child : children) {
      for (int i = 0; i < length; i++) {
        if (!child.isSame(offsets[one] + i, offsets[other] + i)) {
          return false;
        }
      }
    }
    return true;
  }

  @Override
  public @Nullable Object get(int index) {
    if (isNull(index)) {
      return null;
    }
    @Nullable Object[] contents = contents(index);
    if (children.length == 1) {
      return Collections.unmodifiableList(Arrays.asList(contents));
    }
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < contents.length; i += 2) {
      map.put(contents[i], contents[i + 1]);
    }
    return Collections.unmodifiableMap(map);
  }

  @Override
  public long bytes(int from, int to) {
    long bytes = super.bytes(from, to);
    for (Vector child : children) {
      bytes += child.bytes(offsets[from], offsets[to]);
    }
    return bytes;
  }

  @Override
  public Vector select(int... positions) {
    int[] starts = new int[positions.length + 1];
    for (int i = 0; i < positions.length; i++) {
      starts[i + 1] = Math.addExact(starts[i], length(positions[i]));
    }
    int[] inner = new int[starts[positions.length]];
    for (int i = 0; i < positions.length; i++) {
      for (int at = starts[i]; at < starts[i + 1]; at++) {
        inner[at] = offsets[positions[i]] + at - starts[i];
      }
    }
    Vector[] selected = new Vector[children.length];
    Arrays.setAll(selected, i -> children[i].select(inner));
    return new ListVector(type(), positions.length, starts, selected, nullsAt(positions));
  }
}
