package dev.tidelog;

import dev.tidelog.data.Rows;
import dev.tidelog.history.Commit;
import dev.tidelog.history.Cursor;
import dev.tidelog.housekeeping.Hold;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.follow.LogPosition;
import dev.tidelog.internal.follow.Step;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.pins.NamedHolds;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.schema.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table as it grows: a snapshot or a starting point, and then each commit in turn. One
 * thread polls, and any thread may acknowledge. It is usable while its table is open.
 *
 * <pre>{@code
 * TableFollower follower = TableFollower.after(table, saved).holding("billing", Duration.ofDays(7));
 * while (running) {
 *   follower.poll(Duration.ofSeconds(1)).ifPresent(batch -> {
 *     apply(batch.rows(), batch.cursor()); // in one transaction, for exactly once
 *     follower.acknowledge(batch.cursor());
 *   });
 * }
 * }</pre>
 */
public final class TableFollower {
  private static final Duration LOCAL_PAUSE = Duration.ofMillis(10);
  private static final Duration REMOTE_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_HOLD = Duration.ofDays(3650);

  /** A hold that does not move is written again once this part of its time has passed. */
  private static final int RENEWALS = 100;

  private final TableContext context;
  private final LogPosition position;
  private @Nullable String holdName;
  private Duration holdLength = Duration.ZERO;
  private long held = -1;
  private Instant renewed = Instant.EPOCH;

  private TableFollower(Table table, @Nullable Cursor cursor, @Nullable Instant since) {
    this.context = table.context();
    this.position = new LogPosition(context, cursor, since);
  }

  /** Starts with a snapshot of the version that is the latest at the first poll. */
  public static TableFollower of(Table table) {
    return new TableFollower(table, null, null);
  }

  /** Starts with the first commit at or after a time, which must not be in the future. */
  public static TableFollower since(Table table, Instant time) {
    return new TableFollower(table, null, time);
  }

  /** Starts with the commit after a cursor, which may come from another copy of the table. */
  public static TableFollower after(Table table, Cursor cursor) {
    return new TableFollower(table, cursor, null);
  }

  /**
   * Keeps what has not been {@linkplain #acknowledge acknowledged} from Tidelog's cleanup and
   * vacuum, from the next poll on. Give each consumer a name of its own. Returns this follower.
   *
   * @param length how long the hold outlasts the last poll
   */
  public synchronized TableFollower holding(String name, Duration length) {
    if (length.isNegative() || length.isZero() || length.compareTo(LONGEST_HOLD) > 0) {
      throw Refusals.invalid(
          "A hold cannot last %s. Give a positive time of up to ten years.", length);
    }
    holdName = NamedHolds.requireName(name);
    holdLength = length;
    renewed = Instant.EPOCH;
    return this;
  }

  /**
   * Returns the next batch, or empty if the follower has caught up. After a failure it stands where
   * it stood. It fails with {@code CURSOR_DIVERGED} if the table lacks a commit that was read, and
   * with {@code VERSION_UNAVAILABLE} if cleanup has passed it. A replica that is behind gives empty
   * polls.
   */
  public Optional<Batch> poll() {
    return Interrupts.explaining(
        () -> {
          Optional<Step> step = position.peek();
          if (position.isFound()) {
            keepHold(position.cursor().orElseThrow().version());
          } else {
            step.ifPresent(
                first ->
                    keepHold(
                        Math.max(
                            0,
                            first.cursor().version()
                                - (first.replaced().isEmpty() && first.isSnapshot() ? 0 : 1))));
          }
          step.ifPresent(position::moveTo);
          return step.map(Batch::new);
        });
  }

  /**
   * Does the same, but waits about this long for a commit. It looks every 10 ms on local disk, and
   * else every 250 ms.
   */
  public Optional<Batch> poll(Duration wait) {
    Duration pause = context.root().isLocal() ? LOCAL_PAUSE : REMOTE_PAUSE;
    for (Duration left = wait; ; left = left.minus(pause)) {
      Optional<Batch> batch = poll();
      if (batch.isPresent() || left.isNegative() || left.isZero()) {
        return batch;
      }
      Duration nap = left.compareTo(pause) < 0 ? left : pause;
      Interrupts.explaining(
          () -> {
            context.environment().sleeper().sleep(nap);
            return nap;
          });
    }
  }

  /**
   * Returns the place after the last batch. It is empty until the first poll, unless one was given.
   */
  public Optional<Cursor> cursor() {
    return position.cursor();
  }

  /** Moves the hold, if there is one, up to a cursor that you have stored. That takes no commit. */
  public synchronized void acknowledge(Cursor stored) {
    if (held >= 0 && stored.version() > held) {
      Interrupts.explaining(() -> place(stored.version()));
    }
  }

  /** Returns a table's holds by name, with those that have expired. */
  public static List<Hold> holdsOn(Table table) {
    return Interrupts.explaining(() -> NamedHolds.all(table.context().root()));
  }

  /**
   * Removes a hold, or fails with {@code INVALID_INPUT}. A follower that still runs makes it again.
   */
  public static void release(Table table, String name) {
    NamedHolds.release(table.context().root(), name);
  }

  private synchronized void keepHold(long start) {
    Duration age = Duration.between(renewed, context.environment().clock().instant());
    if (age.abs().compareTo(holdLength.dividedBy(RENEWALS)) >= 0 || renewed.equals(Instant.EPOCH)) {
      place(held < 0 ? start : held);
    }
  }

  private long place(long version) {
    Instant now = context.environment().clock().instant();
    if (holdName != null) {
      NamedHolds.place(context.root(), holdName, version, now.plus(holdLength));
    }
    renewed = now;
    held = version;
    return version;
  }

  /** One version of the table. Every commit is a batch, also one that changes no row. */
  public static final class Batch {
    private final Step step;

    private Batch(Step step) {
      this.step = step;
    }

    /**
     * Returns the version, its time and its operation. In-commit timestamps rise from batch to
     * batch.
     */
    public Commit commit() {
      return step.commit();
    }

    /** Returns the place after this batch. */
    public Cursor cursor() {
      return step.cursor();
    }

    /** Returns the table's columns at this version. */
    public Schema schema() {
      return step.state().metadata().schema();
    }

    /** Tells whether this commit changed a column's name, type, place or nullability. */
    public boolean changesSchema() {
      return step.changesSchema();
    }

    /**
     * Tells whether the rows are the whole table, which takes the place of all that came before. So
     * it is at the start, and after a commit that replaces the table or restores other columns.
     */
    public boolean isSnapshot() {
      return step.isSnapshot();
    }

    /**
     * Reads the rows, with the columns and in the order of {@link Changes}. Rows that the commit
     * only carried to another file are left out. Each call reads them anew. Close them.
     */
    public Rows rows() {
      return Interrupts.explaining(step.rows()).rows();
    }

    /**
     * Reads, as deletes and in their own columns, the rows that a snapshot in mid-stream replaces.
     */
    public Optional<Rows> replacedRows() {
      return step.replaced().map(rows -> Interrupts.explaining(rows).rows());
    }
  }
}
