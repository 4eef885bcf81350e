package dev.tidelog.internal.column;

import static java.util.Objects.requireNonNull;

import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Schema;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Structs, as one vector for each member. A variant is a struct of its value and its metadata. */
public final class StructVector extends Vector {
  private final Vector[] members;

  /** Takes the arrays over. Every member must be null wherever the struct is. */
  public StructVector(DataType type, int size, Vector[] members, boolean @Nullable [] nulls) {
    super(type, size, nulls);
    this.members = members;
  }

  /** Returns structs of another type that are null where these are. */
  public StructVector with(DataType type, Vector... others) {
    return new StructVector(type, size(), others, nulls());
  }

  @Override
  public Vector member(int position) {
    return members[position];
  }

  @Override
  public @Nullable Object get(int index) {
    if (isNull(index)) {
      return null;
    }
    if (!(type() instanceof Schema schema)) {
      return Variant.of(
          (byte[]) requireNonNull(members[1].get(index)),
          (byte[]) requireNonNull(members[0].get(index)));
    }
    return new Row() {
      @Override
      public Schema schema() {
        return schema;
      }

      @Override
      public @Nullable Object get(int position) {
        return members[position].get(index);
      }
    };
  }

  @Override
  public long bytes(int from, int to) {
    long bytes = 0;
    for (Vector member : members) {
      bytes += member.bytes(from, to);
    }
    return bytes;
  }

  @Override
  public Vector select(int... positions) {
    Vector[] selected = new Vector[members.length];
    Arrays.setAll(selected, i -> members[i].select(positions));
    return new StructVector(type(), positions.length, selected, nullsAt(positions));
  }

  @Override
  boolean isSameValue(int one, int other) {
    return Arrays.stream(members).allMatch(member -> member.isSame(one, other));
  }
}
