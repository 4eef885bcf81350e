package dev.tidelog.internal.recovery.audit;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.TidelogException;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.error.DamageException;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.FindingCode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Holds each log compaction file against the commits that it stands for. */
final class Compactions {
  /** The net effect of a run of actions, as far as it changes what is read. */
  private static final class Effect {
    private final Map<String, Long> files = new HashMap<>();
    private final Definition definition = new Definition();

    void note(Action action, LogPaths paths) {
      if (action instanceof FileAction file) {
        files.put(file.key(paths), file instanceof AddFile add ? FileTotals.printOf(add) : 0);
      } else {
        definition.apply(action);
      }
    }

    boolean isSameAs(Effect other) {
      return files.equals(other.files) && definition.print() == other.definition.print();
    }
  }

  private final LogInventory log;
  private final Survey survey;
  private final Map<Long, List<LogFile>> byFirstVersion;
  private final Map<LogFile, Effect> open = new LinkedHashMap<>();

  Compactions(LogInventory log, Survey survey) {
    this.log = log;
    this.survey = survey;
    this.byFirstVersion =
        log.listing().derivedFiles().stream()
            .filter(file -> file.kind() == LogFile.Kind.COMPACTION)
            .collect(Collectors.groupingBy(LogFile::version));
  }

  void beginVersion(long version) {
    byFirstVersion.getOrDefault(version, List.of()).forEach(file -> open.put(file, new Effect()));
  }

  void note(Action action) {
    for (Effect effect : open.values()) {
      effect.note(action, log.root().paths());
    }
  }

  void endVersion(long version, WalkState replay) {
    if (!replay.isKnown() || survey.isDamaged(version) || !log.commits().containsKey(version)) {
      open.clear();
    }
    for (LogFile file : List.copyOf(open.keySet())) {
      if (file.extent() <= version) {
        judge(file, requireNonNull(open.remove(file)));
      }
    }
  }

  private void judge(LogFile file, Effect expected) {
    Effect found = new Effect();
    TableRoot root = log.root();
    Optional<TidelogException> damage =
        Findings.damageIn(
            () ->
                CommitLog.of(root)
                    .actions(file)
                    .orElse(Stream.empty())
                    .forEach(action -> found.note(action, root.paths())));
    if (damage.isEmpty() && found.isSameAs(expected)) {
      return;
    }
    if (damage.isEmpty()) {
      long nextCheckpoint =
          log.listing().checkpoints().stream()
              .mapToLong(Checkpoint::version)
              .filter(version -> version >= file.version())
              .findFirst()
              .orElse(log.latest() + 1);
      if (nextCheckpoint > file.extent()) {
        survey.misread.add(new VersionRange(file.extent(), nextCheckpoint - 1));
      }
    }
    survey.badFiles.add(
        new Survey.BadFile(LogFile.Kind.COMPACTION, file.extent(), List.of(file.path()), true));
    survey.findings.add(
        Findings.error(
            FindingCode.CHECKPOINT_BAD,
            file.path(),
            file.extent(),
            damage
                .map(DamageException::problemOf)
                .orElse(
                    "The log compaction of versions "
                        + file.version()
                        + " to "
                        + file.extent()
                        + " disagrees with their commits."),
            "Run Recovery.at(TABLE).repair(depth), which sets it aside."));
  }
}
