package dev.tidelog.internal.recovery.audit;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.error.DamageException;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitFile;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Replays a log once, oldest version first, and holds every derived file against the running state
 * as its version passes. The cost is that of reading the log, however many versions it has.
 */
final class LogWalk {
  private final LogInventory log;
  private final TableRoot root;
  private final Set<Long> suspects;
  private final Consumer<FileNeed> needs;
  private final Survey survey;
  private final WalkState replay;
  private final CheckpointValidator validator;
  private final Compactions compactions;
  private final TimeRules timeRules;

  /** The first action of the commit that is being read. */
  private @Nullable Action first;

  private long actionsRead;

  /** {@code suspects} are commits that the caller has its own reason to doubt. */
  LogWalk(LogInventory log, Set<Long> suspects, Consumer<FileNeed> needs) {
    this.log = log;
    this.root = log.root();
    this.suspects = suspects;
    this.needs = needs;
    this.survey = new Survey(log);
    this.replay = new WalkState(root, needs);
    this.validator = new CheckpointValidator(log, replay, survey);
    this.compactions = new Compactions(log, survey);
    this.timeRules = new TimeRules(log, survey.findings);
  }

  Survey run() {
    TreeSet<Long> versions = new TreeSet<>(log.commits().keySet());
    log.listing().checkpoints().forEach(checkpoint -> versions.add(checkpoint.version()));
    long previous = -1;
    try (ReadAhead<Optional<CommitFile>> files =
        log.fetched().each(log.commits().keySet().iterator())) {
      for (long version : versions) {
        boolean hasCommit = log.commits().containsKey(version);
        if (version != previous + 1 || !hasCommit) {
          replay.lose();
        }
        step(version, hasCommit ? files.next() : Optional.empty());
        previous = version;
      }
    }
    replay.files().clear(log.latest());
    replay.definition().protocol().ifPresent(protocol -> protocol.requireReadable(root.toString()));
    survey.metadata = replay.definition().metadata();
    validator.finish();
    timeRules.finish(replay.definition());
    new LogShape(log, survey).judge(replay.definition().hasInCommitTimestamps());
    return survey;
  }

  private void step(long version, Optional<CommitFile> file) {
    boolean followsOn = replay.isKnown();
    Optional<CommitFacts> commit = log.commit(version);
    commit.ifPresent(facts -> commit(facts, file));
    Definition replayed = replay.definition();
    validator.hear(version);
    if (commit.isPresent() && !survey.isDamaged(version)) {
      // Where the commits before this one are gone, only its checkpoint says which rules hold.
      timeRules.judge(
          commit.get(),
          first instanceof CommitInfo,
          followsOn,
          followsOn ? replayed : replay.definition());
    }

    compactions.endVersion(version, replay);
    if (replay.isKnown()) {
      survey.rebuildable.add(version);
      survey.prints.put(version, replay.print());
    }
  }

  private void commit(CommitFacts commit, Optional<CommitFile> file) {
    long version = commit.version();
    String path = log.pathOf(version);
    boolean followsOn = replay.isKnown();
    first = null;
    actionsRead = 0;
    compactions.beginVersion(version);
    Optional<String> damage =
        Findings.damageIn(
                () ->
                    file.flatMap(CommitFile::actions)
                        .orElseThrow(() -> LogErrors.missingCommit(root, version))
                        .forEach(action -> apply(action, version)))
            .map(DamageException::problemOf)
            .or(
                () ->
                    Optional.of("The first commit lacks a protocol or a metaData action.")
                        .filter(lack -> followsOn && !replay.definition().isComplete()));
    replay.files().endVersion(version, replay.definition());
    if (damage.isPresent()) {
      replay.lose();
      survey.damagedCommits.add(version);
      survey.findings.add(
          Findings.error(FindingCode.COMMIT_DAMAGED, path, version, damage.get(), Remedies.FETCH));
      return;
    }
    if (log.isAccepted(version)) {
      survey.findings.add(Remedies.acceptedEdit(log, version));
      validator.trustCommits();
      return;
    }
    Optional<Finding> edit = editOf(version);
    edit.ifPresent(survey.findings::add);
    if (edit.isPresent() || suspects.contains(version)) {
      validator.doubtCommit(version);
    }
  }

  /** Says what shows that the commit just read is not as it was written. */
  private Optional<Finding> editOf(long version) {
    if (log.breaksTheChain(version)) {
      String sign = "was changed after version " + (version + 1) + " recorded its hash.";
      return Optional.of(edited(version, sign, Remedies.fetchOrAccept(version)));
    }
    Long written = first instanceof CommitInfo info ? info.actionCount() : null;
    if (written == null || actionsRead >= written) {
      return Optional.empty();
    }
    return Optional.of(
        edited(
            version,
            "was cut short: it has " + actionsRead + " of its " + written + " actions.",
            log.vouchedHash(version).isPresent()
                ? Remedies.acceptTheLoss(version)
                : Remedies.fetchOrAccept(version)));
  }

  private Finding edited(long version, String sign, String remedy) {
    return Findings.error(
        FindingCode.COMMIT_EDITED,
        log.pathOf(version),
        version,
        "Version " + version + " " + sign,
        remedy);
  }

  private void apply(Action action, long version) {
    first = first == null ? action : first;
    actionsRead++;
    replay.apply(action, version);
    compactions.note(action);
    if (action instanceof ChangeFile) {
      NeededFile.broughtBy(action, root.paths())
          .forEach(
              file ->
                  needs.accept(
                      new FileNeed(
                          new FileUse(file, null, null), new VersionRange(version, version))));
    }
  }
}
