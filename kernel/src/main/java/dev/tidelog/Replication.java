package dev.tidelog;

import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.recovery.audit.DelayLimits;
import dev.tidelog.internal.recovery.audit.Verifier;
import dev.tidelog.internal.recovery.copy.Copier;
import dev.tidelog.internal.recovery.copy.CopySettings;
import dev.tidelog.internal.recovery.copy.CopySettings.Option;
import dev.tidelog.internal.recovery.copy.Follower;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CopyProgress;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.VerifyReport;
import dev.tidelog.work.TaskRunner;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A source table and its replica, on any two stores. Immutable: each {@code with} method returns a
 * changed copy. It holds nothing open between calls, and never writes to the source.
 *
 * <pre>{@code
 * Replication backup = Replication.between("/data/sales", "s3a://backup/sales");
 * backup.copy();
 * boolean whole = backup.verify(Depth.CONTENT).isOk();
 * }</pre>
 */
public final class Replication {
  private final String source;
  private final String replica;
  private final TableOptions tableOptions;
  private Set<Option> options = Set.of();
  private @Nullable TaskRunner runner;
  private @Nullable Duration maxRpo;
  private Consumer<CopyProgress> progress = unheard -> {};

  private Replication(String source, String replica, TableOptions tableOptions) {
    this.source = source;
    this.replica = replica;
    this.tableOptions = tableOptions;
  }

  /** Names two tables by path or URI. The replica need not exist yet. */
  public static Replication between(String source, String replica) {
    return between(source, replica, TableOptions.defaults());
  }

  /** Does the same, with the options under which both are opened. */
  public static Replication between(String source, String replica, TableOptions options) {
    return new Replication(source, replica, options);
  }

  /**
   * Makes a copy also delete what the source has cleaned up and vacuumed, except what the latest
   * version or a pin needs. A file that the replica's log does not name is never deleted.
   */
  public Replication withPrune() {
    return with(Option.PRUNE);
  }

  /**
   * Makes a copy set a forked replica's own versions aside under {@code _tidelog}, as fail-back
   * needs. It is refused where the source is itself a replica of that table, or is the damaged one.
   */
  public Replication withResync() {
    return with(Option.RESYNC);
  }

  /**
   * Makes a copy warn and carry on where the source has lost a live file, instead of stopping
   * before it.
   */
  public Replication withDamagedFilesSkipped() {
    return with(Option.SKIP_DAMAGED_FILES);
  }

  /**
   * Hands the copying and hashing of files to a runner. Commits are still published here, in order.
   */
  public Replication withRunner(TaskRunner newRunner) {
    Replication changed = duplicate();
    changed.runner = newRunner;
    return changed;
  }

  /** Makes a verification find an error if {@link VerifyReport#rpo} is longer than a limit. */
  public Replication withMaxRpo(Duration limit) {
    Replication changed = duplicate();
    changed.maxRpo = limit;
    return changed;
  }

  /** Sets who hears how far a copy has come, on the copying thread. */
  public Replication withProgress(Consumer<CopyProgress> listener) {
    Replication changed = duplicate();
    changed.progress = listener;
    return changed;
  }

  /** Reports what {@link #copy} would do, and changes nothing. */
  public CopyReport plan() {
    return with(Option.PREVIEW).copy();
  }

  /**
   * Brings the replica up to the source's latest version. The replica is a valid table at every
   * instant, and a copy that was interrupted carries on where it stopped. Fails with {@code
   * REPLICA_DIVERGED} if the replica is another table or has forked.
   */
  public CopyReport copy() {
    return withBoth((from, to) -> Copier.copy(from, to.root(), settings(from, to)));
  }

  /**
   * Copies again after each pause, for as long as {@code carryOn} says so of the last report. An
   * interrupt ends it too. A store that fails is waited for, while any other failure is thrown.
   */
  public CopyReport follow(Duration pause, Predicate<CopyReport> carryOn) {
    return withBoth(
        (from, to) -> Follower.follow(from, to.root(), settings(from, to), pause, carryOn));
  }

  /** Judges the replica, whichever tool made it. One that is only behind is ok. */
  public VerifyReport verify(Depth depth) {
    return verify(depth, new DelayLimits(null, maxRpo));
  }

  /**
   * Does the same, and finds an error if the latest commits are further apart than {@code maxLag}.
   * That measures neither how long ago the copying stopped nor what would be lost: to raise an
   * alarm, use {@link #withMaxRpo}.
   */
  public VerifyReport verify(Depth depth, Duration maxLag) {
    return verify(depth, new DelayLimits(maxLag, maxRpo));
  }

  private VerifyReport verify(Depth depth, DelayLimits limits) {
    return limits.applyTo(
        withBoth((from, to) -> new Verifier(from, to, work(from, to), depth).verify()));
  }

  private CopySettings settings(TableContext from, TableContext to) {
    return new CopySettings(options, work(from, to), progress);
  }

  private FileWork work(TableContext from, TableContext to) {
    return new FileWork(from.root(), to.root(), runner);
  }

  private <T> T withBoth(BiFunction<TableContext, TableContext, T> work) {
    try (TableContext from = tableOptions.context(source);
        TableContext to = tableOptions.context(replica)) {
      return work.apply(from, to);
    }
  }

  private Replication with(Option option) {
    Replication changed = duplicate();
    changed.options = EnumSet.of(option, options.toArray(Option[]::new));
    return changed;
  }

  private Replication duplicate() {
    Replication copy = new Replication(source, replica, tableOptions);
    copy.options = options;
    copy.runner = runner;
    copy.maxRpo = maxRpo;
    copy.progress = progress;
    return copy;
  }
}
