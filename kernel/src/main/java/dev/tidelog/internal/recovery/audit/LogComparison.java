package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.FindingCode;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a replica's log has, or lacks, that its source's does not. */
record LogComparison(Ledger ours, Survey replica, Ledger theirs, Survey source, Findings findings) {
  void judge(TreeSet<Long> differing, String remedy) {
    for (long version : differing) {
      if (!replica.isDamaged(version)) {
        findings.add(
            Findings.error(
                FindingCode.VERSION_DIFFERS,
                LogFile.commitPath(version),
                version,
                "Version " + version + " holds other actions in the replica than in the source.",
                source.isDamaged(version) || theirs.breaksTheChain(version)
                    ? "It is the source's commit that was changed. Run 'tidelog check SOURCE'."
                    : theirs.isAccepted(version)
                        ? "Run 'tidelog copy', which carries the source's accepted fix over."
                        : remedy));
      }
    }
    if (ours.latest() > theirs.latest()) {
      long first = theirs.latest() + 1;
      findings.add(
          Findings.error(
              FindingCode.REPLICA_AHEAD,
              LogFile.commitPath(first),
              first,
              "The replica goes on to version "
                  + ours.latest()
                  + ", and the source ends at "
                  + theirs.latest()
                  + ".",
              "If the replica was written to, 'tidelog copy SOURCE REPLICA --resync' sets its own versions aside. Otherwise run 'tidelog check SOURCE'."));
    }
    judgeStart();
    judgeStates(differing);
  }

  /** Compares the bytes of the derived files in which neither log's own walk found a fault. */
  void judgeTwins() {
    Set<String> known = new HashSet<>();
    Stream.concat(replica.badFiles.stream(), source.badFiles.stream())
        .forEach(file -> known.addAll(file.paths()));
    for (LogFile file : AlteredTwins.of(ours, theirs)) {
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
              "To have the earlier versions too, run 'tidelog copy SOURCE REPLICA --resync'."));
    } else {
      lacking.forEach(
          version ->
              findings.add(
                  Findings.error(
                      FindingCode.COMMIT_MISSING,
                      LogFile.commitPath(version),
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
  private void judgeStates(TreeSet<Long> differing) {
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
                        "Run 'tidelog check' on both, and repair the one whose checkpoint is wrong from the other.")));
  }
}
