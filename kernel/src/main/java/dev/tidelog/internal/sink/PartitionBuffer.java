package dev.tidelog.internal.sink;

import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.rows.RowIntake;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one partition of the source since the last cut. Each has a lock of its own, so that
 * threads on different partitions never meet.
 */
final class PartitionBuffer {
  /** The sink's count of bytes is shared, so it hears of them in steps. */
  private static final int MAX_UNCOUNTED_BYTES = 4096;

  private static final int FIRST_ROWS = 16;

  private final RunningSink sink;
  private final SinkSettings settings;
  private final String partition;
  private final int[] keys;
  private final int order;
  private final long countingStep;
  private SkippedOffsets skipped = new SkippedOffsets();
  private List<Chunk> chunks = new ArrayList<>();
  private Chunk.@Nullable Builder builder;
  private @Nullable RowIntake intake;
  private int expectedRows = FIRST_ROWS;
  private long last;
  private long lastCut;
  private long counted;
  private long uncounted;

  /** Completes when the offset {@code last} is committed. */
  private CompletableFuture<Void> committed = CompletableFuture.completedFuture(null);

  /** The same, in a form that one caller cannot complete or cancel for all. */
  private CompletionStage<Void> shown = committed.minimalCompletionStage();

  PartitionBuffer(RunningSink sink, String partition, long committedOffset) {
    this.sink = sink;
    this.settings = sink.settings();
    this.partition = partition;
    this.keys = settings.keys().stream().mapToInt(sink.schema()::position).toArray();
    this.order = settings.latestBy() == null ? -1 : sink.schema().position(settings.latestBy());
    this.countingStep = Math.min(MAX_UNCOUNTED_BYTES, settings.flushBytes() / 64);
    this.last = committedOffset;
    this.lastCut = committedOffset;
  }

  /** Takes all of an offset's rows or none, unless the handler takes the bad ones. */
  synchronized CompletionStage<Void> add(long offset, List<Row> rows, boolean deleting) {
    sink.requireOpen();
    if (offset <= last) {
      if (skipped.contains(offset)) {
        throw Refusals.invalid(
            "The offset %s of %s comes after %s, and was never given before. Add the rows of a partition in order, from one thread at a time.",
            offset, Refusals.quote(partition), last);
      }
      return shown;
    }
    @Nullable Row[] fitted = new Row[rows.size()];
    for (int i = 0; i < fitted.length; i++) {
      try {
        fitted[i] = fit(rows.get(i), deleting);
      } catch (TidelogException refusal) {
        settings.refuse(partition, offset, rows.get(i), refusal);
      }
    }
    for (Row row : fitted) {
      if (row != null) {
        keep(offset, row, deleting);
      }
    }
    if (last == lastCut) {
      committed = new CompletableFuture<>();
      shown = committed.minimalCompletionStage();
    }
    skipped.step(last, offset);
    last = offset;
    if (uncounted >= countingStep) {
      sink.count(uncounted);
      counted += uncounted;
      uncounted = 0;
    }
    return shown;
  }

  private Row fit(Row given, boolean deleting) {
    if (intake == null) {
      intake = sink.newIntake();
    }
    Row row = intake.fit(given);
    for (int key : keys) {
      if (intake.lacked(key)) {
        throw Refusals.invalid(
            "The row lacks the key's column %s. Give it in every row.",
            sink.schema().field(key).name());
      }
    }
    if (order >= 0 && row.isNull(order)) {
      throw Refusals.invalid(
          "The row has no %s, so it cannot be put in order. Give it one.", settings.latestBy());
    }
    if (!deleting) {
      intake.requireNotNull(row);
    }
    return row;
  }

  private void keep(long offset, Row row, boolean deleting) {
    if (builder == null) {
      builder = new Chunk.Builder(sink.schema(), expectedRows);
    }
    long before = builder.bytes();
    builder.add(offset, row, deleting);
    uncounted += builder.bytes() - before;
    if (builder.isFull()) {
      endChunk();
    }
  }

  private void endChunk() {
    if (builder != null) {
      Chunk chunk = builder.build(partition);
      chunks.add(chunk);
      expectedRows = chunk.rows().size();
      builder = null;
    }
  }

  /** Takes out what has come since the last cut, if anything has. */
  synchronized Optional<Piece> cut() {
    if (last == lastCut) {
      return Optional.empty();
    }
    endChunk();
    Piece piece = new Piece(partition, lastCut, last, chunks, committed);
    sink.count(-counted);
    counted = 0;
    uncounted = 0;
    chunks = new ArrayList<>();
    intake = null;
    // Room that is kept ready is not counted, and this partition may now be quiet.
    expectedRows = FIRST_ROWS;
    lastCut = last;
    return Optional.of(piece);
  }

  synchronized CompletableFuture<Void> committed() {
    return committed;
  }

  /**
   * Goes on from the table's offset, unless rows are under way, and returns the last offset that is
   * taken.
   */
  synchronized long restartAt(long committedOffset) {
    if (committed.isDone()) {
      last = committedOffset;
      lastCut = committedOffset;
      skipped = new SkippedOffsets();
    }
    return last;
  }
}
