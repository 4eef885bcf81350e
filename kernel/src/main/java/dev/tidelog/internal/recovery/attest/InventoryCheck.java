package dev.tidelog.internal.recovery.attest;

import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.ErasureMark;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.audit.Checker;
import dev.tidelog.internal.recovery.audit.LogInventory;
import dev.tidelog.internal.recovery.audit.VersionSet;
import dev.tidelog.internal.recovery.audit.VersionTimes;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.TableSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a table against an inventory. Later commits are no fault, and neither is the loss of what
 * cleanup and vacuum were free to take.
 */
public final class InventoryCheck {
  /** How far the clock of whoever cleaned the log may have been ahead of ours. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(10);

  static final String INVESTIGATE =
      "Find out who changed the table. Restore it from a copy that passes this check.";
  static final String ATTEST_AGAIN =
      "None. Attest more often than the table's retention, so that a newer attestation takes over.";

  private final Inventory attested;
  private final TableContext table;
  private final TableRoot root;
  private final LogInventory log;
  private final Findings findings = new Findings();
  private final AttestedFiles files;
  private long proved;
  private long erasedBefore = -1;
  private @Nullable Duration shortestRetention;

  private InventoryCheck(TableContext table, Inventory attested) {
    this.attested = attested;
    this.table = table;
    this.root = table.root();
    this.log = LogInventory.readEvenIfEmpty(root);
    this.files = new AttestedFiles(attested, log, findings);
  }

  /**
   * Returns the table's own check, with what the inventory shows beside it. Only {@link Depth#LOG}
   * leaves the attested files unread.
   */
  public static CheckReport report(TableContext table, Optional<Inventory> attested, Depth depth) {
    List<Finding> shown =
        attested
            .map(inventory -> new InventoryCheck(table, inventory).run(depth))
            .orElseGet(
                () ->
                    List.of(
                        Findings.warning(
                            FindingCode.NOT_PROVABLE,
                            null,
                            -1,
                            "The attestation does not cover this table, so it was checked by its own evidence alone.",
                            "Attest the warehouse again.")));
    if (attested.isPresent() && !table.log().exists()) {
      return new CheckReport(
          new TableSummary(table.root().toString(), Optional.empty(), -1, Map.of(), List.of()),
          table.environment().clock().instant(),
          depth,
          List.of(),
          shown);
    }
    CheckReport own = Checker.check(table, depth);
    return new CheckReport(
        own.table(),
        own.checkedAt(),
        depth,
        own.readableVersions(),
        new Findings().with(Stream.concat(shown.stream(), own.findings().stream()).toList()));
  }

  private List<Finding> run(Depth depth) {
    if (isAnotherTable()) {
      return List.of(
          Findings.error(
              FindingCode.OTHER_TABLE,
              null,
              -1,
              "%s has neither the id %s nor any commit of the table that was attested."
                  .formatted(root, attested.tableId()),
              "Check that the attestation is this table's. If it is, the table was replaced."));
    }
    if (log.latest() < attested.version()) {
      findings.add(
          Findings.error(
              FindingCode.HISTORY_CUT,
              null,
              log.latest() + 1,
              "Version %d was attested, and %s."
                  .formatted(
                      attested.version(),
                      log.latest() < 0
                          ? "there is no log"
                          : "the log ends at version " + log.latest()),
              "If this is a replica, copy again. Otherwise restore the lost commits from a copy that passes this check."));
    }
    checkCommits();
    checkState();
    if (depth == Depth.LOG) {
      findings.add(
          Findings.warning(
              FindingCode.FILE_UNEXAMINED,
              null,
              attested.version(),
              "Only the log was held against the attestation, and none of its %d files."
                  .formatted(attested.files().size()),
              "None, if that was meant."));
    } else {
      proved += files.check();
    }
    if (proved == 0 && findings.toList().stream().noneMatch(Finding::isError)) {
      findings.add(
          Findings.error(
              FindingCode.NOT_PROVABLE,
              null,
              attested.version(),
              "Nothing that was attested is left to compare, so the attestation says nothing of this table.",
              "Check against a newer attestation."));
    }
    return findings.toList();
  }

  /** An id alone does not tell, since some engines change it when they replace the rows. */
  private boolean isAnotherTable() {
    return attested.commits().stream().noneMatch(this::isUnchanged)
        && stateAt(log.latest())
            .filter(head -> !head.metadata().id().equals(attested.tableId()))
            .isPresent()
        && !files.isAnyUnchanged();
  }

  private boolean isUnchanged(Inventory.Commit commit) {
    return log.commit(commit.version())
        .filter(found -> found.sha256().equals(commit.sha256()))
        .isPresent();
  }

  private void checkCommits() {
    VersionSet erased = new VersionSet();
    VersionTimes times = new VersionTimes(table, log);
    // Listed again, since a cleanup may have passed commits between the listing and their turn.
    List<VersionRange> rebuildable = log.files().list().rebuildable();
    long start = rebuildable.isEmpty() ? -1 : rebuildable.get(rebuildable.size() - 1).first();
    VersionSet cleaned = new VersionSet();
    long madeBy = Long.MAX_VALUE;
    for (int i = attested.commits().size() - 1; i >= 0; i--) {
      Inventory.Commit commit = attested.commits().get(i);
      long version = commit.version();
      // A commit is no younger than any later one, whatever became of its file's time.
      madeBy = Math.min(madeBy, commit.ownMillis().orElse(madeBy));
      if (isUnchanged(commit)) {
        proved++;
        checkTime(commit, times.of(version));
      } else if (log.commit(version).isPresent()) {
        error(
            FindingCode.COMMIT_EDITED,
            version,
            "Version " + version + " is not the commit that was attested.");
      } else if (start > 0 && version <= start && isPastRetention(madeBy)) {
        cleaned.add(version);
      } else if (start > 0 && version < start && version < erasedBefore()) {
        erased.add(version);
      } else if (version <= log.latest()) {
        error(
            FindingCode.COMMIT_MISSING,
            version,
            "Version "
                + version
                + " was attested, and its commit is gone although "
                + (start > 0 && version <= start
                    ? "it is too young for cleanup."
                    : "no checkpoint stands in for it."));
      }
    }
    erased
        .ranges()
        .forEach(
            range ->
                findings.add(
                    Findings.warning(
                        FindingCode.NOT_PROVABLE,
                        null,
                        range.first(),
                        "Version "
                            + range
                            + " was given up by the erasure in version "
                            + erasedBefore()
                            + ", and is no longer provable.",
                        "Make sure that this erasure was asked for, and attest again.")));
    cleaned
        .ranges()
        .forEach(
            range ->
                findings.add(
                    Findings.warning(
                        FindingCode.NOT_PROVABLE,
                        null,
                        range.first(),
                        "Version "
                            + range
                            + " has been cleaned from the log, and is no longer provable.",
                        ATTEST_AGAIN)));
  }

  private void checkTime(Inventory.Commit commit, Optional<CommitTime> found) {
    if (commit.millis().isEmpty() || found.isEmpty()) {
      return;
    }
    long version = commit.version();
    long then = commit.millis().getAsLong();
    long now = found.get().timestamp().toEpochMilli();
    // A raised time falls back once the commit that raised it has been cleaned up.
    long earliest =
        log.commit(attested.commits().get(0).version()).isPresent()
            ? then
            : commit.ownMillis().orElse(then);
    if (now < earliest || now > then) {
      String message =
          "Version %d was attested at %s, and is now found at %s."
              .formatted(version, Instant.ofEpochMilli(then), found.get().timestamp());
      boolean stillSaysSo =
          found.get().timestampSource() == TimestampSource.FILE_TIME
              && log.commit(version).map(CommitFacts::stamp).equals(Optional.of(then));
      findings.add(
          stillSaysSo
              ? Findings.warning(
                  FindingCode.TIME_DIFFERS,
                  log.pathOf(version),
                  version,
                  message
                      + " Its commit still holds the attested time, but a later one turned in-commit timestamps off.",
                  "Find out which writer did that.")
              : Findings.error(
                  FindingCode.TIME_DIFFERS,
                  log.pathOf(version),
                  version,
                  message,
                  "If a copy reset the files' times, run Recovery.at(TABLE).repairFrom(ORIGINAL, depth). Otherwise find out who changed them."));
    }
  }

  private boolean isPastRetention(long millis) {
    Duration age = Duration.ofMillis(root.environment().clock().millis() - millis).plus(CLOCK_SKEW);
    return millis != Long.MAX_VALUE
        && (age.compareTo(attested.logRetention()) >= 0 || age.compareTo(shortestRetention()) >= 0);
  }

  private long erasedBefore() {
    if (erasedBefore < 0) {
      erasedBefore = ErasureMark.newestIn(log.files());
    }
    return erasedBefore;
  }

  /** A later commit may have shortened the retention, which is there for all to see. */
  private Duration shortestRetention() {
    if (shortestRetention == null) {
      List<Metadata> later = new ArrayList<>();
      log.listing().rebuildable().stream()
          .map(range -> Math.max(range.first(), attested.version()))
          .forEach(version -> stateAt(version).ifPresent(state -> later.add(state.metadata())));
      for (long version : log.commits().tailMap(attested.version(), false).keySet()) {
        Findings.damageIn(
            () ->
                log.files()
                    .actions(version)
                    .orElse(Stream.empty())
                    .filter(Metadata.class::isInstance)
                    .forEach(action -> later.add((Metadata) action)));
      }
      shortestRetention =
          later.stream()
              .map(this::retentionOf)
              .min(Comparator.naturalOrder())
              .orElse(attested.logRetention());
    }
    return shortestRetention;
  }

  private Duration retentionOf(Metadata metadata) {
    try {
      return TableProperties.logRetention(metadata);
    } catch (TidelogException invalid) {
      return attested.logRetention();
    }
  }

  /** Readers start from a checkpoint, which no commit's digest covers. */
  private void checkState() {
    Findings.damageIn(
        () ->
            stateAt(attested.version())
                .ifPresent(
                    state -> {
                      if (Inventory.stateOf(state).equals(attested.state())) {
                        proved++;
                      } else {
                        findings.add(
                            Findings.error(
                                FindingCode.VERSION_DIFFERS,
                                null,
                                attested.version(),
                                "Version %d has other files, columns or properties than were attested. A commit or a checkpoint was changed."
                                    .formatted(attested.version()),
                                INVESTIGATE));
                      }
                    }));
  }

  private Optional<LogState> stateAt(long version) {
    return stateAt(log, version, log.listing());
  }

  /** Returns a version of a listing, or empty if damage or loss keeps it from loading. */
  static Optional<LogState> stateAt(LogInventory log, long version, LogListing listing) {
    try {
      return version < 0 || version > listing.latestVersion()
          ? Optional.empty()
          : Optional.of(log.files().states().at(version, listing));
    } catch (TidelogException e) {
      if (!LogErrors.isDamageOrLoss(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private void error(FindingCode code, long version, String message) {
    findings.add(Findings.error(code, log.pathOf(version), version, message, INVESTIGATE));
  }
}
