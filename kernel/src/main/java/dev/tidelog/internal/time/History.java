package dev.tidelog.internal.time;

import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.TableLog;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One walk back through a table's commits. Before the earliest version it goes on only while each
 * commit follows from the next: a stray one there was left by a writer that stalled past a cleanup,
 * and was never a version.
 */
final class History {
  /** This many versions are found by number, before the log is listed for the rest. */
  private static final int UNLISTED = 100;

  private static final int READS_AHEAD = 16;

  private record Step(CommitMark mark, CommitInfo info, CommitTime time) {}

  private final TableLog log;
  private final TableRoot root;
  private final CommitLog commitLog;
  private final CommitTimes times;
  private long earliest;
  private @Nullable Step newer;

  History(TableLog log, CommitTimes times) {
    this.log = log;
    this.root = log.root();
    this.commitLog = CommitLog.of(root);
    this.times = times;
    this.earliest = log.earliestVersion();
  }

  Stream<Commit> stream() {
    ReadAhead<Optional<Step>> steps = root.requestEach(versions(), READS_AHEAD, this::read);
    return Iterators.stream(steps)
        .flatMap(Optional::stream)
        .takeWhile(this::continues)
        .map(step -> Timeline.describe(step.time(), step.info()))
        .onClose(steps::close);
  }

  private Iterator<Long> versions() {
    long latest = times.head().version();
    long unlisted = Math.max(0, latest - UNLISTED + 1);
    Supplier<Stream<Long>> recent =
        () -> Stream.iterate(latest, version -> version >= unlisted, version -> version - 1);
    Supplier<Stream<Long>> older =
        () ->
            unlisted == 0
                ? Stream.empty()
                : commitLog.list(0, unlisted - 1).commits().descendingKeySet().stream();
    return Iterators.flatMap(List.of(recent, older).iterator(), part -> part.get().iterator());
  }

  private Optional<Step> read(long version) {
    Optional<CommitMark> mark =
        version == times.head().version() ? times.head().mark() : commitLog.mark(version);
    return mark.flatMap(found -> found.info())
        .flatMap(
            info ->
                times.find(version, info).map(time -> new Step(mark.orElseThrow(), info, time)));
  }

  private boolean continues(Step step) {
    Step after = newer;
    newer = step;
    if (after == null) {
      return true;
    }
    long version = step.time().version();
    boolean adjacent = version + 1 == after.time().version();
    boolean worthHashing = step.mark().isWhole() || version < earliest;
    if (adjacent
        && (step.time().timestampSource() != TimestampSource.IN_COMMIT
            || step.time().timestamp().isBefore(after.time().timestamp()))
        && (!worthHashing || CommitTimes.vouches(after.info(), step.mark(), root))) {
      return true;
    }
    // Inside the log this is damage or a fix by hand, unless a cleanup has come by meanwhile.
    earliest = log.earliestVersion();
    if (version >= earliest && !adjacent) {
      VersionRange gap = new VersionRange(version + 1, after.time().version() - 1);
      Warnings.warn("The log of " + root + " lacks version " + gap + ".");
    }
    return version >= earliest;
  }
}
