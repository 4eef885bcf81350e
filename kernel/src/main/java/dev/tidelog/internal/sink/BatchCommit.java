package dev.tidelog.internal.sink;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ConflictException;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.merge.MergeOperation;
import dev.tidelog.internal.merge.UpsertRules;
import dev.tidelog.internal.operation.Insertion;
import dev.tidelog.internal.operation.Job;
import dev.tidelog.internal.operation.OperationRunner;
import dev.tidelog.internal.operation.PreparedChange;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.write.WriteSettings;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Commits one batch with its offsets. The offsets make a repeat harmless, so failures that may pass
 * are tried again.
 */
final class BatchCommit {
  private static final int MAX_ATTEMPTS = 7;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(50);
  private static final Set<ErrorCode> MAY_PASS =
      Set.of(
          ErrorCode.CONFLICT,
          ErrorCode.STORAGE_FAILURE,
          ErrorCode.OUTCOME_UNKNOWN,
          ErrorCode.VERSION_UNAVAILABLE);
  private static final Field DELETES = Field.of("_tidelog_sink_deletes", PrimitiveType.BOOLEAN);

  private final TableContext table;
  private final SinkSettings settings;
  private final Schema schema;
  private final List<Piece> pieces;
  private List<Chunk> chunks;
  private boolean overtaken;

  BatchCommit(TableContext table, SinkSettings settings, Schema schema, List<Piece> pieces) {
    this.table = table;
    this.settings = settings;
    this.schema = schema;
    this.pieces = pieces;
    this.chunks = pieces.stream().flatMap(piece -> piece.chunks().stream()).toList();
  }

  void run() {
    TidelogException unknown = null;
    for (int attempt = 1; ; attempt++) {
      try {
        writeGoodRows();
        return;
      } catch (TidelogException failure) {
        unknown = failure.code() == ErrorCode.OUTCOME_UNKNOWN ? failure : unknown;
        if (overtaken || attempt == MAX_ATTEMPTS || !MAY_PASS.contains(failure.code())) {
          // Any other code would promise that the table is unchanged.
          throw unknown != null ? unknown : failure;
        }
        table.environment().sleeper().sleep(FIRST_PAUSE.multipliedBy(1L << (attempt - 1)));
      }
    }
  }

  private void writeGoodRows() {
    try {
      write();
    } catch (TidelogException failure) {
      if (failure.code() != ErrorCode.INVALID_INPUT) {
        throw failure;
      }
      // A write of which only some offsets are new has this code too.
      LogState latest = table.log().latest();
      requireOffsetsUnmoved(latest);
      RowRules rules = new RowRules(latest.metadata(), schema, table.environment().clock());
      chunks = chunks.stream().map(chunk -> withoutBadRows(chunk, rules)).toList();
      write();
    }
  }

  private void write() {
    WriteSettings write = WriteSettings.of((before, after) -> {});
    for (Piece piece : pieces) {
      write =
          write.withApplication(
              AppTransaction.of(settings.applicationOf(piece.partition()), piece.last()));
    }
    OperationRunner runner = new OperationRunner(table, write);
    if (!settings.upserts() || chunks.isEmpty()) {
      runner.run(
          checked(
              job ->
                  Insertion.append(
                      job, rowsOf(schema, chunks.stream().map(Chunk::rows).toList()))));
      return;
    }
    try (MergeOperation upsert =
        new UpsertRules(
                settings.keys(), settings.latestBy(), Filter.eq(DELETES.name(), true), false)
            .ofEvents(events())) {
      runner.follow(checked(upsert::on));
    }
  }

  /**
   * What moves an offset after this check is a conflict, so the batch follows the very offsets that
   * it saw.
   */
  private Function<Job, PreparedChange> checked(Function<Job, PreparedChange> operation) {
    return job -> {
      requireOffsetsUnmoved(job.basis());
      return operation.apply(job);
    };
  }

  private void requireOffsetsUnmoved(LogState state) {
    for (Piece piece : pieces) {
      long offset = settings.offsetIn(state, piece.partition());
      if (offset != piece.after()) {
        overtaken = true;
        throw new ConflictException(
            ConflictException.Kind.SAME_APPLICATION,
            state.version(),
            "has the offset "
                + offset
                + " for "
                + Refusals.quote(piece.partition())
                + " where this sink left "
                + piece.after()
                + (offset > piece.after()
                    ? ", so a second sink is named " + settings.name()
                    : ", so commits were lost in a fail-over, or the offset has expired"));
      }
    }
  }

  private Rows events() {
    Schema flagged =
        new Schema(Stream.concat(schema.fields().stream(), Stream.of(DELETES)).toList());
    return rowsOf(
        flagged,
        chunks.stream()
            .map(
                chunk -> {
                  int size = chunk.rows().size();
                  Vector flags =
                      new NumberVector(
                          PrimitiveType.BOOLEAN,
                          size,
                          IntStream.range(0, size)
                              .mapToLong(row -> chunk.deletes().get(row) ? 1 : 0)
                              .toArray(),
                          null);
                  return Batching.batch(
                      flagged, size, i -> i < schema.size() ? chunk.rows().column(i) : flags);
                })
            .toList());
  }

  private Chunk withoutBadRows(Chunk chunk, RowRules rules) {
    BitSet kept = new BitSet();
    kept.set(0, chunk.rows().size());
    int[] written = kept.stream().filter(row -> !chunk.deletes().get(row)).toArray();
    if (refusal(rules, chunk.rows().select(written)).isEmpty()) {
      return chunk;
    }
    for (int row : written) {
      refusal(rules, chunk.rows().select(row))
          .ifPresent(
              why -> {
                settings.refuse(
                    chunk.partition(), chunk.offsets().get(row), chunk.rows().row(row), why);
                kept.clear(row);
              });
    }
    return chunk.select(kept);
  }

  private Optional<TidelogException> refusal(RowRules rules, ColumnBatch batch) {
    try {
      rules.apply(rowsOf(schema, List.of(batch))).forEachRemaining(passed -> {});
      return Optional.empty();
    } catch (TidelogException numbered) {
      if (numbered.code() != ErrorCode.INVALID_INPUT) {
        throw numbered;
      }
      return Optional.of(numbered.getCause() instanceof TidelogException cause ? cause : numbered);
    }
  }

  private static Rows rowsOf(Schema columns, List<ColumnBatch> batches) {
    return ColumnBatches.of(columns, batches).rows();
  }
}
