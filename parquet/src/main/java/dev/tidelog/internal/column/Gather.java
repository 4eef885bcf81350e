package dev.tidelog.internal.column;

import dev.tidelog.schema.DataType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.Schema;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Makes a vector of values from many vectors. As in a selection, the values stay exactly as they
 * are stored, and no text is copied.
 */
public final class Gather {
  private Gather() {}

  /**
   * Returns for each {@code i} the value at {@code positions[i]} of {@code sources[i]}. The sources
   * are of one type, or hold only nulls.
   */
  public static Vector of(Vector[] sources, int[] positions) {
    int size = positions.length;
    boolean[] nulls = null;
    Vector sample = null;
    for (int i = 0; i < size; i++) {
      if (sources[i].isNull(positions[i])) {
        nulls = nulls == null ? new boolean[size] : nulls;
        nulls[i] = true;
      } else {
        sample = sources[i];
      }
    }
    if (sample instanceof NumberVector) {
      long[] bits = new long[size];
      for (int i = 0; i < size; i++) {
        bits[i] = sources[i] instanceof NumberVector numbers ? numbers.bits()[positions[i]] : 0;
      }
      return new NumberVector(sample.type(), size, bits, nulls);
    } else if (sample instanceof BytesVector) {
      return bytes(sample.type(), sources, positions, nulls);
    } else if (sample instanceof StructVector) {
      Vector[] members = new Vector[sample.type() instanceof Schema struct ? struct.size() : 2];
      Arrays.setAll(
          members,
          at ->
              of(
                  Arrays.stream(sources).map(source -> source.member(at)).toArray(Vector[]::new),
                  positions));
      return new StructVector(sample.type(), size, members, nulls);
    }
    return sample == null ? Vector.nulls(size) : lists(sample.type(), sources, positions, nulls);
  }

  private static Vector bytes(
      DataType type, Vector[] sources, int[] positions, boolean @Nullable [] nulls) {
    @Nullable Object[] arrays = new Object[positions.length];
    long[] slices = new long[positions.length];
    for (int i = 0; i < positions.length; i++) {
      int at = positions[i];
      if (sources[i] instanceof BytesVector values && !values.isNull(at)) {
        arrays[i] = values.array(at);
        slices[i] = BytesVector.slice(values.start(at), values.length(at));
      }
    }
    return new BytesVector(type, positions.length, arrays, slices, nulls);
  }

  private static Vector lists(
      DataType type, Vector[] sources, int[] positions, boolean @Nullable [] nulls) {
    int[] offsets = new int[positions.length + 1];
    for (int i = 0; i < positions.length; i++) {
      offsets[i + 1] =
          Math.addExact(
              offsets[i], sources[i] instanceof ListVector lists ? lists.length(positions[i]) : 0);
    }
    Vector[] children = new Vector[type instanceof MapType ? 2 : 1];
    for (int child = 0; child < children.length; child++) {
      Vector[] innerSources = new Vector[offsets[positions.length]];
      int[] inner = new int[innerSources.length];
      for (int i = 0; i < positions.length; i++) {
        for (int at = offsets[i]; at < offsets[i + 1]; at++) {
          ListVector lists = (ListVector) sources[i];
          innerSources[at] = lists.child(child);
          inner[at] = lists.start(positions[i]) + at - offsets[i];
        }
      }
      children[child] = of(innerSources, inner);
    }
    return new ListVector(type, positions.length, offsets, children, nulls);
  }
}
