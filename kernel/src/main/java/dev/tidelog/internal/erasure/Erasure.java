package dev.tidelog.internal.erasure;

import dev.tidelog.error.ConflictException;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.VersionRange;
import dev.tidelog.history.WriteResult;
import dev.tidelog.history.WriteResult.Outcome;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.cleanup.LogTruncation;
import dev.tidelog.internal.commit.ApplicationVersions;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.expiry.DeletionTally;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.ErasureMark;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.operation.Job;
import dev.tidelog.internal.operation.OperationRunner;
import dev.tidelog.internal.operation.PreparedChange;
import dev.tidelog.internal.operation.Purge;
import dev.tidelog.internal.pins.ClaimFile;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.write.WriteSettings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One erasure. Each step looks at the table as it is, so running it again finishes a run that died.
 */
public final class Erasure {
  private static final String OPERATION = "ERASE";

  /**
   * A new value makes every write in flight conflict. Appends would overlook a key that starts with
   * {@code tidelog.}.
   */
  private static final String FENCE = "tidelog-erasure.fence";

  private static final int MAX_ATTEMPTS = 10;

  /**
   * What a run did, or would do.
   *
   * @param deletion its earliest version is the first that is kept
   * @param unexamined files that may hold the rows, and are not the table's to delete
   */
  public record Result(
      Outcome outcome,
      long version,
      long rows,
      Optional<VersionRange> givenUp,
      DeletionReport deletion,
      List<String> unexamined) {}

  private final TableContext table;
  private final TableRoot root;
  private final WriteSettings settings;
  private final Filter where;
  private final LogState start;
  private final long earliest;
  private final RowProbe probe;
  private final Traces traces;
  private long rows;
  private boolean committed;

  private Erasure(TableContext table, WriteSettings settings, Filter where) {
    this.table = table;
    this.root = table.root();
    this.settings = settings;
    this.where = where;
    // The files of a checkpoint in the making would look like a dead writer's.
    table.committer().awaitPostCommitTasks();
    this.start = table.log().latest();
    if (settings.preview()) {
      table.committer().requireCommittable(start);
    } else {
      table.committer().requireWritable(start);
    }
    CatalogRules.requireOwnMaintenance(start, "erase rows from");
    this.earliest = table.log().earliestVersion();
    this.probe = new RowProbe(start, where);
    this.traces = new Traces(start, where, probe);
  }

  public static Result run(TableContext table, WriteSettings settings, Filter where) {
    return table.committer().writing(() -> new Erasure(table, settings, where).run());
  }

  private Result run() {
    if (ApplicationVersions.areWritten(settings.applications(), start.transactions())) {
      return new Result(
          Outcome.ALREADY_WRITTEN,
          start.version(),
          0,
          Optional.empty(),
          new DeletionTally().report(Instant.EPOCH, earliest),
          List.of());
    }
    // What lies before an earlier erasure is given up already, though a crash may have left some.
    long marked = ErasureMark.newestIn(start.log());
    long base = new LogTruncation(start, marked).isAllowed() ? marked : 0;
    boolean givesUp = traces.inFilesOf(start) || traces.inLogFrom(base);
    if (givesUp && !new LogTruncation(start, start.version() + 1).isAllowed()) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "The table feature checkpointProtection keeps the checkpoints of "
              + root
              + " beyond its latest version, and they may hold the rows. Nothing was changed. Drop that feature in Spark first.");
    }
    if (settings.preview()) {
      return preview(givesUp, base);
    }
    Sweep sweep;
    if (givesUp) {
      ClaimFile intent = Sweep.claim(table, start, start.version() + 1);
      try {
        sweep = removeRows();
      } finally {
        intent.withdraw();
      }
    } else {
      sweep = fenced(base, Strays.find(start, probe, traces));
    }
    DeletionReport deletion = sweep.run();
    if (givesUp) {
      requireNotRestored(sweep.base());
    }
    Set<String> unexamined = new TreeSet<>(sweep.unexamined());
    if (sweep.base() > 0 && deletion.failed().isEmpty()) {
      // A cleanup may have taken the commits that named a file, before the sweep could read them.
      Strays unnamed = Strays.find(table.log().latest(), probe, traces);
      unexamined.addAll(unnamed.foreign());
      if (!unnamed.orphans().isEmpty()) {
        deletion = sum(deletion, fenced(sweep.base(), unnamed).run());
      }
    }
    if (deletion.failed().isEmpty() && !settings.applications().isEmpty()) {
      // Last, so that a repeat is skipped only once nothing is left to do.
      commit(head -> Change.of(OPERATION, settings.applications()));
    }
    return new Result(
        committed || !deletion.deleted().isEmpty() ? Outcome.COMMITTED : Outcome.NOTHING_TO_DO,
        table.log().lastSeen().version(),
        rows,
        before(sweep.base()),
        deletion,
        List.copyOf(unexamined));
  }

  /** A restore can commit between the base and the sweep's claim, and bring the old files back. */
  private void requireNotRestored(long base) {
    LogState head = table.log().latest();
    Traces later = new Traces(head, where, new RowProbe(head, where));
    for (long next = base + 1; next <= head.version(); next++) {
      long version = next;
      if (head.log().info(version).filter(CommitInfo::isRestore).isPresent()
          && later.inCommit(() -> head.log().actions(version), "")) {
        throw new TidelogException(
            ErrorCode.CONFLICT,
            "Version "
                + version
                + " of "
                + root
                + " is a restore that has brought back rows while they were being erased. Erase again.");
      }
    }
  }

  /** Returns the sweep of some strays, once no write in flight can commit one of them. */
  private Sweep fenced(long base, Strays strays) {
    if (!strays.orphans().isEmpty()) {
      commit(head -> Change.of(OPERATION, fence(head, strays)));
    }
    return new Sweep(table, base, strays);
  }

  /** Joins a sweep's report with that of a later one. Only the later can have failures. */
  private static DeletionReport sum(DeletionReport first, DeletionReport second) {
    return new DeletionReport(
        first.cutoff(),
        Stream.concat(first.deleted().stream(), second.deleted().stream()).toList(),
        first.bytes() + second.bytes(),
        second.failed(),
        second.earliestVersion());
  }

  /** Rewrites the files, and commits the version that the log will start with. */
  private Sweep removeRows() {
    for (int attempt = 1; ; attempt++) {
      try {
        WriteResult purged =
            new OperationRunner(table, WriteSettings.of(settings.approval())).run(this::purge);
        rows += purged.rowsRemoved();
        Strays strays = Strays.find(table.log().latest(), probe, traces);
        // The commit before names the old files, and with them their partition values.
        LogState base =
            commit(
                head ->
                    Change.of(OPERATION, fence(head, strays))
                        .withExtension(ErasureMark.MEMBER, JsonObject.EMPTY));
        if (!new Traces(base, where, new RowProbe(base, where)).inFilesOf(base)) {
          return new Sweep(table, base.version(), strays);
        }
        throw new ConflictException(
            ConflictException.Kind.CONCURRENT_APPEND,
            base.version(),
            "follows a write of rows that are to be erased");
      } catch (ConflictException overtaken) {
        if (attempt == MAX_ATTEMPTS) {
          throw overtaken;
        }
      }
    }
  }

  private PreparedChange purge(Job job) {
    return Purge.prepare(job, OPERATION, where);
  }

  /** An orphan may belong to a write in flight, which must not commit once the file is gone. */
  private static List<Action> fence(LogState head, Strays strays) {
    return strays.orphans().isEmpty()
        ? List.of()
        : List.of(head.metadata().withProperty(FENCE, "1:" + (head.version() + 1)));
  }

  private LogState commit(Function<LogState, Change> change) {
    committed = true;
    return table
        .committer()
        .commit(head -> Optional.of(change.apply(head).withoutCleanup()))
        .state();
  }

  private Result preview(boolean givesUp, long earlierBase) {
    Set<String> removed = Set.of();
    long base = earlierBase;
    if (givesUp) {
      WriteResult purged =
          new OperationRunner(table, WriteSettings.of(settings.approval()).previewing())
              .run(this::purge);
      rows = purged.rowsRemoved();
      removed = Set.copyOf(purged.removedFiles());
      base = start.version() + (removed.isEmpty() ? 1 : 2);
    }
    Sweep sweep = new Sweep(table, base, Strays.find(start, probe, traces));
    DeletionReport deletion = sweep.preview(start, removed);
    boolean changes =
        givesUp || !deletion.deleted().isEmpty() || !settings.applications().isEmpty();
    return new Result(
        changes ? Outcome.PREVIEW : Outcome.NOTHING_TO_DO,
        start.version(),
        rows,
        before(base),
        deletion,
        sweep.unexamined());
  }

  private Optional<VersionRange> before(long base) {
    return base > earliest ? Optional.of(new VersionRange(earliest, base - 1)) : Optional.empty();
  }
}
