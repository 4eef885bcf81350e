package dev.tidelog.internal.recovery.repair;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.Checkpointer;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.VersionChecksum;
import dev.tidelog.internal.recovery.audit.Survey;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.RepairReport;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * Derives checkpoints, checksum files and the hint anew, from commits that nothing casts doubt on.
 */
final class DerivedFileRebuilder {
  private final Survey table;
  private final TableRoot root;
  private final CommitLog commitLog;
  private final RepairActions repairs;
  private final Set<String> distrusted;
  private final NavigableMap<Long, Checkpoint> sound = new TreeMap<>();
  private final Set<Long> rebuilt = new HashSet<>();

  DerivedFileRebuilder(Survey table, RepairActions repairs) {
    this.table = table;
    this.root = table.root();
    this.commitLog = CommitLog.of(root);
    this.repairs = repairs;
    this.distrusted = new HashSet<>(table.badPaths());
    table.soundCheckpoints().forEach(checkpoint -> sound.put(checkpoint.version(), checkpoint));
  }

  void run() {
    // Compactions go first, and checkpoints before checksum files, since a replay may read them.
    bad(LogFile.Kind.COMPACTION).forEach(file -> file.paths().forEach(repairs::setAside));
    bad(LogFile.Kind.CHECKPOINT).forEach(this::checkpoint);
    bad(LogFile.Kind.CHECKSUM).forEach(this::checksum);
    hint();
  }

  private List<Survey.BadFile> bad(LogFile.Kind kind) {
    return table.badFiles().stream()
        .filter(
            file ->
                file.kind() == kind
                    && file.rebuildable()
                    && file.paths().stream().noneMatch(repairs::mustKeep)
                    && file.paths().stream()
                        .noneMatch(path -> repairs.isPreview() && repairs.hasMended(path)))
        .toList();
  }

  private void checkpoint(Survey.BadFile bad) {
    long version = bad.version();
    String path = commitLog.checkpointPath(version);
    boolean isReplaced = !sound.containsKey(version) && rebuilt.add(version);
    if (isReplaced) {
      repairs.replace(
          path,
          RepairReport.Kind.REBUILT,
          () -> sound.put(version, Checkpointer.rewrite(stateAt(version), repairs.folder())));
      distrusted.remove(path);
    }
    bad.paths().stream()
        .filter(part -> !rebuilt.contains(version) || !part.equals(path))
        .forEach(repairs::setAside);
    if (table.log().hint().equals(OptionalLong.of(version))) {
      rebuilt.add(version);
    }
  }

  private void checksum(Survey.BadFile bad) {
    String path = bad.paths().get(0);
    repairs.replace(
        path,
        RepairReport.Kind.REBUILT,
        () -> {
          LogState state = stateAt(bad.version());
          root.deleter()
              .replace(path, VersionChecksum.count(state).content(state), repairs.folder());
        });
  }

  private LogState stateAt(long version) {
    return commitLog
        .states()
        .trusting(checkpoint -> !distrusted.contains(checkpoint.path()))
        .at(version);
  }

  /** The hint also describes its checkpoint's files, so it is written anew whenever those were. */
  private void hint() {
    OptionalLong hinted = table.log().hint();
    boolean present = root.stat(commitLog.hintPath()).isPresent();
    boolean wrong =
        table.findings().stream().anyMatch(finding -> finding.code() == FindingCode.HINT_BAD)
            || (hinted.isPresent() && rebuilt.contains(hinted.getAsLong()));
    if (present && !wrong) {
      return;
    }
    if (!sound.isEmpty() || !rebuilt.isEmpty()) {
      repairs.replace(
          commitLog.hintPath(),
          RepairReport.Kind.REBUILT,
          () -> pointAt(sound.lastEntry().getValue()));
    } else if (present) {
      repairs.setAside(commitLog.hintPath());
    }
  }

  private void pointAt(Checkpoint checkpoint) {
    try (CheckpointReader reader = new CheckpointReader(root, checkpoint)) {
      commitLog.hint().write(checkpoint, reader.actionCount());
    }
  }
}
