package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.util.HashSet;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Words what a replica's log has, or lacks, that its source's does not. */
record LogFindings(
    LogInventory ours, Survey replica, LogInventory theirs, Survey source, Findings findings) {
  void judge(Comparison comparison, Optional<Fork> fork) {
    for (long version : comparison.differing()) {
      if (!replica.isDamaged(version)) {
        findings.add(differs(version, comparison));
      }
    }
    if (ours.latest() > theirs.latest()) {
      long first = theirs.latest() + 1;
      findings.add(
          Findings.error(
              FindingCode.REPLICA_AHEAD,
              ours.pathOf(first),
              first,
              "The replica goes on to version "
                  + ours.latest()
                  + ", and the source ends at "
                  + theirs.latest()
                  + ".",
              fork.orElse(new Fork(first, Fork.Cause.AHEAD)).remedy()));
    }
    fork.filter(at -> at.cause() == Fork.Cause.TAKEOVER || at.cause() == Fork.Cause.UNKNOWN)
        .ifPresent(
            at ->
                findings.add(
                    Findings.error(
                        FindingCode.VERSION_DIFFERS,
                        ours.pathOf(at.version()),
                        at.version(),
                        "The replica counts as forked at version "
                            + at.version()
                            + ": "
                            + at.reason()
                            + ".",
                        at.remedy())));
    judgeStart();
    judgeStates(comparison.differing());
  }

  private Finding differs(long version, Comparison comparison) {
    boolean isAmended = comparison.isAmended(version);
    Comparison.Favours favours = comparison.favours(version);
    boolean blamesTheSource = isAmended || favours == Comparison.Favours.OURS;
    Fork.Cause cause = blamesTheSource ? Fork.Cause.THEIRS_IS_DAMAGED : Fork.Cause.COMMITS_DIFFER;
    return Findings.error(
        FindingCode.VERSION_DIFFERS,
        ours.pathOf(version),
        version,
        "Version "
            + version
            + " holds other actions in the replica than in the source."
            + (blamesTheSource ? " It is the source's commit that was changed." : "")
            + (!isAmended && favours == Comparison.Favours.THEIRS
                ? " It is the replica's commit that was changed."
                : ""),
        isAmended
            ? "Run Replication.copy, which carries the source's accepted fix over."
            : new Fork(version, cause).remedy());
  }

  /** Compares the bytes of the derived files in which neither log's own walk found a fault. */
  void judgeDerivedFiles() {
    Set<String> known = new HashSet<>();
    Stream.concat(replica.badFiles.stream(), source.badFiles.stream())
        .forEach(file -> known.addAll(file.paths()));
    for (LogFile file : AlteredLogFiles.of(ours, theirs)) {
      if (!known.contains(file.path())) {
        findings.add(
            Findings.error(
                file.kind() == LogFile.Kind.CHECKSUM
                    ? FindingCode.CHECKSUM_BAD
                    : FindingCode.CHECKPOINT_BAD,
                file.path(),
                file.version(),
                "This log file has other content than at the source.",
                Remedies.FETCH));
      }
    }
  }

  /** A log alone cannot tell a lost beginning from a cleaned one, but its source can. */
  private void judgeStart() {
    long first = ours.commits().isEmpty() ? ours.latest() + 1 : ours.commits().firstKey();
    Set<Long> lacking = theirs.commits().headMap(first).keySet();
    if (!lacking.isEmpty()
        && replica.rebuildable.contains(first)
        && !replica.rebuildable.contains(first - 1)) {
      findings.add(
          Findings.warning(
              FindingCode.HISTORY_HOLE,
              null,
              theirs.commits().firstKey(),
              "The replica's history starts at version "
                  + first
                  + ", and the source's at "
                  + theirs.commits().firstKey()
                  + ".",
              "To have the earlier versions too, run Replication.between(SOURCE, REPLICA).withResync().copy()."));
    } else {
      lacking.forEach(
          version ->
              findings.add(
                  Findings.error(
                      FindingCode.COMMIT_MISSING,
                      ours.pathOf(version),
                      version,
                      "The commit of version "
                          + version
                          + " is missing, although the source has it.",
                      Remedies.FETCH)));
    }
    Set<Long> checkpointed =
        ours.listing().checkpoints().stream().map(Checkpoint::version).collect(Collectors.toSet());
    for (Checkpoint checkpoint : theirs.listing().checkpoints()) {
      long version = checkpoint.version();
      boolean needed =
          source.rebuildable.contains(version)
              && !source.rebuildable.contains(version - 1)
              && ours.commits().containsKey(version);
      if (needed && !replica.rebuildable.contains(version) && !checkpointed.contains(version)) {
        findings.add(
            Findings.error(
                FindingCode.CHECKPOINT_BAD,
                checkpoint.path(),
                version,
                "The checkpoint at version "
                    + version
                    + " is missing, and the commits that it stands for are gone.",
                Remedies.FETCH));
      }
    }
  }

  /** With the same commits, two states can still differ by the checkpoints that they start from. */
  private void judgeStates(NavigableSet<Long> differing) {
    ours.commits().keySet().stream()
        .filter(version -> differing.floor(version) == null)
        .filter(
            version ->
                replica.rebuildable.contains(version)
                    && source.rebuildable.contains(version)
                    && !replica.agreesWith(source, version))
        .findFirst()
        .ifPresent(
            version ->
                findings.add(
                    Findings.error(
                        FindingCode.VERSION_DIFFERS,
                        null,
                        version,
                        "Version "
                            + version
                            + " has other files or metadata in the replica than in the source, although the commits that both have agree.",
                        "Run Recovery.check on both, and repair the one whose checkpoint is wrong from the other.")));
  }
}
