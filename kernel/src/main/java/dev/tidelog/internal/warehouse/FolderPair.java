package dev.tidelog.internal.warehouse;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.recovery.audit.MissingReplica;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.recovery.VerifyReport;
import dev.tidelog.storage.Stores;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BiFunction;
import java.util.function.Function;

/** A warehouse and its replica, in which each table has the same path. */
public record FolderPair(Folder source, Folder replica, int parallelism) {
  static final String NESTED =
      "It lies inside another table, where the search for tables does not look. Move it out, or copy and promote it by its own path.";

  public FolderPair {
    TableFolders.requireApart(source.root(), replica.root());
  }

  public <T> T with(String table, BiFunction<TableContext, TableContext, T> work) {
    return source.with(table, from -> replica.with(table, to -> work.apply(from, to)));
  }

  /**
   * Runs a copy of each table of the source. A replica whose source has vanished gets a failed
   * result, and is not touched.
   *
   * @param restores whether the copies become tables of their own, so that the source may well be a
   *     replica of them
   */
  public <T> List<TableResult<T>> copy(
      boolean restores, BiFunction<TableContext, TableContext, T> work) {
    TableSearch search = source.search();
    TableSearch copies = replica.search();
    NewReplicas replicas = new NewReplicas(this, copies, restores ? List.of() : search.tables());
    return sorted(run(search, copies, table -> replicas.copy(table, work)));
  }

  /** Restores the named tables, whatever others the two folders have. */
  public <T> List<TableResult<T>> restore(
      Collection<String> tables, Function<String, BiFunction<TableContext, TableContext, T>> work) {
    NewReplicas replicas = new NewReplicas(this, replica.search(), List.of());
    return EachTable.run(
        source.environment(),
        tables,
        parallelism,
        table -> replicas.copy(table, work.apply(table)));
  }

  /**
   * Judges the replica of each table of the source. Unless that is by logs alone, it also lists the
   * tables' own folders, and so judges the tables inside them, which no search finds.
   */
  public List<TableResult<VerifyReport>> verify(
      Depth depth, BiFunction<TableContext, TableContext, VerifyReport> judge) {
    Set<String> inside = new ConcurrentSkipListSet<>();
    BiFunction<String, String, VerifyReport> verify =
        (table, ifMissing) ->
            with(
                table,
                (from, to) -> {
                  if (depth != Depth.LOG) {
                    String folder = table.equals(TableSearch.ITSELF) ? "" : table + "/";
                    Reachability.tablesInside(from.root(), source.runner())
                        .forEach(inner -> inside.add(folder + inner));
                  }
                  return MissingReplica.verdict(from, to, depth, ifMissing)
                      .orElseGet(() -> judge.apply(from, to));
                });
    List<TableResult<VerifyReport>> results =
        run(
            source.search(),
            replica.search(),
            table -> verify.apply(table, "Run Replication.copy."));
    while (!inside.isEmpty()) {
      List<String> level = List.copyOf(inside);
      inside.clear();
      results.removeIf(vanished -> level.contains(vanished.table()));
      results.addAll(
          EachTable.run(
              source.environment(), level, parallelism, table -> verify.apply(table, NESTED)));
    }
    return sorted(results);
  }

  private <T> List<TableResult<T>> run(
      TableSearch search, TableSearch copies, Function<String, T> work) {
    List<TableResult<T>> results = new ArrayList<>(this.<T>vanished(search, copies));
    if (results.isEmpty()) {
      search.requireAny(source.root());
    }
    results.addAll(EachTable.run(source.environment(), search, parallelism, work));
    return results;
  }

  private static <T> List<TableResult<T>> sorted(List<TableResult<T>> results) {
    return results.stream().sorted(Comparator.comparing(TableResult::table)).toList();
  }

  /** Returns a failure for each replica that the search of the source did not find a table for. */
  <T> List<TableResult<T>> vanished(TableSearch search, TableSearch copies) {
    List<String> alone =
        copies.tables().stream()
            .filter(table -> !search.tables().contains(table) && search.covers(table))
            .toList();
    List<TableResult<T>> results = new ArrayList<>();
    for (TableResult<Optional<TableResult<T>>> looked :
        EachTable.run(replica.environment(), alone, parallelism, this::<T>withoutSource)) {
      looked.value().orElseGet(() -> Optional.of(vanished(looked.table()))).ifPresent(results::add);
    }
    return results;
  }

  /** Returns empty for a table of its own. One that follows another folder must not be "mended". */
  private <T> Optional<TableResult<T>> withoutSource(String table) {
    return with(
        table,
        (from, to) -> {
          Optional<ReplicaManifest> manifest = ReplicaManifest.read(to.root());
          return manifest
              .map(ReplicaManifest::source)
              .map(
                  recorded ->
                      TableFolders.isReplicaOf(manifest, from.root())
                          ? vanished(table)
                          : notATable(
                              table,
                              " is no table, and "
                                  + to.root()
                                  + " was copied from "
                                  + Stores.redact(recorded)
                                  + ". It is kept as it is. Check both folders, and give each warehouse's replica a folder of its own."));
        });
  }

  <T> TableResult<T> vanished(String table) {
    return notATable(
        table,
        " is no longer a table, and its replica is kept as it is. If it was lost, run Recovery.repairFrom the replica. If it was dropped on purpose, promote or move "
            + replica.describe(table)
            + ".");
  }

  private <T> TableResult<T> notATable(String table, String rest) {
    return TableResult.failed(
        table, new TidelogException(ErrorCode.NOT_A_TABLE, source.describe(table) + rest));
  }
}
