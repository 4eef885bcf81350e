package dev.tidelog.internal.housekeeping;

import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.log.LogState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a vacuum deletes.
 *
 * @param files in order of path
 * @param isThorough whether nothing was kept for lack of knowledge
 */
record VacuumPlan(List<Garbage> files, boolean isThorough) {
  /** Whether a file that no commit names may be taken for a failed write's. */
  enum Orphans {
    DELETE_WHEN_OLD,
    KEEP
  }

  /**
   * Decides, and changes nothing.
   *
   * @param spared visits the files of the pinned and held versions
   */
  static VacuumPlan of(
      LogState head,
      FileHistory history,
      Consumer<Consumer<String>> spared,
      Instant cutoff,
      Orphans orphans) {
    LogPaths paths = head.root().paths();
    Consumer<Consumer<String>> forEachNeeded = spared.andThen(history::forEachNeeded);
    NeededFiles needed = new NeededFiles(paths);
    forEachNeeded.accept(needed::add);
    boolean trustsMtimes = orphans == Orphans.DELETE_WHEN_OLD && history.showsEveryRemoval();

    List<Garbage> files = new ArrayList<>();
    Map<String, Garbage> doubtful = new HashMap<>();
    Consumer<Garbage> doubt = file -> doubtful.put(file.path(), file);
    TableWalk walk = new TableWalk(head, needed::contains, cutoff);
    walk.run(trustsMtimes ? files::add : doubt, doubt);

    Links links = new Links(head.root());
    if (!doubtful.isEmpty()) {
      history.forEachOld(
          logPath -> {
            String plain = paths.plain(logPath);
            (LogPaths.isOutside(plain) ? links.target(plain) : Optional.of(plain))
                .map(doubtful::remove)
                .ifPresent(files::add);
          });
    }
    if (!files.isEmpty() && (walk.sawLinks() || needed.reachesOutside())) {
      forEachNeeded.accept(
          logPath -> links.target(paths.plain(logPath)).ifPresent(needed::addPlain));
      files.removeIf(file -> needed.contains(file.path()));
    }
    files.sort(Comparator.comparing(Garbage::path));
    return new VacuumPlan(files, trustsMtimes);
  }
}
