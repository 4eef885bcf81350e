package dev.tidelog.internal.parquet;

import static java.util.Objects.requireNonNull;

import dev.tidelog.data.Row;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Takes one field's values apart into levels and stored values for the leaves beneath it. */
abstract class FieldWriter {
  /** What an entry is taken to add to the buffers, apart from its bytes. */
  private static final int ENTRY_BYTES = 12;

  /** Fewer values than this are not worth gathering. */
  private static final int MIN_RUN = 8;

  /** The definition level at which the field is not null. */
  final int present;

  private long nullCount;

  // Rows in which the field is null are counted, and passed on to the leaves in one go.
  private int waitingNulls;
  private int waitingLevel;

  FieldWriter(int present) {
    this.present = present;
  }

  final long nullCount() {
    return nullCount;
  }

  /** Writes a value or a null, and returns about how many bytes that took. */
  final long write(@Nullable Object value, int repetition) {
    if (value == null) {
      writeNulls(repetition, present - 1, 1);
      return 1;
    }
    release();
    return writeValue(value, repetition);
  }

  /** Does what {@link #write} does for the values of several rows, a column at a time. */
  final long writeRows(@Nullable Object[] values) {
    long bytes = 0;
    for (int from = 0, to = 0; from < values.length; from = to) {
      boolean absent = values[from] == null;
      while (to < values.length && (values[to] == null) == absent) {
        to++;
      }
      if (absent) {
        writeNulls(0, present - 1, to - from);
        bytes += to - from;
      } else {
        release();
        bytes += to - from < MIN_RUN ? writeEach(values, from, to) : writeRun(values, from, to);
      }
    }
    return bytes;
  }

  /** Writes values that each start a row. None of them is null. */
  long writeRun(@Nullable Object[] values, int from, int to) {
    return writeEach(values, from, to);
  }

  private long writeEach(@Nullable Object[] values, int from, int to) {
    long bytes = 0;
    for (int i = from; i < to; i++) {
      bytes += writeValue(requireNonNull(values[i]), 0);
    }
    return bytes;
  }

  final void writeNulls(int repetition, int definition, int count) {
    nullCount += count;
    if (repetition != 0 || definition != waitingLevel) {
      release();
    }
    if (repetition == 0) {
      waitingLevel = definition;
      waitingNulls += count;
    } else {
      passNulls(repetition, definition, count);
    }
  }

  private void release() {
    if (waitingNulls > 0) {
      passNulls(0, waitingLevel, waitingNulls);
      waitingNulls = 0;
    }
  }

  /** Makes sure that the leaves have seen every row. */
  final void settle() {
    release();
    for (FieldWriter child : children()) {
      child.settle();
    }
  }

  abstract long writeValue(Object value, int repetition);

  void passNulls(int repetition, int definition, int count) {
    for (FieldWriter child : children()) {
      child.writeNulls(repetition, definition, count);
    }
  }

  FieldWriter[] children() {
    return new FieldWriter[0];
  }

  /** A field that is stored as a number. */
  static final class Bits extends FieldWriter {
    private final LeafWriter leaf;
    private final ToLongFunction<Object> bits;

    Bits(int present, LeafWriter leaf, ToLongFunction<Object> bits) {
      super(present);
      this.leaf = leaf;
      this.bits = bits;
    }

    @Override
    long writeValue(Object value, int repetition) {
      leaf.add(repetition, bits.applyAsLong(value));
      return ENTRY_BYTES;
    }

    @Override
    long writeRun(@Nullable Object[] values, int from, int to) {
      long[] stored = new long[to - from];
      for (int i = 0; i < stored.length; i++) {
        stored[i] = bits.applyAsLong(requireNonNull(values[from + i]));
      }
      leaf.addRows(stored);
      return (long) ENTRY_BYTES * stored.length;
    }

    @Override
    void passNulls(int repetition, int definition, int count) {
      leaf.addNulls(repetition, definition, count);
    }
  }

  /** A field that is stored as a byte string. */
  static final class Bytes extends FieldWriter {
    private final LeafWriter leaf;
    private final Function<Object, byte[]> bytes;

    Bytes(int present, LeafWriter leaf, Function<Object, byte[]> bytes) {
      super(present);
      this.leaf = leaf;
      this.bytes = bytes;
    }

    @Override
    long writeValue(Object value, int repetition) {
      byte[] stored = bytes.apply(value);
      leaf.add(repetition, stored);
      return (long) ENTRY_BYTES + stored.length;
    }

    @Override
    void passNulls(int repetition, int definition, int count) {
      leaf.addNulls(repetition, definition, count);
    }
  }

  /** A field with others beneath it. */
  abstract static class Group extends FieldWriter {
    final FieldWriter[] members;

    Group(int present, FieldWriter... members) {
      super(present);
      this.members = members;
    }

    @Override
    final FieldWriter[] children() {
      return members;
    }
  }

  /** A struct, given as a {@link Row} or as an array of its members' values. */
  static final class Struct extends Group {
    /** Where each member's value is in a row. Void fields have no member. */
    private final int[] positions;

    Struct(int present, FieldWriter[] members, int[] positions) {
      super(present, members);
      this.positions = positions;
    }

    @Override
    long writeValue(Object value, int repetition) {
      long bytes = 0;
      if (value instanceof Row row) {
        for (int i = 0; i < members.length; i++) {
          bytes += members[i].write(row.get(positions[i]), repetition);
        }
      } else {
        Object[] values = (Object[]) value;
        for (int i = 0; i < members.length; i++) {
          bytes += members[i].write(values[positions[i]], repetition);
        }
      }
      return bytes;
    }

    @Override
    long writeRun(@Nullable Object[] structs, int from, int to) {
      long bytes = 0;
      @Nullable Object[] column = new Object[to - from];
      for (int member = 0; member < members.length; member++) {
        int position = positions[member];
        for (int i = 0; i < column.length; i++) {
          Object struct = requireNonNull(structs[from + i]);
          column[i] = struct instanceof Row row ? row.get(position) : ((Object[]) struct)[position];
        }
        bytes += members[member].writeRows(column);
      }
      return bytes;
    }
  }

  /** A value whose members each take their own part of it, as a variant's two do. */
  static final class Parts extends Group {
    Parts(int present, FieldWriter... members) {
      super(present, members);
    }

    @Override
    long writeValue(Object value, int repetition) {
      long bytes = 0;
      for (FieldWriter member : members) {
        bytes += member.write(value, repetition);
      }
      return bytes;
    }
  }

  /** An array, with one member, or a map, with two. */
  static final class Repeated extends Group {
    private final int depth;

    Repeated(int present, int depth, FieldWriter... members) {
      super(present, members);
      this.depth = depth;
    }

    @Override
    long writeValue(Object value, int repetition) {
      long bytes = 0;
      if (members.length == 1) {
        for (Object element : (List<?>) value) {
          bytes += members[0].write(element, bytes == 0 ? repetition : depth);
        }
      } else {
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          if (entry.getKey() == null) {
            throw new IllegalArgumentException("a map's key is null");
          }
          int level = bytes == 0 ? repetition : depth;
          bytes += members[0].write(entry.getKey(), level);
          bytes += members[1].write(entry.getValue(), level);
        }
      }
      if (bytes == 0) {
        passNulls(repetition, present, 1);
      }
      return bytes + 1;
    }
  }
}
