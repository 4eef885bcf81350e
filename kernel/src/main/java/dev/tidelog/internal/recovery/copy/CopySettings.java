package dev.tidelog.internal.recovery.copy;

import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CopyProgress;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * How a copy is to run.
 *
 * @param pruneAfter how long pruning keeps what the source has removed
 * @param lastVersion the version at which the copy stops, or {@link #LATEST}
 */
public record CopySettings(
    Set<Option> options,
    FileWork work,
    Consumer<CopyProgress> progress,
    Duration pruneAfter,
    long lastVersion) {
  public static final long LATEST = Long.MAX_VALUE;

  /** What a copy does only when asked. */
  public enum Option {
    /** Report the plan, and change nothing. */
    PREVIEW,
    /** Delete what the source has cleaned and vacuumed. */
    PRUNE,
    /** Set a forked tail aside. */
    RESYNC,
    /** Carry on past live files that the source has lost. */
    SKIP_DAMAGED_FILES,
    /** Replace nothing in the replica, now or later. */
    APPEND_ONLY,
    /** Also copy the files that the log names outside the table, now and later. */
    MATERIALIZE,
    /** Go by a {@link Glance} where that shows nothing new. */
    GLANCE,
    /** Another pass follows soon, so an unchanged recovery point is renewed only now and then. */
    FOLLOWING
  }

  public boolean has(Option option) {
    return options.contains(option);
  }

  public CopySettings with(Option option) {
    return new CopySettings(
        EnumSet.of(option, options.toArray(Option[]::new)),
        work,
        progress,
        pruneAfter,
        lastVersion);
  }

  public CopySettings without(Option option) {
    Set<Option> rest = new HashSet<>(options);
    rest.remove(option);
    return new CopySettings(rest, work, progress, pruneAfter, lastVersion);
  }

  CopySettings upTo(long version) {
    return new CopySettings(options, work, progress, pruneAfter, version);
  }

  /**
   * Reads the state that the copy aims at. That fails if the source is no longer the table that it
   * was.
   */
  LogState goal(TableContext source) {
    return lastVersion == LATEST ? source.log().latest() : source.log().at(lastVersion);
  }
}
