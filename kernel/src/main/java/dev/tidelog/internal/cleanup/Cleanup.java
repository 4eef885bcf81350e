package dev.tidelog.internal.cleanup;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expiry.Cutoff;
import dev.tidelog.internal.expiry.DeleteTask;
import dev.tidelog.internal.expiry.DeletionTally;
import dev.tidelog.internal.expiry.LogFolder;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.pins.Claim;
import dev.tidelog.internal.pins.ClaimFile;
import dev.tidelog.internal.pins.NamedHolds;
import dev.tidelog.internal.pins.PinHistory;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.storage.Entry;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;

/** One log cleanup, by commit time. It makes no commit. */
public final class Cleanup {
  private static final int FILES_BETWEEN_CHECKS = 1000;

  private final TableContext table;
  private final TableRoot root;
  private final CommitLog commitLog;
  private final Instant now;
  private final LogState head;
  private final Instant cutoff;
  private final PinHistory pinHistory;
  private final LogFolder folder;
  private final Optional<CleanupPlan> plan;

  /** Plans a cleanup, and changes nothing. */
  public Cleanup(TableContext table, Instant now) {
    this.table = table;
    this.root = table.root();
    this.commitLog = CommitLog.of(root);
    this.now = now;
    this.head = requireCleanable(table.log().latest());
    this.cutoff = cutoff(head, now);
    this.pinHistory = PinHistory.upTo(head);
    NavigableSet<Long> kept = pinHistory.pinnedVersions();
    kept.add(NamedHolds.oldest(root, now));
    this.folder = new LogFolder(root, head.version());
    kept.add(new Cutoff(cutoff, table.timeline().afresh(head)).newestPast(folder.commits()));
    this.plan = CleanupPlan.keeping(head, folder, kept.first(), now);
  }

  /** Tells whether a table lets its log expire without being asked. */
  public static boolean isAutomatic(LogState state) {
    return !CatalogRules.isManaged(state)
        && Boolean.parseBoolean(
            state
                .metadata()
                .configuration()
                .getOrDefault(TableProperties.EXPIRED_LOG_CLEANUP, "true")
                .strip());
  }

  /** Returns the midnight, in UTC, up to which commits have expired. */
  static Instant cutoff(LogState state, Instant now) {
    return now.minus(TableProperties.logRetention(state.metadata())).truncatedTo(ChronoUnit.DAYS);
  }

  /** Reports what {@link #run} would delete. */
  public DeletionReport preview() {
    return DeletionTally.expected(plan.map(CleanupPlan::files).orElse(List.of()))
        .report(
            cutoff,
            plan.map(found -> found.base().version()).orElseGet(table.log()::earliestVersion));
  }

  public DeletionReport run() {
    DeletionTally tally = new DeletionTally();
    if (plan.isPresent() && !(plan.get().expired().isEmpty() && plan.get().leftovers().isEmpty())) {
      root.requireWritable();
      ClaimFile intent = ClaimFile.publish(root, claim(plan.get()));
      try {
        confirm(plan.get(), intent).ifPresent(confirmed -> delete(confirmed, intent, tally));
      } catch (RuntimeException failure) {
        intent.withdraw();
        throw failure;
      }
      intent.withdraw();
    }
    return tally.report(cutoff, table.log().earliestVersion());
  }

  /** Gives way to the pins and holds that came before the intent could be seen. */
  private Optional<CleanupPlan> confirm(CleanupPlan planned, ClaimFile intent) {
    NavigableSet<Long> kept = intent.heldVersions();
    pinHistory.advanceTo(requireCleanable(table.log().latest()));
    kept.addAll(pinHistory.pinnedVersions());
    pinHistory.cache();
    return kept.isEmpty() || kept.first() >= planned.base().version()
        ? Optional.of(planned)
        : CleanupPlan.keeping(head, folder, kept.first(), now);
  }

  private void delete(CleanupPlan confirmed, ClaimFile intent, DeletionTally tally) {
    if (commitLog.hint().read().orElse(Long.MAX_VALUE) < confirmed.base().version()) {
      moveHint(confirmed);
    }
    List<Garbage> expired = confirmed.expired();
    for (int from = 0; from < expired.size(); from += FILES_BETWEEN_CHECKS) {
      if (!intent.stands()) {
        Warnings.warn("The cleanup of " + root + " has stopped, as its intent was removed.");
        return;
      }
      if (!deleteInOrder(
          expired.subList(from, Math.min(expired.size(), from + FILES_BETWEEN_CHECKS)), tally)) {
        return;
      }
    }
    deleteTogether(confirmed.leftovers()).values().forEach(tally::add);
    intent.removeCompleted(claim(confirmed));
  }

  /** Deletes commits and checkpoints oldest first, and tells whether all of them have gone. */
  private boolean deleteInOrder(List<Garbage> files, DeletionTally tally) {
    Map<Garbage, DeletionTally> gone =
        root.isLocal()
            ? Map.of()
            : deleteTogether(files.stream().filter(this::isDispensable).toList());
    boolean goesOn = true;
    for (Garbage file : files) {
      DeletionTally done = gone.get(file);
      if (done != null) {
        tally.add(done);
        goesOn &= !done.hasFailures();
      } else if (goesOn) {
        // Going on past a commit or a checkpoint that stays would leave a gap in the history. Past
        // a checksum file, it would make the commit look lost.
        goesOn = tally.delete(root, file);
      }
    }
    return goesOn;
  }

  /** Deletes files whose order does not matter, side by side on a remote store. */
  private Map<Garbage, DeletionTally> deleteTogether(List<Garbage> files) {
    Map<Garbage, DeletionTally> tallies = new LinkedHashMap<>();
    try (ReadAhead<DeletionTally> results =
        root.requestEach(
            files.iterator(),
            1,
            file -> new DeleteTask(root.store().root(), List.of(file)).runOn(root))) {
      files.forEach(file -> tallies.put(file, results.next()));
    }
    return tallies;
  }

  /** A full disk takes no new hint, and no hint is better than one that points at nothing. */
  private void moveHint(CleanupPlan confirmed) {
    try {
      commitLog.hint().write(confirmed.base(), confirmed.baseActions());
    } catch (TidelogException failure) {
      if (failure.code() != ErrorCode.STORAGE_FAILURE) {
        throw failure;
      }
      commitLog.hint().delete();
    }
  }

  private boolean isDispensable(Garbage file) {
    return commitLog
        .identify(new Entry(file.path(), Entry.Kind.FILE, file.size(), Instant.EPOCH))
        .map(LogFile::kind)
        .filter(kind -> kind == LogFile.Kind.CHECKSUM || kind == LogFile.Kind.COMPACTION)
        .isPresent();
  }

  private Claim claim(CleanupPlan planned) {
    return new Claim(Claim.Kind.CLEANUP, head.metadata().id(), planned.base().version(), List.of());
  }

  private static LogState requireCleanable(LogState state) {
    state.protocol().requireKnownToWriters(state.root().toString());
    CatalogRules.requireOwnMaintenance(state, "clean up the log of");

    return state;
  }
}
