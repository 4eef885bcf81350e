package dev.tidelog.internal.recovery.repair;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.reachability.ForeignFiles;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.Lineage;
import dev.tidelog.internal.recovery.SameBytes;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.recovery.audit.AlteredLogFiles;
import dev.tidelog.internal.recovery.audit.Comparison;
import dev.tidelog.internal.recovery.audit.FileChecker;
import dev.tidelog.internal.recovery.audit.FileComparison;
import dev.tidelog.internal.recovery.audit.FileEvidence;
import dev.tidelog.internal.recovery.audit.FileState;
import dev.tidelog.internal.recovery.audit.FileUse;
import dev.tidelog.internal.recovery.audit.LogInventory;
import dev.tidelog.internal.recovery.audit.Survey;
import dev.tidelog.internal.recovery.audit.VersionSet;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.RepairReport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;

/** Takes missing and damaged files from a healthy copy. */
final class FileFetcher {
  private static final int BATCH = 250;

  private final Survey other;
  private final RepairActions repairs;
  private final boolean isManaged;
  private final Set<Long> fetchedCommits = new TreeSet<>();

  /** Fails unless the other is a copy of this table. */
  FileFetcher(Survey own, Survey other, RepairActions repairs) {
    this.other = other;
    this.repairs = repairs;
    this.isManaged = CatalogRules.isManaged(own.log().files(), own.log().listing());
    if (Comparison.of(own, other).otherTable().isPresent()) {
      throw new TidelogException(
          ErrorCode.REPLICA_DIVERGED,
          other.root()
              + " is another table than "
              + own.root()
              + ". Nothing was changed. Repair from a copy of the same table.");
    }
    if (own.log().latest() < 0 && !FileEvidence.showsTable(other.root(), own.root())) {
      if (own.log().manifest().isEmpty()
          && !TableFolders.isReplicaOf(other.log().manifest(), own.root())) {
        throw LogErrors.notATable(own.root());
      }
      // The folder was this table's, but may have been put to another use since.
      ForeignFiles.requireNone(
          own.root(), file -> new SameBytes(file.path()).in(own.root(), other.root()));
    }
  }

  /** Gives a table that lost its records along with its log the lineage that its replica has. */
  void lineage(Survey own) {
    // A promotion that failed half way leaves a takeover that may be past what the two share.
    Lineage theirs = other.log().lineage().upTo(other.log().claimed());
    Lineage ours = own.log().lineage();
    if (TableFolders.isReplicaOf(other.log().manifest(), own.root())
        && !own.log().isReplica()
        && !theirs.takeovers().isEmpty()
        && ours.takeovers().isEmpty()) {
      repairs.record(
          List.of(Lineage.PATH), RepairReport.Kind.FETCHED, () -> theirs.write(own.root()));
    }
  }

  /**
   * Returns a warning for the first commit that differs, where nothing shows which copy is right.
   */
  List<Finding> undecided(Survey own) {
    Comparison comparison = Comparison.of(own, other);
    return comparison.differing().stream()
        .filter(version -> !own.isDamaged(version) && !own.log().isAccepted(version))
        .filter(version -> comparison.favours(version) == Comparison.Favours.NEITHER)
        .limit(1)
        .map(
            version ->
                Findings.warning(
                    FindingCode.VERSION_DIFFERS,
                    own.log().pathOf(version),
                    version,
                    "Version "
                        + version
                        + " holds other actions in "
                        + other.root()
                        + ", and nothing shows that those are the right ones, so it was left as it is.",
                    "Compare the two files. Replication.between(OTHER, TABLE).withResync().copy() makes this table follow the other."))
        .toList();
  }

  /** Fetches commits, and tells whether there were any. */
  boolean commits(Survey own) {
    int before = fetchedCommits.size();
    for (CommitFacts commit : CommitChoice.toFetch(own, other, Comparison.of(own, other))) {
      String path = own.log().pathOf(commit.version());
      // Only a catalog can say which versions follow the newest one of a table that it manages.
      if (commit.version() > own.log().latest() && isManaged) {
        break;
      }
      if (repairs.hasMended(path)) {
        continue;
      }
      // A writer that is still at work may have taken a version that was missing.
      boolean isTaken =
          own.log().commit(commit.version()).isEmpty() && own.root().stat(path).isPresent();
      if (isTaken || !repairs.fetch(other.root(), path, -1, commit.sha256())) {
        break;
      }
      fetchedCommits.add(commit.version());
    }
    return fetchedCommits.size() > before;
  }

  /** Fetches the checkpoints that are bad here, or without which a version cannot be rebuilt. */
  boolean checkpoints(Survey own) {
    Comparison history = Comparison.of(own, other);
    VersionSet sound = own.sound();
    Set<Long> bad = new HashSet<>();
    own.badFiles().stream()
        .filter(file -> file.kind() == LogFile.Kind.CHECKPOINT)
        .forEach(file -> bad.add(file.version()));
    for (Checkpoint checkpoint : other.soundCheckpoints()) {
      long version = checkpoint.version();
      boolean differs = sound.contains(version) && !own.agreesWith(other, version);
      boolean wanted =
          bad.contains(version)
              ? !differs || !isRebuildable(own, version)
              : (own.log().commits().containsKey(version)
                      || (own.log().commits().containsKey(version + 1)
                          && !sound.contains(version + 1)))
                  && (!sound.contains(version) || own.log().hint().equals(OptionalLong.of(version)))
                  && lacks(own, version);
      if (wanted
          && history.isSharedAt(version)
          && !repairs.hasMended(checkpoint.path())
          && fetch(own, checkpoint)) {
        // One at a time, since each can make the next unnecessary.
        return true;
      }
    }
    return false;
  }

  private static boolean isRebuildable(Survey own, long version) {
    return own.badFiles().stream()
        .anyMatch(file -> file.version() == version && file.rebuildable());
  }

  private static boolean lacks(Survey own, long version) {
    return own.log().listing().checkpoints().stream()
        .noneMatch(checkpoint -> checkpoint.version() == version);
  }

  private boolean fetch(Survey own, Checkpoint checkpoint) {
    List<String> paths = new ArrayList<>();
    try (CheckpointReader reader = new CheckpointReader(other.root(), checkpoint)) {
      reader.sidecars().forEach(sidecar -> paths.add(sidecar.plainPath()));
    }
    checkpoint.parts().forEach(part -> paths.add(part.path()));
    paths.removeIf(
        path ->
            repairs.hasMended(path) || own.root().sha256(path).equals(other.root().sha256(path)));
    paths.forEach(path -> repairs.fetch(other.root(), path, -1, null));
    return paths.stream().anyMatch(repairs::hasMended);
  }

  /** Fetches derived files that were altered in a way that only the comparison shows. */
  void alteredLogFiles(Survey own) {
    Set<String> badThere = other.badPaths();
    for (LogFile file : AlteredLogFiles.of(own.log(), other.log())) {
      if (!badThere.contains(file.path())
          && !repairs.hasMended(file.path())
          && own.agreesWith(other, file.version())) {
        repairs.fetch(other.root(), file.path(), file.entry().size(), null);
      }
    }
  }

  /**
   * Fetches the data, deletion vector and change files that the log needs and the other has whole.
   */
  void files(LogInventory own, Depth depth) {
    Comparison history = Comparison.of(own, other.log());
    List<FileUse> waiting = new ArrayList<>();
    Map<NeededFile, Boolean> vectorFiles = new LinkedHashMap<>();
    Survey.of(
        own,
        need -> {
          NeededFile file = need.file();
          // Past a fork, the other's file of the same name may hold other rows.
          boolean isOneFile =
              file.sha256() != null
                  || file.hasUniqueName()
                  || history.sharesFilesOf(need.versions().first());
          if (!file.isOutside() && !file.isUnsafe() && isOneFile) {
            waiting.add(need.use());
          }
          if (waiting.size() == BATCH) {
            files(own.root(), waiting, depth, vectorFiles);
          }
        });
    files(own.root(), waiting, depth, vectorFiles);
    vectorFiles.forEach(
        (file, isBetterThere) -> {
          if (isBetterThere) {
            take(file);
          }
        });
  }

  /**
   * One file can hold many deletion vectors, and any that is sound only here speaks against
   * replacing it. So those are left in {@code vectorFiles}, with the verdict so far.
   */
  private void files(
      TableRoot root, List<FileUse> uses, Depth depth, Map<NeededFile, Boolean> vectorFiles) {
    List<FileState> states =
        new FileWork(other.root(), root, null)
            .run(uses.stream().map(use -> new FileComparison(use, depth)).toList());
    FileChecker theirs = new FileChecker(other.root(), Depth.CONTENT);
    for (int i = 0; i < uses.size(); i++) {
      FileUse use = uses.get(i);
      FileState ours = states.get(i);
      if (ours == FileState.SOUND
          || ours == FileState.GONE
          || repairs.hasMended(use.file().path())) {
        continue;
      }
      // Where both decode and no checksum tells them apart, the copy named as healthy is believed.
      FileState there = ours.isRight() ? FileState.DAMAGED : theirs.of(use);
      // One that we cannot decode is still better than none, unless its checksum speaks against it.
      boolean isBetter =
          there == FileState.SOUND
              || (use.vector() == null
                  && use.file().sha256() == null
                  && !ours.reads()
                  && root.sizeOf(use.file().path()) != use.file().size());
      if (use.vector() != null) {
        if (isBetter || ours.isRight()) {
          vectorFiles.merge(use.file(), isBetter, Boolean::logicalAnd);
        }
      } else if (isBetter) {
        take(use.file());
      }
    }
    uses.clear();
  }

  private void take(NeededFile file) {
    repairs.fetch(other.root(), file.path(), file.size(), file.sha256());
  }

  Set<Long> fetchedCommits() {
    return fetchedCommits;
  }
}
