package dev.tidelog.internal.warehouse;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.TableResult;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;

/** A warehouse and its replica, in which each table has the same path. */
public record FolderPair(Folder source, Folder replica, int parallelism) {
  public FolderPair {
    TableFolders.requireApart(source.root(), replica.root());
  }

  public <T> T with(String table, BiFunction<TableContext, TableContext, T> work) {
    return source.with(table, from -> replica.with(table, to -> work.apply(from, to)));
  }

  /**
   * Runs work on each table of the source. A replica whose source has vanished gets a failed
   * result, and is not touched.
   */
  public <T> List<TableResult<T>> run(BiFunction<TableContext, TableContext, T> work) {
    TableSearch search = source.search();
    List<TableResult<T>> results = new ArrayList<>(this.<T>vanished(search));
    if (results.isEmpty()) {
      search.requireAny(source.root());
    }
    results.addAll(
        EachTable.run(source.environment(), search, parallelism, table -> with(table, work)));
    results.sort(Comparator.comparing(TableResult::table));
    return List.copyOf(results);
  }

  /** Returns a failure for each replica that the search of the source did not find a table for. */
  <T> List<TableResult<T>> vanished(TableSearch search) {
    List<String> alone =
        replica.search().tables().stream()
            .filter(table -> !search.tables().contains(table) && search.covers(table))
            .toList();
    return EachTable.run(
            replica.environment(),
            alone,
            parallelism,
            table ->
                replica.with(
                    table,
                    own ->
                        ReplicaManifest.read(own.root()).map(ReplicaManifest::source).isPresent()))
        .stream()
        .filter(isReplica -> isReplica.value().orElse(true))
        .map(result -> this.<T>vanished(result.table()))
        .toList();
  }

  <T> TableResult<T> vanished(String table) {
    String path = table.equals(TableSearch.ITSELF) ? "" : table;
    return TableResult.failed(
        table,
        new TidelogException(
            ErrorCode.NOT_A_TABLE,
            source.root().describe(path)
                + " is no longer a table, and its replica is kept as it is. If it was lost, run Recovery.repairFrom the replica. If it was dropped on purpose, promote or move "
                + replica.root().describe(path)
                + "."));
  }
}
