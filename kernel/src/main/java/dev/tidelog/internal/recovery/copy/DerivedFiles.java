package dev.tidelog.internal.recovery.copy;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.Sidecar;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.FileCopy;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/**
 * Copies checkpoints, checksum files, compactions and the hint, each after the commits that it sums
 * up.
 */
final class DerivedFiles {
  private static final int MAX_HINT = 16 << 20;

  private final TableRoot source;
  private final CommitLog sourceLog;
  private final TableRoot replica;
  private final CommitLog replicaLog;
  private final CopySettings settings;
  private final CopyTally tally;

  DerivedFiles(TableRoot source, TableRoot replica, CopySettings settings, CopyTally tally) {
    this.source = source;
    this.sourceLog = CommitLog.of(source);
    this.replica = replica;
    this.replicaLog = CommitLog.of(replica);
    this.settings = settings;
    this.tally = tally;
  }

  /** Tells whether a checkpoint of the source decodes in full. */
  boolean reads(Checkpoint checkpoint) {
    try (CheckpointReader reader = new CheckpointReader(source, checkpoint)) {
      return Findings.damageIn(reader::actionCount).isEmpty();
    }
  }

  /** Copies a checkpoint, sidecars first, and tells whether all of it arrived. */
  boolean copy(Checkpoint checkpoint) {
    List<Sidecar> sidecars = new ArrayList<>();
    try (CheckpointReader reader = new CheckpointReader(source, checkpoint)) {
      // Reading it first keeps out one that is damaged, or that another engine is still writing.
      if (Findings.damageIn(reader::tableActions).isPresent()) {
        return false;
      }
      sidecars.addAll(reader.sidecars());
    }
    return copyAll(sidecars.stream().map(Sidecar::plainPath).toList())
        && copyAll(checkpoint.parts().stream().map(Entry::path).toList());
  }

  /** Copies the derived files of some versions, which the replica can already rebuild. */
  void copy(ReplicaStatus status, VersionRange versions) {
    Map<String, Long> present = new HashMap<>();
    status.replica().derivedFiles().stream()
        .filter(file -> versions.contains(lastVersion(file)))
        .forEach(file -> present.put(file.path(), file.entry().size()));
    Predicate<Entry> lacking = file -> !Objects.equals(present.get(file.path()), file.size());
    for (Checkpoint checkpoint : status.source().checkpoints()) {
      if (versions.contains(checkpoint.version())
          && checkpoint.parts().stream().anyMatch(lacking)
          && !copy(checkpoint)
          && source.stat(checkpoint.path()).isPresent()) {
        tally.warnings.add(
            Findings.warning(
                FindingCode.CHECKPOINT_BAD,
                checkpoint.path(),
                checkpoint.version(),
                "The source's checkpoint at version "
                    + checkpoint.version()
                    + " cannot be read, so it was not copied.",
                "Run Recovery.repair on the source."));
      }
    }
    copyAll(
        status.source().derivedFiles().stream()
            .filter(
                file ->
                    file.kind() == LogFile.Kind.CHECKSUM || file.kind() == LogFile.Kind.COMPACTION)
            .filter(file -> versions.contains(lastVersion(file)) && lacking.test(file.entry()))
            .map(LogFile::path)
            .toList());
  }

  /** Copies the source's hint, once the replica has the checkpoint that it points at. */
  void copyHint() {
    OptionalLong hinted = sourceLog.hint().read();
    if (hinted.isEmpty()
        || hinted.equals(replicaLog.hint().read())
        || settings.has(CopySettings.Option.PREVIEW)) {
      return;
    }
    Optional<byte[]> hint = source.readStart(sourceLog.hintPath(), MAX_HINT);
    if (hint.isPresent()
        && hinted.equals(sourceLog.hint().read())
        && !replicaLog.list(hinted.getAsLong(), hinted.getAsLong()).checkpoints().isEmpty()) {
      replica.deleter().writeRecord(replicaLog.hintPath(), Content.of(hint.get()));
    }
  }

  static long lastVersion(LogFile file) {
    return file.kind() == LogFile.Kind.COMPACTION ? file.extent() : file.version();
  }

  private boolean copyAll(List<String> paths) {
    List<FileCopy> tasks = new ArrayList<>();
    // A checkpoint that the source has made again differs in its bytes, and says the same.
    List<String> wanted =
        !settings.has(CopySettings.Option.APPEND_ONLY)
            ? paths
            : paths.stream().filter(path -> replica.sizeOf(path) < 0).toList();
    try (ReadAhead<Optional<Entry>> files =
        source.requestEach(wanted.iterator(), 1, source::stat)) {
      for (String path : wanted) {
        files
            .next()
            .ifPresent(
                file ->
                    tasks.add(
                        new FileCopy(
                            path,
                            file.size(),
                            null,
                            FileCopy.Mode.UNLESS_SAME_SIZE,
                            tally.replaced)));
      }
    }
    List<FileCopy.Result> results = new ArrayList<>();
    if (!tasks.isEmpty()) {
      settings.work().copy(tasks, results::add);
    }
    results.forEach(tally::count);
    return tasks.size() == wanted.size()
        && results.stream()
            .map(FileCopy.Result::outcome)
            .allMatch(
                outcome ->
                    outcome == FileCopy.Outcome.COPIED
                        || outcome == FileCopy.Outcome.ALREADY_THERE);
  }
}
