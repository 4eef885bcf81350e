package dev.tidelog.internal.recovery.repair;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.ReplicaManifest;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.FileTimes;
import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.recovery.NeededFile;
import dev.tidelog.internal.recovery.audit.AlteredTwins;
import dev.tidelog.internal.recovery.audit.FileComparison;
import dev.tidelog.internal.recovery.audit.FileExam;
import dev.tidelog.internal.recovery.audit.FileState;
import dev.tidelog.internal.recovery.audit.Ledger;
import dev.tidelog.internal.recovery.audit.Need;
import dev.tidelog.internal.recovery.audit.Survey;
import dev.tidelog.internal.recovery.audit.VersionSet;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.RepairReport;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Takes missing and damaged files, and lost times, from a healthy copy. */
final class Fetching {
  private static final int BATCH = 250;

  private final Side other;
  private final Workshop workshop;
  private final Set<Long> fetchedCommits = new TreeSet<>();

  Fetching(Side own, Side other, Workshop workshop) {
    this.other = other;
    this.workshop = workshop;
    if (own.survey().isOtherTableThan(other.survey())) {
      throw new TidelogException(
          ErrorCode.REPLICA_DIVERGED,
          other.root()
              + " is another table than "
              + own.root()
              + ". Nothing was changed. Repair from a copy of the same table.");
    }
  }

  /** Fetches commits, and tells whether there were any. */
  boolean commits(Side own) {
    int before = fetchedCommits.size();
    for (CommitFacts commit : new CommitChoice(own, other).toFetch()) {
      String path = LogFile.commitPath(commit.version());
      if (!workshop.hasMended(path) && workshop.fetch(other.root(), path, -1, commit.sha256())) {
        fetchedCommits.add(commit.version());
      }
    }
    return fetchedCommits.size() > before;
  }

  /** Fetches the checkpoints that are bad here, or without which a version cannot be rebuilt. */
  boolean checkpoints(Side own) {
    CommitChoice history = new CommitChoice(own, other);
    VersionSet sound = own.survey().sound();
    Set<Long> bad = new HashSet<>();
    own.survey().badFiles().stream()
        .filter(file -> file.kind() == LogFile.Kind.CHECKPOINT)
        .forEach(file -> bad.add(file.version()));
    for (Checkpoint checkpoint : other.soundCheckpoints()) {
      long version = checkpoint.version();
      boolean differs =
          sound.contains(version) && !own.survey().agreesWith(other.survey(), version);
      boolean wanted =
          bad.contains(version)
              ? !differs || !isRebuildable(own, version)
              : own.ledger().commits().containsKey(version)
                  && (!sound.contains(version)
                      || own.ledger().hint().equals(OptionalLong.of(version)))
                  && lacks(own, version);
      if (wanted
          && history.isSharedAt(version)
          && !workshop.hasMended(checkpoint.path())
          && fetch(own, checkpoint)) {
        // One at a time, since each can make the next unnecessary.
        return true;
      }
    }
    return false;
  }

  private static boolean isRebuildable(Side own, long version) {
    return own.survey().badFiles().stream()
        .anyMatch(file -> file.version() == version && file.rebuildable());
  }

  private static boolean lacks(Side own, long version) {
    return own.ledger().listing().checkpoints().stream()
        .noneMatch(checkpoint -> checkpoint.version() == version);
  }

  private boolean fetch(Side own, Checkpoint checkpoint) {
    List<String> paths = new ArrayList<>();
    try (CheckpointReader reader = new CheckpointReader(other.root(), checkpoint)) {
      reader.sidecars().forEach(sidecar -> paths.add(sidecar.plainPath()));
    }
    checkpoint.parts().forEach(part -> paths.add(part.path()));
    paths.removeIf(
        path ->
            workshop.hasMended(path) || own.root().sha256(path).equals(other.root().sha256(path)));
    paths.forEach(path -> workshop.fetch(other.root(), path, -1, null));
    return paths.stream().anyMatch(workshop::hasMended);
  }

  /** Fetches derived files that were altered in a way that only the comparison shows. */
  void alteredTwins(Side own) {
    Set<String> badThere = other.badPaths();
    for (LogFile file : AlteredTwins.of(own.ledger(), other.ledger())) {
      if (!badThere.contains(file.path())
          && !workshop.hasMended(file.path())
          && own.survey().agreesWith(other.survey(), file.version())) {
        workshop.fetch(other.root(), file.path(), file.entry().size(), null);
      }
    }
  }

  /**
   * Fetches the data, deletion vector and change files that the log needs and the other has whole.
   */
  void files(Ledger own, Depth depth) {
    List<Need> waiting = new ArrayList<>();
    Map<NeededFile, Boolean> vectorFiles = new LinkedHashMap<>();
    Survey.of(
        own,
        need -> {
          if (!need.file().isOutside() && !need.file().isUnsafe()) {
            waiting.add(need);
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
   * replacing it. So those that differ are left in {@code vectorFiles}, with the verdict so far.
   */
  private void files(
      TableRoot root, List<Need> needs, Depth depth, Map<NeededFile, Boolean> vectorFiles) {
    List<FileState> states =
        new FileWork(other.root(), root, null)
            .run(needs.stream().map(need -> FileComparison.of(need.file(), depth)).toList());
    FileExam theirs = new FileExam(other.root(), Depth.CONTENT);
    for (int i = 0; i < needs.size(); i++) {
      NeededFile file = needs.get(i).file();
      boolean wrong =
          EnumSet.of(
                  FileState.NOT_COPIED,
                  FileState.WRONG_SIZE,
                  FileState.DAMAGED,
                  FileState.DIFFERENT)
              .contains(states.get(i));
      if (!wrong || workshop.hasMended(file.path())) {
        continue;
      }
      boolean better = isBetterThere(needs.get(i), states.get(i), root, theirs);
      if (file.role() == NeededFile.Role.VECTOR && states.get(i) == FileState.DIFFERENT) {
        vectorFiles.merge(file, better, Boolean::logicalAnd);
      } else if (better) {
        take(file);
      }
    }
    needs.clear();
  }

  private void take(NeededFile file) {
    workshop.fetch(other.root(), file.path(), file.size(), file.sha256());
  }

  /**
   * Without a checksum the other copy is taken at its word, unless it fails to decode and ours does
   * not.
   */
  private static boolean isBetterThere(Need need, FileState ours, TableRoot root, FileExam theirs) {
    FileState there = theirs.of(need);
    if (there != FileState.DAMAGED || need.file().sha256() != null) {
      return there == FileState.SOUND;
    }
    return ours != FileState.DIFFERENT
        || new FileExam(root, Depth.CONTENT).of(need) != FileState.SOUND;
  }

  /**
   * Records the other's times of versions that go by their file time here, unless ours are the
   * truer.
   */
  void times(Side own) {
    CommitChoice history = new CommitChoice(own, other);
    List<CommitFacts> unsealed =
        own.times().goingByFileTime().stream()
            .filter(commit -> history.isSame(commit.version()))
            .toList();
    List<CommitFacts> untouched =
        unsealed.stream().filter(commit -> !fetchedCommits.contains(commit.version())).toList();
    boolean theirsAreTruer =
        areTruer(
            FileTimes.samples(other.ledger().listing(), untouched),
            FileTimes.samples(own.ledger().listing(), untouched));
    Map<Long, ReplicaManifest.RecordedTime> restored = new TreeMap<>();
    for (CommitFacts commit : unsealed) {
      long version = commit.version();
      Optional<CommitTime> theirs =
          other
              .times()
              .of(version)
              .filter(time -> time.timestampSource() != TimestampSource.IN_COMMIT);
      Optional<Long> millis =
          theirs
              .filter(time -> theirsAreTruer || time.timestampSource() == TimestampSource.SEALED)
              .map(time -> time.timestamp().toEpochMilli())
              // A fetched commit has today's file time, which would drag every later version with
              // it.
              .or(
                  () ->
                      Optional.ofNullable(commit.ownMillis())
                          .filter(written -> fetchedCommits.contains(version)));
      if (millis.isPresent()
          && !millis.equals(own.times().of(version).map(time -> time.timestamp().toEpochMilli()))) {
        restored.put(version, new ReplicaManifest.RecordedTime(millis.get(), commit.sha256()));
      }
    }
    own.survey()
        .metadata()
        .filter(metadata -> !restored.isEmpty())
        .ifPresent(metadata -> record(own.root(), metadata.id(), restored));
  }

  private static boolean areTruer(List<FileTimes.Sample> theirs, List<FileTimes.Sample> ours) {
    if (FileTimes.lookReset(ours)) {
      return true;
    }
    return !FileTimes.lookReset(theirs) && FileTimes.drift(theirs) <= FileTimes.drift(ours);
  }

  private void record(
      TableRoot root, String tableId, Map<Long, ReplicaManifest.RecordedTime> times) {
    workshop.record(
        times.keySet().stream().map(LogFile::commitPath).toList(),
        RepairReport.Kind.TIME_RESTORED,
        () -> {
          workshop.keep(ReplicaManifest.PATH);
          ReplicaManifest.read(root, tableId)
              .orElse(ReplicaManifest.blank(tableId))
              .withTimes(times)
              .write(root);
          times.forEach((version, time) -> FileTimes.set(root, version, time.millis()));
        });
  }
}
