package dev.tidelog;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.recovery.CutEntries;
import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.recovery.audit.DelayLimits;
import dev.tidelog.internal.recovery.audit.Verifier;
import dev.tidelog.internal.recovery.copy.Copier;
import dev.tidelog.internal.recovery.copy.CopySettings;
import dev.tidelog.internal.recovery.copy.CopySettings.Option;
import dev.tidelog.internal.recovery.copy.Follower;
import dev.tidelog.internal.recovery.copy.Restore;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CopyProgress;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Cut;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.VerifyReport;
import dev.tidelog.work.TaskRunner;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Optional;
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
  private final TableOptions sourceOptions;
  private final TableOptions replicaOptions;
  private Set<Option> options = Set.of();
  private @Nullable TaskRunner runner;
  private @Nullable Duration maxRpo;
  private Duration pruneAfter = Duration.ZERO;
  private @Nullable Instant asOf;
  private Consumer<CopyProgress> progress = unheard -> {};

  private Replication(
      String source, String replica, TableOptions sourceOptions, TableOptions replicaOptions) {
    this.source = source;
    this.replica = replica;
    this.sourceOptions = sourceOptions;
    this.replicaOptions = replicaOptions;
  }

  /** Names two tables by path or URI. The replica need not exist yet. */
  public static Replication between(String source, String replica) {
    return between(source, replica, TableOptions.defaults());
  }

  /** Does the same, with the options under which both are opened. */
  public static Replication between(String source, String replica, TableOptions options) {
    return between(source, options, replica, options);
  }

  /**
   * Does the same with options for each, as for two accounts. The replica's clock records its
   * recovery point.
   */
  public static Replication between(
      String source, TableOptions sourceOptions, String replica, TableOptions replicaOptions) {
    return new Replication(source, replica, sourceOptions, replicaOptions);
  }

  /**
   * Takes the two locations as folders, and does the same for every table at any depth beneath the
   * source.
   */
  public WarehouseReplication recursively() {
    return new WarehouseReplication(
        this, warehouse(source, sourceOptions), warehouse(replica, replicaOptions), null);
  }

  private Warehouse warehouse(String location, TableOptions itsOptions) {
    Warehouse warehouse = Warehouse.at(location, itsOptions);
    return runner == null ? warehouse : warehouse.withRunner(runner);
  }

  /**
   * Makes a copy also delete what the source has cleaned up and vacuumed, except what the latest
   * version or a pin needs. A file that the replica's log does not name is never deleted.
   */
  public Replication withPrune() {
    return with(Option.PRUNE);
  }

  /**
   * Makes a copy prune, but only what it first saw gone from the source at least this long ago.
   * Until then the replica outlives a mistaken or hostile vacuum.
   */
  public Replication withPruneAfter(Duration window) {
    if (window.isNegative()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The time before pruning cannot be negative, as " + window + " is.");
    }
    Replication changed = withPrune();
    changed.pruneAfter = window;
    return changed;
  }

  /**
   * Records in the replica that no copy or repair may replace a commit or a file there, whatever
   * its options. An edit at the source then fails a copy with {@code REPLICA_DIVERGED}. A promotion
   * lifts the rule.
   */
  public Replication withAppendOnly() {
    return with(Option.APPEND_ONLY);
  }

  /**
   * Makes {@link #copy} produce a writable table with the source's history up to an instant, in a
   * new place. It fails with {@code TIME_BEFORE_EARLIEST} if the table did not exist yet, and with
   * {@code TIME_AFTER_LATEST} if the source is a replica that was not known to be current then.
   */
  public Replication asOf(Instant instant) {
    Replication changed = duplicate();
    changed.asOf = instant;
    return changed;
  }

  /**
   * Makes a copy set a forked replica's own versions aside under {@code _tidelog}, as fail-back
   * needs. It is refused where the source is itself a replica of that table, or is the damaged one.
   */
  public Replication withResync() {
    return with(Option.RESYNC);
  }

  /**
   * Makes a copy also bring the files that the log names outside the table, as a shallow clone's
   * does. Tidelog then reads those copies, and a promotion points every engine at them. The replica
   * records the choice, so later copies keep to it.
   */
  public Replication withMaterialize() {
    return with(Option.MATERIALIZE);
  }

  /**
   * Makes a copy warn and carry on where the source has lost a live file, instead of stopping
   * before it.
   */
  public Replication withDamagedFilesSkipped() {
    return with(Option.SKIP_DAMAGED_FILES);
  }

  /**
   * Hands the listing, copying and hashing of files to a runner. Commits are still published here,
   * in order.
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
    return withBoth(
        (from, to) -> copy(from, to).orElseThrow(() -> tooEarly(from.root() + " did not exist")));
  }

  TidelogException tooEarly(String subject) {
    return new TidelogException(
        ErrorCode.TIME_BEFORE_EARLIEST, subject + " yet at " + asOf + ". Choose a later time.");
  }

  boolean restores() {
    return asOf != null;
  }

  /** Returns empty if the table is left out, since it did not exist yet. */
  Optional<CopyReport> copy(TableContext from, TableContext to) {
    return asOf == null
        ? Optional.of(Copier.copy(from, to.root(), settings(from, to)))
        : CutEntries.at(from, "", asOf).map(entry -> restore(from, entry, to));
  }

  CopyReport restore(TableContext from, Cut.Entry entry, TableContext to) {
    if (options.contains(Option.PRUNE)
        || options.contains(Option.RESYNC)
        || options.contains(Option.APPEND_ONLY)) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "A copy as of a time makes a new table, so it cannot prune, resync or be append-only. Leave that out.");
    }
    return Restore.run(from, entry, to, settings(from, to));
  }

  void requireLatest(String verb) {
    if (asOf != null) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "A copy as of a time is made once, and there is nothing to "
              + verb
              + ". Leave the time out.");
    }
  }

  /**
   * Copies again after each pause, for as long as {@code carryOn} says so of the last report. An
   * interrupt ends it too. A store that fails is waited for, while any other failure is thrown.
   */
  public CopyReport follow(Duration pause, Predicate<CopyReport> carryOn) {
    requireLatest("follow");
    return withBoth(
        (from, to) -> Follower.follow(from, to.root(), settings(from, to), pause, carryOn));
  }

  /** Judges the replica, whichever tool made it. One that is only behind is ok. */
  public VerifyReport verify(Depth depth) {
    return withBoth((from, to) -> verify(from, to, depth, null));
  }

  /**
   * Does the same, and finds an error if the latest commits are further apart than {@code maxLag}.
   * That measures neither how long ago the copying stopped nor what would be lost: to raise an
   * alarm, use {@link #withMaxRpo}.
   */
  public VerifyReport verify(Depth depth, Duration maxLag) {
    return withBoth((from, to) -> verify(from, to, depth, maxLag));
  }

  VerifyReport verify(TableContext from, TableContext to, Depth depth, @Nullable Duration maxLag) {
    requireLatest("verify");
    return new DelayLimits(maxLag, maxRpo)
        .applyTo(new Verifier(from, to, work(from, to), depth).verify());
  }

  CopySettings settings(TableContext from, TableContext to) {
    return new CopySettings(options, work(from, to), progress, pruneAfter, CopySettings.LATEST);
  }

  private FileWork work(TableContext from, TableContext to) {
    return new FileWork(from.root(), to.root(), runner);
  }

  private <T> T withBoth(BiFunction<TableContext, TableContext, T> work) {
    try (TableContext from = sourceOptions.context(source);
        TableContext to = replicaOptions.context(replica)) {
      return work.apply(from, to);
    }
  }

  Replication with(Option option) {
    Replication changed = duplicate();
    changed.options = EnumSet.of(option, options.toArray(Option[]::new));
    return changed;
  }

  private Replication duplicate() {
    Replication copy = new Replication(source, replica, sourceOptions, replicaOptions);
    copy.pruneAfter = pruneAfter;
    copy.asOf = asOf;
    copy.options = options;
    copy.runner = runner;
    copy.maxRpo = maxRpo;
    copy.progress = progress;
    return copy;
  }
}
