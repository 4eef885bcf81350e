package dev.tidelog.flink;

import dev.tidelog.Snapshot;
import dev.tidelog.Split;
import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Cursor;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.util.FlinkRuntimeException;
import org.jspecify.annotations.Nullable;

/**
 * Plans the snapshot once, and gives a split to each reader that asks. Its state is what no reader
 * has yet.
 *
 * <p>A change must not overtake the row that it changes, which another reader may have sent. So the
 * commits are given out last, once a checkpoint has passed through the job behind the whole
 * snapshot.
 */
final class Assigner implements SplitEnumerator<Assignment, Optional<List<Assignment>>> {
  /** Empty before the plan is made. */
  static final StateFormat<Optional<List<Assignment>>> FORMAT =
      new StateFormat<>(
          (state, out) -> {
            out.writeBoolean(state.isPresent());
            if (state.isPresent()) {
              Assignment.FORMAT.writeAll(state.get(), out);
            }
          },
          in -> in.readBoolean() ? Optional.of(Assignment.FORMAT.readAll(in)) : Optional.empty());

  private static final long NEVER = Long.MAX_VALUE;

  private final SourceSettings settings;
  private final SplitEnumeratorContext<Assignment> context;
  private final Deque<Assignment> pending = new ArrayDeque<>();
  private final Set<Integer> waiting = new LinkedHashSet<>();
  private boolean planned;

  /** The first checkpoint that began with the snapshot all sent. */
  private long behindSnapshot = NEVER;

  private boolean snapshotArrived;

  Assigner(
      SourceSettings settings,
      SplitEnumeratorContext<Assignment> context,
      Optional<List<Assignment>> state) {
    this.settings = settings;
    this.context = context;
    this.planned = state.isPresent();
    this.snapshotArrived = !settings.startsWithSnapshot();
    state.ifPresent(pending::addAll);
  }

  @Override
  public void start() {
    if (!planned) {
      context.callAsync(
          this::plan,
          (plan, failure) -> {
            if (failure != null) {
              throw new FlinkRuntimeException(
                  "The scan of "
                      + settings.address()
                      + " cannot be planned. "
                      + failure.getMessage(),
                  failure);
            }
            pending.addAll(plan);
            planned = true;
            serve();
          });
    }
  }

  private List<Assignment> plan() {
    if (!settings.startsWithSnapshot()) {
      return List.of(Assignment.changes(Optional.empty(), Long.MIN_VALUE));
    }
    try (Table table = settings.address().open()) {
      Snapshot chosen = settings.snapshot(table);
      Instant time = chosen.time().timestamp();
      // The first commit at or after a version's time is that version. This places the hold too.
      Optional<Cursor> cursor =
          Optional.ofNullable(settings.following())
              .map(
                  following ->
                      following
                          .held(TableFollower.since(table, time))
                          .poll()
                          .orElseThrow()
                          .cursor());
      if (cursor.isPresent() && cursor.get().version() != chosen.version()) {
        throw new TidelogException(
            ErrorCode.CONFLICT,
            "The history of %s changed while version %d was looked up. Start the job again."
                .formatted(settings.address(), chosen.version()));
      }
      List<Assignment> plan = new ArrayList<>();
      try (Stream<Split> splits = settings.scan(chosen).splits(settings.splitSize())) {
        splits.forEachOrdered(
            split ->
                plan.add(Assignment.of(plan.size(), split, chosen.version(), time.toEpochMilli())));
      }
      if (cursor.isPresent()) {
        plan.add(Assignment.changes(cursor, time.toEpochMilli()));
      }
      return plan;
    }
  }

  private void serve() {
    waiting.retainAll(context.registeredReaders().keySet());
    for (int reader : planned ? List.copyOf(waiting) : List.<Integer>of()) {
      if (pending.isEmpty()) {
        context.signalNoMoreSplits(reader);
      } else if (!pending.element().isChanges()
          || snapshotArrived
          || context.currentParallelism() == 1) {
        context.assignSplit(pending.remove(), reader);
      } else {
        return;
      }
      waiting.remove(reader);
    }
  }

  @Override
  public void handleSplitRequest(int reader, @Nullable String host) {
    waiting.add(reader);
    serve();
  }

  @Override
  public void addSplitsBack(List<Assignment> returned, int reader) {
    waiting.remove(reader);
    // A failed reader goes back to the last checkpoint, which may be in the middle of a split.
    behindSnapshot = NEVER;
    returned.forEach(
        work -> {
          if (work.isChanges()) {
            pending.addLast(work);
          } else {
            pending.addFirst(work);
          }
        });
    serve();
  }

  @Override
  public void addReader(int reader) {}

  @Override
  public Optional<List<Assignment>> snapshotState(long checkpoint) {
    if (planned && waiting.size() == context.currentParallelism()) {
      behindSnapshot = Math.min(behindSnapshot, checkpoint);
    }
    return planned ? Optional.of(List.copyOf(pending)) : Optional.empty();
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    snapshotArrived |= checkpoint >= behindSnapshot;
    serve();
  }

  @Override
  public void close() {}
}
