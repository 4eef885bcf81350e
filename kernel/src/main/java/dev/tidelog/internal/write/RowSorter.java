package dev.tidelog.internal.write;

import static java.util.Objects.requireNonNull;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.Gather;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.expression.ValueOrder;
import dev.tidelog.internal.parquet.Codec;
import dev.tidelog.internal.scan.OpenFile;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Sorts any number of rows by their last column, nulls first, in bounded memory. Whenever the
 * memory is full its rows are sorted into a spill file, and at the end those files are merged. It
 * belongs to one thread.
 */
public final class RowSorter {
  /** What the rows in memory may take. The heap in use is about twice this. */
  public static final long DEFAULT_BUDGET = 48 << 20;

  /** A merge holds one row group of each file, which is one batch. */
  private static final int FILES_MERGED_AT_ONCE = 16;

  private static final int BYTES_PER_POSITION = 32;
  private static final int MAX_BATCH_ROWS = 8192;

  /** A batch with its keys, and the mean size of its rows. */
  private record Keyed(ColumnBatch batch, Vector keys, long rowBytes) {
    static Keyed of(ColumnBatch batch) {
      return new Keyed(
          batch,
          Vector.of(batch, batch.schema().size() - 1),
          Batching.bytes(batch, 0, batch.size()) / batch.size());
    }
  }

  private record Position(Keyed in, int row) {}

  private final StagedFiles staged;
  private final Schema schema;
  private final long budget;
  private final List<Position> held = new ArrayList<>();
  private final Deque<AddFile> spills = new ArrayDeque<>();
  private long heldBytes;

  public RowSorter(StagedFiles staged, Schema schema, long budget) {
    this.staged = staged;
    this.schema = schema;
    this.budget = budget;
  }

  public void add(ColumnBatch batch) {
    if (batch.size() == 0) {
      return;
    }
    Keyed keyed = Keyed.of(batch);
    for (int row = 0; row < batch.size(); row++) {
      held.add(new Position(keyed, row));
    }
    heldBytes += (keyed.rowBytes() + BYTES_PER_POSITION) * batch.size();
    if (heldBytes > budget) {
      spill(this::drain);
    }
  }

  /** Gives {@code sink} all rows in order, and removes the spill files. */
  public void finish(Consumer<ColumnBatch> sink) {
    if (spills.isEmpty()) {
      drain(sink);
      return;
    }
    if (!held.isEmpty()) {
      spill(this::drain);
    }
    while (spills.size() > FILES_MERGED_AT_ONCE) {
      int count = Math.min(FILES_MERGED_AT_ONCE, spills.size() - FILES_MERGED_AT_ONCE + 1);
      spill(file -> merge(count, file));
    }
    merge(spills.size(), sink);
  }

  private void drain(Consumer<ColumnBatch> sink) {
    held.sort(RowSorter::compare);
    gather(held.iterator(), sink);
    held.clear();
    heldBytes = 0;
  }

  private void spill(Consumer<Consumer<ColumnBatch>> rows) {
    OutputFile file = SpillFiles.create(staged, schema, Codec.named("snappy"));
    rows.accept(
        batch -> {
          file.write(batch);
          file.flush();
        });
    spills.add(file.finish(Map.of(), null));
  }

  /** Merges the oldest spill files. */
  private void merge(int count, Consumer<ColumnBatch> sink) {
    List<AddFile> merged = Stream.generate(spills::remove).limit(count).toList();
    List<OpenFile> open = new ArrayList<>();
    try {
      PriorityQueue<Cursor> cursors =
          new PriorityQueue<>((a, b) -> compare(a.position, b.position));
      for (AddFile spill : merged) {
        OpenFile file = SpillFiles.open(staged, spill, schema);
        open.add(file);
        cursors.add(new Cursor(file));
      }
      gather(
          new Iterator<>() {
            @Override
            public boolean hasNext() {
              return !cursors.isEmpty();
            }

            @Override
            public Position next() {
              Cursor least = cursors.remove();
              Position position = least.position;
              if (least.advance()) {
                cursors.add(least);
              }
              return position;
            }
          },
          sink);
    } finally {
      open.forEach(OpenFile::close);
    }
    merged.forEach(spill -> staged.discard(spill.path()));
  }

  private void gather(Iterator<Position> positions, Consumer<ColumnBatch> sink) {
    while (positions.hasNext()) {
      List<Position> taken = new ArrayList<>();
      for (long bytes = 0;
          positions.hasNext() && bytes < Batching.MAX_BYTES && taken.size() < MAX_BATCH_ROWS; ) {
        Position position = positions.next();
        taken.add(position);
        bytes += position.in().rowBytes();
      }
      int[] rows = taken.stream().mapToInt(Position::row).toArray();
      // Rows from a spill file have lost the annotations of nested fields.
      sink.accept(
          Batching.batch(
              taken.get(0).in().batch().schema(),
              rows.length,
              column -> {
                Vector[] sources = new Vector[rows.length];
                Arrays.setAll(sources, i -> Vector.of(taken.get(i).in().batch(), column));
                return Gather.of(sources, rows);
              }));
    }
  }

  private static int compare(Position first, Position second) {
    Vector a = first.in().keys();
    Vector b = second.in().keys();
    int i = first.row();
    int j = second.row();
    if (a.isNull(i) || b.isNull(j)) {
      return Boolean.compare(!a.isNull(i), !b.isNull(j));
    } else if (a.type() == PrimitiveType.DOUBLE || a.type() == PrimitiveType.FLOAT) {
      return Double.compare(a.getDouble(i), b.getDouble(j));
    } else if (a instanceof NumberVector x && b instanceof NumberVector y) {
      return Long.compare(x.bits()[i], y.bits()[j]);
    } else if (a.type() == PrimitiveType.STRING
        && a instanceof BytesVector x
        && b instanceof BytesVector y) {
      return x.compare(i, y.array(j), y.start(j), y.length(j));
    }
    return ValueOrder.compare(requireNonNull(a.get(i)), requireNonNull(b.get(j)));
  }

  /** The next row of a spill file, which is never empty. */
  private static final class Cursor {
    private final OpenFile file;
    private Iterator<ColumnBatch> batches;
    private int group;
    private Position position;

    Cursor(OpenFile file) {
      this.file = file;
      this.batches = file.read(0, Set.of());
      this.position = new Position(Keyed.of(batches.next()), 0);
    }

    boolean advance() {
      if (position.row() + 1 < position.in().batch().size()) {
        position = new Position(position.in(), position.row() + 1);
        return true;
      }
      while (!batches.hasNext()) {
        if (++group == file.parquet().groups()) {
          return false;
        }
        batches = file.read(group, Set.of());
      }
      position = new Position(Keyed.of(batches.next()), 0);
      return true;
    }
  }
}
