package dev.tidelog.internal.recovery.repair;

import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.audit.Comparison;
import dev.tidelog.internal.recovery.audit.Survey;
import dev.tidelog.recovery.FindingCode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;

/** Decides which commits to take from another copy, and in which order. */
final class CommitChoice {
  private CommitChoice() {}

  /**
   * Returns the other's commits that the comparison favours. Gaps are filled newest first, so that
   * a repair that dies leaves a log that is plainly damaged, and not one that seems to end early.
   * Commits past our last follow oldest first, as a writer's would.
   */
  static List<CommitFacts> toFetch(Survey own, Survey other, Comparison comparison) {
    long latest = own.log().latest();
    NavigableSet<Long> missing = own.errorsOf(EnumSet.of(FindingCode.COMMIT_MISSING));
    long last =
        Math.max(Math.max(latest, comparison.lostUpTo()), missing.isEmpty() ? -1 : missing.last());
    NavigableMap<Long, CommitFacts> wanted = new TreeMap<>();
    for (CommitFacts theirs : other.log().commits().headMap(last, true).values()) {
      if (comparison.favours(theirs.version()) == Comparison.Favours.THEIRS) {
        wanted.put(theirs.version(), theirs);
      }
    }
    if (own.log().commits().isEmpty()) {
      return lastRun(wanted);
    }
    List<CommitFacts> commits =
        new ArrayList<>(
            wanted
                .headMap(latest, true)
                .tailMap(Math.min(latest, start(own)), true)
                .descendingMap()
                .values());
    for (long next = latest + 1; wanted.containsKey(next) || own.log().isHole(next); next++) {
      Optional.ofNullable(wanted.get(next)).ifPresent(commits::add);
    }
    return commits;
  }

  /** What a cleanup removed is not brought back. */
  private static long start(Survey own) {
    NavigableMap<Long, CommitFacts> commits = own.log().commits();
    boolean startsCleanly =
        !commits.isEmpty()
            && own.soundCheckpoints().stream()
                .anyMatch(checkpoint -> checkpoint.version() == commits.firstKey());
    return startsCleanly ? commits.firstKey() : 0;
  }

  /** A table that has lost every commit gets the newest commits that follow one another. */
  private static List<CommitFacts> lastRun(NavigableMap<Long, CommitFacts> wanted) {
    List<CommitFacts> run = new ArrayList<>();
    for (long at = wanted.isEmpty() ? -1 : wanted.lastKey(); wanted.containsKey(at); at--) {
      run.add(wanted.get(at));
    }
    return run;
  }
}
