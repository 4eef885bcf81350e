package dev.tidelog.internal.recovery.audit;

import dev.tidelog.history.CommitTime;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.commit.TableContext;
import dev.tidelog.internal.recovery.CommitContent;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.NeededFile;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.VerifyReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Judges a replica, whichever tool made it, against its source. */
public final class Verifier {
  private static final String RESYNC =
      "If the replica's commit is damaged, run 'tidelog repair REPLICA --from SOURCE'. If it has forked, 'tidelog copy SOURCE REPLICA --resync' sets its own versions aside.";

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

  private final Ledger ours;
  private final Ledger theirs;
  private final Timetable ourTimes;
  private final Timetable theirTimes;
  private final FileWork work;
  private final Depth depth;
  private final Findings findings = new Findings();
  private final TreeSet<Long> differing = new TreeSet<>();
  private @Nullable Boolean logOnly;

  /** Reads the replica first, so that a copy under way cannot make it seem ahead. */
  public Verifier(TableContext source, TableContext replica, FileWork work, Depth depth) {
    this.ours = Ledger.read(replica.root());
    this.ourTimes = new Timetable(replica, ours);
    this.theirs = Ledger.read(source.root());
    this.theirTimes = new Timetable(source, theirs);
    this.work = work;
    this.depth = depth;
  }

  public VerifyReport verify(@Nullable Duration maxLag) {
    for (CommitFacts copy : ours.commits().values()) {
      theirs
          .commit(copy.version())
          .filter(original -> !CommitContent.isSame(theirs.root(), original, ours.root(), copy))
          .ifPresent(original -> differing.add(original.version()));
    }
    Survey source = Survey.of(theirs, need -> {});
    // What a replica that is behind needs for its latest version, the source may have vacuumed.
    FileAudit files =
        new FileAudit(this::compare, work.batchSize(), theirTimes.promised(), findings);
    Survey replica = new LogWalk(ours, differing, files).run();
    files.finish();

    boolean otherTable = replica.isOtherTableThan(source);
    VersionSet readable = replica.sound().without(files.unreadable);
    Duration lag = otherTable ? Duration.ZERO : lag();
    List<Finding> own = ownFindings(replica, source);
    if (otherTable) {
      findings.add(otherTable(replica, source));
    } else {
      LogComparison comparison = new LogComparison(ours, replica, theirs, source, findings);
      comparison.judge(differing, RESYNC);
      new TimeComparison(ours, ourTimes, theirTimes, findings).judge(differing);
      if (depth == Depth.CONTENT) {
        comparison.judgeTwins();
      }
    }
    if (maxLag != null && lag.compareTo(maxLag) > 0) {
      findings.add(
          Findings.error(
              FindingCode.LAG_EXCEEDED,
              null,
              ours.latest(),
              "The replica's latest commit is "
                  + lag.toMillis()
                  + " ms older than the source's, and "
                  + maxLag.toMillis()
                  + " ms are allowed.",
              "Run 'tidelog copy', or find out why the copying has stopped."));
    }
    return new VerifyReport(
        theirTimes.summary(source),
        ourTimes.summary(replica),
        ours.root().environment().clock().instant(),
        depth,
        otherTable
            ? OptionalLong.empty()
            : safeVersion(readable.without(files.withoutChanges), replica, source, own),
        readable.ranges(),
        otherTable ? 0 : Math.max(0, theirs.latest() - ours.latest()),
        lag,
        findings.with(own));
  }

  /** A log that was exported without its data is compared as a log. */
  private boolean isLogOnly() {
    if (logOnly != null) {
      return logOnly;
    }
    logOnly = TableFolders.holdsOnlyALog(theirs.root()) && TableFolders.holdsOnlyALog(ours.root());
    if (!logOnly) {
      return false;
    }
    findings.add(
        Findings.warning(
            FindingCode.FILE_MISSING,
            null,
            -1,
            "Neither table holds any data file, so only their logs were compared.",
            "If the table should have data, run 'tidelog check' on the source."));
    return true;
  }

  /**
   * Compares each file once. One outside the table is the same file for both, so it is only
   * examined.
   */
  private List<FileState> compare(List<Need> needs) {
    List<NeededFile> inside =
        needs.stream().map(Need::file).filter(file -> !file.isOutside()).distinct().toList();
    List<FileState> compared =
        !inside.isEmpty() && isLogOnly()
            ? Collections.nCopies(inside.size(), FileState.SOUND)
            : work.run(inside.stream().map(file -> FileComparison.of(file, depth)).toList());
    Map<NeededFile, FileState> states = new HashMap<>();
    for (int i = 0; i < inside.size(); i++) {
      states.put(inside.get(i), compared.get(i));
    }
    FileExam exam = new FileExam(ours.root(), depth);
    return needs.stream()
        .map(need -> Objects.requireNonNullElseGet(states.get(need.file()), () -> exam.of(need)))
        .toList();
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
      } else if (INHERITED.contains(finding.code())
          && (atSource.contains(identity(finding)) || isAcceptedAtSource(finding, version))) {
        own.add(Findings.softened(finding, "The source has the same."));
      } else {
        own.add(finding);
      }
    }
    return own;
  }

  private boolean isAcceptedAtSource(Finding finding, long version) {
    return finding.code() == FindingCode.COMMIT_EDITED
        && theirs.isAccepted(version)
        && !differing.contains(version);
  }

  private static String identity(Finding finding) {
    return finding.code() + " " + finding.version();
  }

  private Finding otherTable(Survey replica, Survey source) {
    return Findings.error(
        FindingCode.OTHER_TABLE,
        null,
        -1,
        "The replica is another table (id "
            + replica.metadata().map(Metadata::id).orElse("")
            + ") than the source (id "
            + source.metadata().map(Metadata::id).orElse("")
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
            .filter(version -> !differing.contains(version))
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
      VersionSet readable, Survey replica, Survey source, List<Finding> own) {
    Set<Long> flawed = new HashSet<>(differing);
    own.stream()
        .filter(
            finding ->
                finding.isError()
                    && (finding.code() == FindingCode.COMMIT_INFO_MISPLACED
                        || finding.code() == FindingCode.COMMIT_MISSING))
        .forEach(finding -> finding.version().ifPresent(flawed::add));
    List<VersionRange> ranges = readable.ranges();
    for (int i = ranges.size() - 1; i >= 0; i--) {
      for (long version = Math.min(ranges.get(i).last(), theirs.latest());
          version >= ranges.get(i).first();
          version--) {
        // Where the source cannot rebuild a version any more, no earlier difference is all there is
        // to go by.
        boolean same =
            source.rebuildable.contains(version)
                ? replica.agreesWith(source, version)
                : differing.floor(version) == null;
        if (same && !flawed.contains(version)) {
          return OptionalLong.of(version);
        }
      }
    }
    return OptionalLong.empty();
  }
}
