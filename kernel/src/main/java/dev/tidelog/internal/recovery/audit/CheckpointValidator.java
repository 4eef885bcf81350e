package dev.tidelog.internal.recovery.audit;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.error.DamageException;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.storage.Entry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Holds checkpoints and checksum files against the replay, and decides which side is wrong. That
 * matters, since a sound checkpoint must never be rebuilt from a damaged commit.
 *
 * <p>The commits are believed, unless one of them is in doubt: by the hash chain, or because two
 * witnesses in a row are off in the same way.
 */
final class CheckpointValidator {
  private static final long NONE = -1;

  /**
   * How a witness differs from the replay; {@code definition} is its own print, or 0 if they agree.
   */
  private record Offset(long count, long bytes, long definition) {
    static final Offset AGREES = new Offset(0, 0, 0);

    /** No action changes the number of files and not their size. */
    boolean fitsAnEdit() {
      return count == 0 || bytes != 0;
    }
  }

  private record Dissent(long version, Offset offset) {}

  private final LogInventory log;
  private final WalkState replay;
  private final Survey survey;
  private final Map<Long, List<Checkpoint>> checkpoints;
  private final Map<Long, LogFile> checksums = new HashMap<>();
  private final Set<Long> earlierPrints = new HashSet<>();
  private final Set<Long> incomplete;

  /** The checkpoint that the replay started from, while nothing has confirmed it. */
  private @Nullable Checkpoint unconfirmed;

  private @Nullable Dissent dissent;
  private long lastAgreement = NONE;
  private long doubted = NONE;
  private boolean trusted;
  private boolean misread;

  CheckpointValidator(LogInventory log, WalkState replay, Survey survey) {
    this.log = log;
    this.replay = replay;
    this.survey = survey;
    this.checkpoints =
        log.listing().checkpoints().stream().collect(Collectors.groupingBy(Checkpoint::version));
    this.incomplete = new HashSet<>(log.listing().incompleteCheckpoints());
    log.listing().derivedFiles().stream()
        .filter(file -> file.kind() == LogFile.Kind.CHECKSUM)
        .forEach(file -> checksums.put(file.version(), file));
  }

  void doubtCommit(long version) {
    doubted = doubted == NONE ? version : doubted;
  }

  /**
   * An operator has vouched for a commit, so what disagrees with it from here on is out of date.
   */
  void trustCommits() {
    trusted = true;
  }

  /** Hears the witnesses of a version whose commit has been applied. */
  void hear(long version) {
    boolean restarts = !replay.isKnown();
    if (restarts) {
      finish();
    } else {
      checksum(version);
    }
    checkpoints.getOrDefault(version, List.of()).forEach(this::checkpoint);
    if (restarts) {
      checksum(version);
    }
    if (incomplete.contains(version)) {
      incomplete(version);
    }
    if (misread) {
      survey.misread.add(version);
    }
    earlierPrints.add(replay.print());
  }

  /** A checksum file that nothing has seconded is itself at fault. */
  void finish() {
    Dissent alone = dissent;
    dissent = null;
    if (alone != null) {
      badChecksum(
          alone.version(),
          "The checksum file of version "
              + alone.version()
              + " disagrees with the commits about the files, the protocol or the metadata.");
    }
  }

  private void checksum(long version) {
    LogFile file = checksums.get(version);
    if (file != null) {
      Findings.damageIn(
              () ->
                  ChecksumContent.read(log.root(), file)
                      .ifPresent(content -> checksum(version, content)))
          .ifPresent(damage -> badChecksum(version, DamageException.problemOf(damage)));
    }
  }

  private void checksum(long version, ChecksumContent content) {
    if (!replay.isKnown() || doubted != NONE) {
      return;
    }
    Offset offset = offset(content.count(), content.bytes(), content.definition());
    if (seconds(offset)) {
      return;
    }
    finish();
    Long stamp = log.commit(version).map(CommitFacts::stamp).orElse(null);
    if (!offset.equals(Offset.AGREES)) {
      dissent = new Dissent(version, offset);
      return;
    }
    lastAgreement = version;
    unconfirmed = null;
    if (stamp != null && content.stamp() != null && !stamp.equals(content.stamp())) {
      badChecksum(
          version,
          "The checksum file of version "
              + version
              + " has another in-commit timestamp than the commit.");
    }
  }

  private Offset offset(long count, long bytes, Definition definition) {
    FileTotals files = replay.files().totals();
    boolean sameDefinition =
        !definition.isComplete() || definition.print() == replay.definition().print();
    return new Offset(
        count - files.count(), bytes - files.bytes(), sameDefinition ? 0 : definition.print());
  }

  /** If a witness repeats the last one's dissent, blames what the replay was built from. */
  private boolean seconds(Offset offset) {
    Dissent first = dissent;
    if (trusted || first == null || !first.offset().equals(offset) || !offset.fitsAnEdit()) {
      return false;
    }
    dissent = null;
    doubted = first.version();
    Checkpoint start = unconfirmed;
    if (start != null) {
      misread = true;
      survey.misread.add(new VersionRange(start.version(), first.version()));
      badCheckpoint(
          start,
          "The checkpoint at version "
              + start.version()
              + " disagrees with the checksum files after it.");
      return true;
    }
    survey.findings.add(
        Findings.error(
            FindingCode.COMMIT_EDITED,
            log.pathOf(doubted),
            doubted,
            "Version "
                + doubted
                + (lastAgreement + 1 < doubted
                    ? ", or one from " + (lastAgreement + 1) + " on,"
                    : "")
                + " was changed or cut short: the checksum files and checkpoints from there on agree with each other and not with it.",
            Remedies.fetchOrAccept(doubted)));
    return true;
  }

  private void checkpoint(Checkpoint checkpoint) {
    Findings.damageIn(() -> checkpoint(checkpoint, CheckpointContent.read(log.root(), checkpoint)))
        .ifPresent(damage -> badCheckpoint(checkpoint, DamageException.problemOf(damage)));
  }

  private void checkpoint(Checkpoint checkpoint, CheckpointContent content) {
    long version = checkpoint.version();
    FileTotals files = replay.files().totals();
    if (!replay.isKnown()) {
      replay.restart(checkpoint, content);
      agreeAt(version);
      unconfirmed = checkpoint;
      return;
    }
    if (replay.isDefinedAs(content) && files.equals(content.files())) {
      finish();
      agreeAt(version);
      return;
    }
    Offset offset = offset(content.files().count(), content.files().bytes(), content.definition());
    boolean stale = !seconds(offset) && earlierPrints.contains(content.print());
    // Damage to a checkpoint fails its page checksums. One that only names other files shows an
    // edit.
    boolean edited = offset.equals(Offset.AGREES) && replay.isDefinedAs(content);
    if (!stale && !trusted && (edited || unconfirmed != null)) {
      doubtCommit(version);
    }
    badCheckpoint(
        checkpoint,
        "The checkpoint at version "
            + version
            + (stale ? " holds the state of an earlier version" : " disagrees with the commits")
            + ": it has "
            + content.files().count()
            + " files of "
            + content.files().bytes()
            + " bytes, and they give "
            + files.count()
            + " of "
            + files.bytes()
            + ".");
    misread = stale || doubted == NONE;
    if (!misread) {
      survey.believed.add(checkpoint.path());
      replay.restart(checkpoint, content);
      unconfirmed = null;
    }
  }

  private void agreeAt(long version) {
    lastAgreement = version;
    doubted = NONE;
    unconfirmed = null;
    trusted = false;
    misread = false;
  }

  private void incomplete(long version) {
    Set<String> whole = new HashSet<>();
    checkpoints
        .getOrDefault(version, List.of())
        .forEach(other -> other.parts().forEach(part -> whole.add(part.path())));
    List<String> parts =
        log.listing().derivedFiles().stream()
            .filter(
                file ->
                    file.kind() == LogFile.Kind.CHECKPOINT_PART
                        && file.version() == version
                        && !whole.contains(file.path()))
            .map(LogFile::path)
            .toList();
    Finding finding =
        bad(
            LogFile.Kind.CHECKPOINT,
            version,
            parts,
            "The checkpoint at version " + version + " lacks a part.");
    boolean wasFinished =
        whole.isEmpty() && (!replay.isKnown() || log.hint().equals(OptionalLong.of(version)));
    survey.findings.add(
        wasFinished
            ? finding
            : Findings.softened(finding, "Its writer may have failed, or may still be at work."));
  }

  private void badCheckpoint(Checkpoint checkpoint, String message) {
    survey.findings.add(
        bad(
            LogFile.Kind.CHECKPOINT,
            checkpoint.version(),
            checkpoint.parts().stream().map(Entry::path).toList(),
            message));
  }

  private void badChecksum(long version, String message) {
    survey.findings.add(
        bad(LogFile.Kind.CHECKSUM, version, List.of(log.files().checksumPath(version)), message));
  }

  private Finding bad(LogFile.Kind kind, long version, List<String> paths, String message) {
    boolean rebuildable =
        doubted == NONE && (replay.isKnown() || survey.rebuildable.contains(version));
    survey.badFiles.add(new Survey.BadFile(kind, version, paths, rebuildable));
    return Findings.error(
        kind == LogFile.Kind.CHECKSUM ? FindingCode.CHECKSUM_BAD : FindingCode.CHECKPOINT_BAD,
        paths.get(0),
        version,
        message,
        rebuildable
            ? Remedies.REBUILD
            : doubted == NONE ? Remedies.FETCH : Remedies.fetchOrAccept(doubted));
  }
}
