package dev.tidelog.simulation;

import dev.tidelog.ErasureReport;
import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Erases a row at a site, and then requires that no file there holds it. */
final class Erasures {
  private final Deployment deployment;
  private final World world;
  private final Catalog catalog;
  private final CommandRunner runner;

  Erasures(Deployment deployment, CommandRunner runner) {
    this.deployment = deployment;
    this.world = deployment.world;
    this.catalog = deployment.catalog;
    this.runner = runner;
  }

  /**
   * Erases a live, deleted or set-aside row, running again after a fault. Returns the row if that
   * was done.
   */
  Optional<Long> erase(Location site) {
    Set<Long> candidates = new TreeSet<>(Holdings.of(site, catalog).stored());
    candidates.addAll(site.head().dropped);
    if (candidates.isEmpty() || !site.hasTable()) {
      return Optional.empty();
    }
    long row = world.oneOf(List.copyOf(candidates));
    boolean mustRefuse =
        site.isReplica()
            || (site.head().rows().contains(row) && !site.head().pinnedVersions().isEmpty());
    for (int attempt = 0; attempt < 3 && !world.hasFailed(); attempt++) {
      Revision before = site.head();
      CommandRunner.Result<ErasureReport> result = run(site, row);
      world.require(
          !mustRefuse || catalog.damages > 0 || (site.head() == before && result.value().isEmpty()),
          Invariant.ROLES_ARE_RESPECTED,
          () -> result + " went ahead on a replica or past a pin");
      if (result.value().filter(report -> report.failed().isEmpty()).isPresent()) {
        world.count(attempt == 0 ? "erased at once" : "erased after a fault");
        requireGone(site, row);
        return Optional.of(row);
      } else if (!result.operation().metFault) {
        boolean isExplained =
            result
                .error()
                .filter(
                    error ->
                        error.code() == ErrorCode.CONFLICT
                            || error.getMessage().matches(".*(pinned by|checkpointProtection).*"))
                .isPresent();
        if (!site.isReplica()
            && !isExplained
            && deployment.inspector.rows(site, Inspector.LATEST).isPresent()) {
          runner.requireDone(result);
        }
        break;
      }
    }
    return Optional.empty();
  }

  private CommandRunner.Result<ErasureReport> run(Location site, long row) {
    catalog.request = new Catalog.Request(Set.of(), parent -> List.of(row));
    // A file that was set aside goes whole, with whatever other rows it has.
    catalog.erased.add(row);
    site.volume
        .under("_tidelog/")
        .values()
        .forEach(
            file ->
                catalog
                    .dataFile(file.bytes)
                    .filter(known -> known.rows.contains(row))
                    .ifPresent(known -> catalog.erased.addAll(known.rows)));
    CommandRunner.Result<ErasureReport> result =
        runner.run(
            "erase",
            row + " at " + site,
            CommandRunner.Effect.WRITES,
            () -> {
              try (Table table = Table.open(site.uri(), deployment.machine.options())) {
                return table.write().erasing(Filter.eq("id", row)).commit();
              }
            });
    catalog.erased.clear();
    return result;
  }

  /** No data file may hold the row, and no commit or checkpoint may be of a version that had it. */
  private void requireGone(Location site, long row) {
    if (!catalog.knowsRows()) {
      return;
    }
    List<String> holding = new ArrayList<>();
    site.volume
        .under("")
        .forEach(
            (path, file) -> {
              boolean inData =
                  catalog.dataFile(file.bytes).filter(known -> known.rows.contains(row)).isPresent()
                      && !path.endsWith("budget.parquet")
                      && !path.startsWith("archive/");
              boolean inLog =
                  path.contains("_delta_log/")
                      && catalog
                          .logFile(path.substring(path.indexOf("_delta_log/")), file.bytes)
                          .map(Catalog.LogEntry::revision)
                          .filter(
                              revision ->
                                  revision
                                      .rowsIn(
                                          named ->
                                              !path.endsWith(".json")
                                                  || revision.version.added().contains(named))
                                      .contains(row))
                          .isPresent();
              if (inData || inLog) {
                holding.add(path);
              }
            });
    world.require(
        holding.isEmpty(),
        Invariant.ERASED_ROWS_ARE_GONE,
        () -> "row " + row + " is still in " + holding + " at " + site);
  }
}
