package dev.tidelog;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.TimeBound;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.scan.ChangeFeed;
import dev.tidelog.internal.table.TableContext;
import java.time.Instant;
import java.util.function.LongSupplier;

/**
 * A query for the rows that some versions of a table inserted, updated and deleted. It is
 * immutable. With no bounds it covers every version that the log still has.
 *
 * <pre>{@code
 * try (Rows rows = Changes.of(table).since(yesterday).rows()) { ... }
 * }</pre>
 *
 * <p>A row has the table's columns and then {@code _change_type} ({@code insert}, {@code delete},
 * {@code update_preimage} or {@code update_postimage}), {@code _commit_version} and {@code
 * _commit_timestamp}, which is the time that time travel uses. While {@code
 * delta.enableChangeDataFeed} is off, all rows of a rewritten file show as deleted and inserted.
 */
public final class Changes {
  private final TableContext context;
  private final LongSupplier first;
  private final LongSupplier last;

  /** Two times can have no commit between them, but two versions in the wrong order are a slip. */
  private final boolean timed;

  private Changes(TableContext context, LongSupplier first, LongSupplier last, boolean timed) {
    this.context = context;
    this.first = first;
    this.last = last;
    this.timed = timed;
  }

  /** Returns the query for all of a table's changes. */
  public static Changes of(Table table) {
    TableLog log = table.context().log();
    return new Changes(table.context(), log::earliestVersion, () -> log.latest().version(), false);
  }

  /** Starts with this version's changes. */
  public Changes fromVersion(long version) {
    return new Changes(context, () -> context.log().at(version).version(), last, timed);
  }

  /** Ends with this version's changes. */
  public Changes toVersion(long version) {
    return new Changes(context, first, () -> version, timed);
  }

  /** Starts with the first commit at or after a time, which must not be after the latest commit. */
  public Changes since(Instant time) {
    return new Changes(context, resolving(time, TimeBound.AT_OR_AFTER), last, true);
  }

  /** Ends with the last commit at or before a time. */
  public Changes until(Instant time) {
    return new Changes(context, first, resolving(time, TimeBound.AT_OR_BEFORE_OR_LATEST), true);
  }

  private LongSupplier resolving(Instant time, TimeBound bound) {
    return () -> context.timeline().resolve(time, bound).version();
  }

  /**
   * Reads the changes in bounded memory, oldest version first. Within a version, all deletes and
   * preimages come before all inserts and postimages. Close them.
   */
  public Rows rows() {
    return Interrupts.explaining(this::open);
  }

  private Rows open() {
    long from = first.getAsLong();
    long to = last.getAsLong();
    if (from > (timed ? to + 1 : to)) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The changes would start at version %d and end at version %d. Put the earlier one first."
              .formatted(from, to));
    }
    return new ChangeFeed(context.log(), context.timeline(), from, to).rows();
  }
}
