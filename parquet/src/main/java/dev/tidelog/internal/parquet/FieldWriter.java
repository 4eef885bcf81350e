package dev.tidelog.internal.parquet;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.ListVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;

/**
 * Takes one field's vector apart into entries for the leaves beneath it. It works on stretches of
 * positions. A stretch has two repetition levels: that of its first entry, which may start a row or
 * an outer list, and that of the rest. Outside any list both are 0.
 */
abstract class FieldWriter {
  /** The definition level at which the field is not null. */
  final int present;

  final FieldWriter[] children;
  private long nullCount;

  FieldWriter(int present, FieldWriter... children) {
    this.present = present;
    this.children = children;
  }

  final long nullCount() {
    return nullCount;
  }

  /** Counts the nulls of a chunk that was copied and not written. */
  final void countNulls(long count) {
    nullCount += count;
  }

  final void write(Vector vector, int from, int to, int first, int rest) {
    for (int end; from < to; from = end, first = rest) {
      end = vector.endOfRun(from, to);
      if (vector.isNull(from)) {
        writeNulls(present - 1, end - from, first, rest);
      } else {
        writeValues(vector, from, end, first, rest);
      }
    }
  }

  /** Writes a stretch that has no null. */
  abstract void writeValues(Vector vector, int from, int to, int first, int rest);

  void writeNulls(int definition, int count, int first, int rest) {
    nullCount += count;
    for (FieldWriter child : children) {
      child.writeNulls(definition, count, first, rest);
    }
  }

  /** A field that has a leaf of its own. */
  static final class Primitive extends FieldWriter {
    private final LeafWriter leaf;
    private final DataType type;

    Primitive(int present, LeafWriter leaf, DataType type) {
      super(present);
      this.leaf = leaf;
      this.type = type;
    }

    @Override
    void writeValues(Vector vector, int from, int to, int first, int rest) {
      if (type instanceof DecimalType decimal) {
        StoredForms.requirePrecision(vector, from, to, decimal);
        if (vector instanceof BytesVector digits) {
          leaf.addValues(StoredForms.padded(digits, from, to, decimal), 0, to - from, first, rest);
          return;
        }
      }
      leaf.addValues(vector, from, to, first, rest);
    }

    @Override
    void writeNulls(int definition, int count, int first, int rest) {
      countNulls(count);
      leaf.addNulls(definition, count, first, rest);
    }
  }

  /** A struct or a variant. */
  static final class Struct extends FieldWriter {
    /** Which member of the vector each child writes. Void fields have no child. */
    final int[] positions;

    Struct(int present, FieldWriter[] members, int[] positions) {
      super(present, members);
      this.positions = positions;
    }

    @Override
    void writeValues(Vector vector, int from, int to, int first, int rest) {
      for (int i = 0; i < children.length; i++) {
        children[i].write(vector.member(positions[i]), from, to, first, rest);
      }
    }
  }

  /** An array, with one child, or a map, with two. */
  static final class Repeated extends FieldWriter {
    private final int depth;

    Repeated(int present, int depth, FieldWriter... children) {
      super(present, children);
      this.depth = depth;
    }

    @Override
    void writeValues(Vector vector, int from, int to, int first, int rest) {
      ListVector lists = (ListVector) vector;
      if (children.length == 2 && lists.child(0).hasNull(lists.start(from), lists.start(to))) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "A map has a null key, which Parquet cannot store. Give every key a value.");
      }
      for (int next; from < to; from = next, first = rest) {
        int length = lists.length(from);
        // Neighbours with at most one entry each never reach this depth, and so make one stretch.
        next = from + 1;
        while (length <= 1 && next < to && lists.length(next) == length) {
          next++;
        }
        for (int child = 0; child < children.length; child++) {
          if (length == 0) {
            children[child].writeNulls(present, next - from, first, rest);
          } else {
            children[child].write(
                lists.child(child),
                lists.start(from),
                lists.start(next),
                first,
                length == 1 ? rest : depth);
          }
        }
      }
    }
  }
}
