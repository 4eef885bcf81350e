package dev.tidelog.internal.sink;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.schema.Schema;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;

/** Rows in the table's columns, with the offset of each and whether it deletes its key. */
record Chunk(String partition, ColumnBatch rows, LongBuffer offsets, BitSet deletes) {
  /** Returns the rows whose bits are set. */
  Chunk select(BitSet kept) {
    int[] positions = kept.stream().toArray();
    BitSet stillDeletes = new BitSet();
    for (int i = 0; i < positions.length; i++) {
      stillDeletes.set(i, deletes.get(positions[i]));
    }
    return new Chunk(
        partition,
        rows.select(positions),
        LongBuffer.wrap(Arrays.stream(positions).mapToLong(offsets::get).toArray()),
        stillDeletes);
  }

  /** Gathers a chunk. */
  static final class Builder {
    private static final int MAX_ROWS = 8192;
    private final Schema schema;
    private final VectorBuilder rows;
    private final BitSet deletes = new BitSet();
    private long[] offsets;

    Builder(Schema schema, int expected) {
      this.schema = schema;
      this.rows = VectorBuilder.of(schema, expected);
      this.offsets = new long[expected];
    }

    void add(long offset, Row row, boolean deleting) {
      int position = rows.size();
      rows.add(row);
      if (position == offsets.length) {
        offsets = Arrays.copyOf(offsets, 2 * position);
      }
      offsets[position] = offset;
      if (deleting) {
        deletes.set(position);
      }
    }

    long bytes() {
      return rows.bytes() + (long) rows.size() * Long.BYTES;
    }

    boolean isFull() {
      return rows.size() >= MAX_ROWS || rows.bytes() >= Batching.MAX_BYTES;
    }

    Chunk build(String partition) {
      Vector built = rows.build();
      return new Chunk(
          partition,
          Batching.batch(schema, built.size(), built::member),
          LongBuffer.wrap(offsets),
          deletes);
    }
  }
}
