package dev.tidelog.internal.recovery.copy;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.log.Checkpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The order in which versions reach a replica.
 *
 * @param lost the first version that the source can no longer rebuild, or -1
 */
record CopyPlan(List<Step> steps, long lost) {
  /** One thing that leaves the replica a valid table. */
  sealed interface Step {}

  /** A run of commits, each after its files. */
  record Commits(VersionRange versions) implements Step {}

  /**
   * A version that comes from a checkpoint, since the commits that led to it are gone.
   *
   * @param hole the versions that the replica will never have
   * @param preceding commits just before it, which only add to the history, newest first
   */
  record Jump(Checkpoint checkpoint, Optional<VersionRange> hole, List<Long> preceding)
      implements Step {}

  /**
   * Plans the way to the source's latest version.
   *
   * @param reads whether a checkpoint of the source can be read; asked only of those that are
   *     needed
   */
  static CopyPlan of(ReplicaStatus status, Predicate<Checkpoint> reads) {
    Map<Long, List<Checkpoint>> checkpoints =
        status.source().checkpoints().stream().collect(Collectors.groupingBy(Checkpoint::version));
    TreeSet<Long> versions = new TreeSet<>(status.commits().keySet());
    versions.addAll(checkpoints.keySet());
    List<VersionRange> held = status.replica().rebuildable();

    List<Step> steps = new ArrayList<>();
    long reached = status.settled();
    boolean whole = reached >= 0;
    for (long version : versions.tailSet(reached, false)) {
      whole |= version == 0;
      boolean continues =
          status.commits().containsKey(version)
              && (version == reached + 1
                  || held.stream().anyMatch(range -> range.contains(version - 1)));
      // Until one snapshot is known to be whole, files of cleaned commits may be missing.
      Optional<Checkpoint> start =
          continues && whole
              ? Optional.empty()
              : checkpoints.getOrDefault(version, List.of()).stream()
                  .filter(checkpoint -> isBacked(status, version) && reads.test(checkpoint))
                  .findFirst();
      if (start.isPresent()) {
        steps.add(jump(status, start.get(), reached));
        whole = true;
        reached = version;
      } else if (continues) {
        addCommit(steps, version);
        reached = version;
      }
    }
    return new CopyPlan(steps, reached < status.source().latestVersion() ? reached + 1 : -1);
  }

  /** A slow writer can leave a lone checkpoint in a range that was cleaned up. */
  private static boolean isBacked(ReplicaStatus status, long version) {
    return status.commits().containsKey(version)
        || status.commits().containsKey(version + 1)
        || version == status.source().latestVersion();
  }

  private static void addCommit(List<Step> steps, long version) {
    int last = steps.size() - 1;
    if (last >= 0
        && steps.get(last) instanceof Commits run
        && run.versions().last() == version - 1) {
      steps.set(last, new Commits(new VersionRange(run.versions().first(), version)));
    } else {
      steps.add(new Commits(new VersionRange(version, version)));
    }
  }

  private static Jump jump(ReplicaStatus status, Checkpoint checkpoint, long reached) {
    long version = checkpoint.version();
    long firstOfRun = version;
    while (status.commits().containsKey(firstOfRun - 1)) {
      firstOfRun--;
    }
    long before =
        Math.max(
            reached, Objects.requireNonNullElse(status.replica().commits().lowerKey(version), -1L));
    boolean startsHere = reached < 0 && status.replica().commits().lowerKey(firstOfRun) == null;
    if (startsHere) {
      return new Jump(
          checkpoint,
          Optional.empty(),
          List.copyOf(
              status.commits().subMap(firstOfRun, true, version, false).descendingKeySet()));
    }
    long last = status.commits().containsKey(version) ? version - 1 : version;
    return new Jump(
        checkpoint,
        before < last ? Optional.of(new VersionRange(before + 1, last)) : Optional.empty(),
        List.of());
  }
}
