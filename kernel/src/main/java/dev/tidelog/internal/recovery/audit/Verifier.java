package dev.tidelog.internal.recovery.audit;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.io.MaterializedFiles;
import dev.tidelog.internal.recovery.ExternalFiles;
import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.UnseenCommits;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.Severity;
import dev.tidelog.recovery.VerifyReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Judges a replica, whichever tool made it, against its source. Each is surveyed by itself, so
 * damage at the source takes no version from the replica.
 */
public final class Verifier {

  private static final int BATCH = 250;

  /** What a faithful copy inherits, and that loses no version. */
  private static final Set<FindingCode> INHERITED =
      EnumSet.of(
          FindingCode.COMMIT_EDITED,
          FindingCode.COMMIT_INFO_MISPLACED,
          FindingCode.TIME_NOT_RISING,
          FindingCode.TIME_IN_FUTURE,
          FindingCode.ENABLEMENT_MISMATCH,
          FindingCode.TIMES_LOST,
          FindingCode.CHECKSUM_BAD);

  private final LogInventory ours;
  private final LogInventory theirs;
  private final VersionTimes ourTimes;
  private final VersionTimes theirTimes;
  private final FileWork work;
  private final Depth depth;
  private final Findings findings = new Findings();
  private final Set<String> reportedAtSource = new HashSet<>();
  private final Comparison comparison;

  /** Reads the replica first, so that a copy under way cannot make it seem ahead. */
  public Verifier(TableContext source, TableContext replica, FileWork work, Depth depth) {
    this.ours = LogInventory.read(replica.root());
    this.ourTimes = new VersionTimes(replica, ours);
    this.theirs = LogInventory.read(source.root());
    this.theirTimes = new VersionTimes(source, theirs);
    this.work = work;
    this.depth = depth;
    this.comparison = Comparison.of(ours, theirs);
  }

  public VerifyReport verify() {
    Optional<List<String>> otherTable = comparison.otherTable();
    // The differing commits that may be the replica's fault.
    NavigableSet<Long> suspects = new TreeSet<>(comparison.differing());
    suspects.removeIf(
        version -> otherTable.isEmpty() && comparison.favours(version) == Comparison.Favours.OURS);
    Survey source = surveySource();
    NavigableSet<Long> promised = ourTimes.promised();
    promised.addAll(theirTimes.promised());
    FileAudit files =
        new FileAudit(ours.root(), this::compare, work.batchSize(), promised, findings);
    Survey replica = new LogWalk(ours, suspects, depth == Depth.LOG ? need -> {} : files).run();
    files.finish();

    VersionSet readable = replica.sound().without(files.unreadable);
    List<Finding> own = ownFindings(replica, source);
    OptionalLong safe = OptionalLong.empty();
    if (otherTable.isPresent()) {
      findings.add(otherTable(otherTable.get()));
    } else {
      Optional<Fork> fork = comparison.fork();
      LogFindings log = new LogFindings(ours, replica, theirs, source, findings);
      log.judge(comparison, fork);
      new TimeComparison(ours, ourTimes, theirTimes, findings).judge(comparison.differing());
      if (depth == Depth.CONTENT) {
        log.judgeDerivedFiles();
      }
      reportSourceLog(source, own);
      if (depth == Depth.LOG && replica.sound().contains(ours.latest())) {
        Findings.damageIn(
            () ->
                ExternalFiles.dependenceOf(ours.files().states().at(ours.latest(), ours.listing()))
                    .ifPresent(findings::add));
      }
      if (source.sound().contains(theirs.latest())) {
        Findings.damageIn(
            () ->
                UnseenCommits.in(
                        theirs
                            .files()
                            .states()
                            .reading(theirs.fetched())
                            .at(theirs.latest(), theirs.listing()),
                        Severity.ERROR)
                    .ifPresent(findings::add));
      }
      safe = safeVersion(readable.without(files.flawed), replica, source, own, suspects, fork);
    }
    if (!readable.contains(ours.latest())
        && findings.with(own).stream().noneMatch(Finding::isError)) {
      findings.add(
          Findings.error(
              FindingCode.COMMIT_MISSING,
              null,
              ours.latest(),
              "The replica's latest version cannot be rebuilt from its log.",
              Remedies.FETCH));
    }
    return new VerifyReport(
        theirTimes.summary(source),
        ourTimes.summary(replica),
        ours.root().environment().clock().instant(),
        depth,
        safe,
        readable.ranges(),
        otherTable.isPresent() ? 0 : Math.max(0, theirs.latest() - ours.latest()),
        otherTable.isPresent() ? Duration.ZERO : lag(),
        findings.with(own));
  }

  /**
   * Walks the source's log, and looks at the files of its latest and pinned versions. Those that
   * the replica needs too are read later, beside the replica's.
   */
  private Survey surveySource() {
    Findings faults = new Findings();
    NavigableSet<Long> promised = theirTimes.promised();
    FileAudit copied =
        new FileAudit(
            theirs.root(),
            new FileChecker(theirs.root(), Depth.SIZE)::ofAll,
            BATCH,
            promised,
            faults);
    FileAudit newer =
        new FileAudit(
            theirs.root(), new FileChecker(theirs.root(), depth)::ofAll, BATCH, promised, faults);
    Survey source =
        Survey.of(
            theirs,
            need -> {
              if (depth != Depth.LOG && copied.isPromised(need)) {
                (need.versions().first() > ours.latest() ? newer : copied).accept(need);
              }
            });
    copied.finish();
    newer.finish();
    faults.toList().stream().filter(Finding::isError).forEach(this::reportAtSource);
    return source;
  }

  /** Reports the faults and accepted edits of the source's log that the replica does not share. */
  private void reportSourceLog(Survey source, List<Finding> own) {
    Set<String> shared = own.stream().map(Verifier::identity).collect(Collectors.toSet());
    source.findings().stream()
        .filter(finding -> finding.isError() || finding.code() == FindingCode.COMMIT_EDITED)
        .filter(finding -> !shared.contains(identity(finding)))
        .forEach(this::reportAtSource);
  }

  private void reportAtSource(Finding fault) {
    fault.path().ifPresent(reportedAtSource::add);
    findings.add(
        Findings.warning(
            FindingCode.SOURCE_DAMAGED,
            fault.path().orElse(null),
            fault.version().orElse(-1),
            "At the source (" + fault.code() + "): " + fault.message(),
            fault.isError()
                ? Remedies.MEND_SOURCE + " For what remains, run Recovery.at(SOURCE).check(depth)."
                : fault.remedy()));
  }

  /** Files outside the table are examined in this process. */
  private List<FileState> compare(List<FileNeed> needs) {
    Iterator<FileState> compared =
        work.run(
                needs.stream()
                    .filter(need -> !need.file().isOutside())
                    .map(need -> new FileComparison(need.use(), depth))
                    .toList())
            .iterator();
    FileChecker exam = new FileChecker(ours.root(), depth);
    List<FileState> states = new ArrayList<>();
    for (FileNeed need : needs) {
      FileState state =
          need.file().isOutside()
              ? ofOutside(need.file().path(), exam.of(need.use()), need.file().sha256() != null)
              : compared.next();
      if (state == FileState.NOT_COPIED && isCleanedUpAtSource(need)) {
        state = FileState.GONE;
      }
      boolean isReported = state.isRight() && reportedAtSource.contains(need.file().path());
      states.add(isReported ? FileState.SOUND : state);
    }
    return states;
  }

  /**
   * A prune takes such a file before the commits that name it, even if the source has yet to vacuum
   * it, and may be cut short between the two.
   */
  private boolean isCleanedUpAtSource(FileNeed need) {
    long last = need.versions().last();
    return last < theirs.listing().start().orElse(0L) && theirs.commit(last).isEmpty();
  }

  /**
   * Only a materialized copy makes such a file the replica's, and without a checksum only the
   * original can vouch for it.
   */
  private FileState ofOutside(String path, FileState state, boolean hasChecksum) {
    if (state != FileState.SOUND || MaterializedFiles.of(ours.root()).lacks(path)) {
      return state == FileState.SOUND ? FileState.ELSEWHERE : state;
    }
    try {
      boolean differs =
          depth == Depth.CONTENT
              && !hasChecksum
              && theirs
                  .root()
                  .sha256(path)
                  .filter(original -> !ours.root().sha256(path).equals(Optional.of(original)))
                  .isPresent();
      return differs ? FileState.DIFFERENT : FileState.SOUND;
    } catch (TidelogException e) {
      if (e.code() != ErrorCode.UNSAFE_OPERATION) {
        throw e;
      }
      return FileState.UNEXAMINED;
    }
  }

  /** Returns what the replica's log shows of itself, as far as that counts against it as a copy. */
  private List<Finding> ownFindings(Survey replica, Survey source) {
    Set<String> atSource =
        source.findings().stream().map(Verifier::identity).collect(Collectors.toSet());
    List<Finding> own = new ArrayList<>();
    for (Finding finding : replica.findings()) {
      long version = finding.version().orElse(-1);
      if (finding.path().filter(replica.believed::contains).isPresent()
          && replica.agreesWith(source, version)) {
        continue;
      }
      boolean early =
          finding.code() == FindingCode.HINT_BAD
              || (finding.code() == FindingCode.COMMIT_MISSING && version > ours.latest());
      if (early) {
        own.add(
            Findings.softened(
                finding, "Files may have arrived out of order, and no answer depends on it."));
      } else if (finding.isError()
          && INHERITED.contains(finding.code())
          && (atSource.contains(identity(finding)) || isAcceptedAtSource(finding, version))
          && !comparison.differing().contains(version)) {
        own.add(Findings.softened(finding, "The source has the same."));
      } else {
        own.add(finding);
      }
    }
    return own;
  }

  private boolean isAcceptedAtSource(Finding finding, long version) {
    return finding.code() == FindingCode.COMMIT_EDITED && theirs.isAccepted(version);
  }

  private static String identity(Finding finding) {
    return finding.code() + " " + finding.version();
  }

  private static Finding otherTable(List<String> ids) {
    return Findings.error(
        FindingCode.OTHER_TABLE,
        null,
        -1,
        "The replica is another table (id "
            + ids.get(0)
            + ") than the source (id "
            + ids.get(1)
            + ").",
        "Check both locations, or copy the source to an empty folder.");
  }

  /**
   * The source's time of the replica's version is preferred, since a plain copy may have lost its
   * own.
   */
  private Duration lag() {
    Optional<CommitTime> replica =
        Optional.of(ours.latest())
            .filter(version -> !comparison.differing().contains(version))
            .flatMap(theirTimes::of)
            .or(() -> ourTimes.of(ours.latest()));
    return theirTimes
        .of(theirs.latest())
        .flatMap(
            source -> replica.map(copy -> Duration.between(copy.timestamp(), source.timestamp())))
        .filter(lag -> !lag.isNegative())
        .orElse(Duration.ZERO);
  }

  private OptionalLong safeVersion(
      VersionSet readable,
      Survey replica,
      Survey source,
      List<Finding> own,
      NavigableSet<Long> suspects,
      Optional<Fork> fork) {
    long limit = fork.map(Fork::version).orElse(Long.MAX_VALUE);
    boolean blamesTheSource = fork.filter(Fork::blamesTheSource).isPresent();
    Set<Long> flawed = new HashSet<>(suspects);
    own.stream()
        .filter(
            finding ->
                finding.isError()
                    && (finding.code() == FindingCode.COMMIT_INFO_MISPLACED
                        || finding.code() == FindingCode.COMMIT_MISSING))
        .forEach(finding -> finding.version().ifPresent(flawed::add));
    VersionSet soundAtSource = source.sound();
    List<VersionRange> ranges = readable.ranges();
    for (int i = ranges.size() - 1; i >= 0; i--) {
      for (long version = Math.min(ranges.get(i).last(), theirs.latest());
          version >= ranges.get(i).first();
          version--) {
        // Where the source has lost or changed a version, the replica's own record must do.
        boolean isWhollyCopied =
            (version < limit || (blamesTheSource && comparison.isSharedAt(version)))
                && suspects.floor(version) == null;
        boolean same =
            replica.agreesWith(source, version)
                || (isWhollyCopied
                    && (!soundAtSource.contains(version)
                        || comparison.differing().floor(version) != null));
        if (same && !flawed.contains(version)) {
          return OptionalLong.of(version);
        }
      }
    }
    return OptionalLong.empty();
  }
}
