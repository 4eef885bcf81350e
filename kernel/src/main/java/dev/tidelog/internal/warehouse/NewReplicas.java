package dev.tidelog.internal.warehouse;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.TableResult;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * Decides whether a copy may make a table that the replica's folder lacks. Seen alone, such a place
 * is simply empty. Only the tables around it can show that the folder is the wrong one.
 */
final class NewReplicas {
  /** Where the two folders are swapped, nearly every table that both have shows it. */
  private static final int WITNESSES = 16;

  private final FolderPair folders;
  private final Set<String> existing = ConcurrentHashMap.newKeySet();
  private final List<String> witnesses;
  private Optional<String> swapped = Optional.empty();
  private boolean isAsked;

  /** {@code sources} are the tables whose roles are asked, which a restore has no need of. */
  NewReplicas(FolderPair folders, TableSearch copies, Collection<String> sources) {
    this.folders = folders;
    this.existing.addAll(copies.tables());
    this.witnesses = sources.stream().filter(existing::contains).limit(WITNESSES).toList();
  }

  /** Runs a copy of one table, unless that would make a table where none belongs. */
  <T> T copy(String table, BiFunction<TableContext, TableContext, T> work) {
    if (existing.contains(table)) {
      return folders.with(table, work);
    }
    requireOutsideTables(table);
    requireNotSwapped(table);
    return folders.with(
        table,
        (from, to) -> {
          T result = work.apply(from, to);
          existing.add(table);
          warnOfTablesInside(from.root());
          return result;
        });
  }

  /** No later search would find such a replica, so it would be neither watched nor promoted. */
  private void requireOutsideTables(String table) {
    for (String outer = table; !outer.equals(TableSearch.ITSELF); ) {
      int slash = outer.lastIndexOf('/');
      outer = slash < 0 ? TableSearch.ITSELF : outer.substring(0, slash);
      if (existing.contains(outer)
          && folders.replica().with(outer, own -> own.root().stat(TableRoot.LOG).isPresent())) {
        throw new TidelogException(
            ErrorCode.UNSAFE_OPERATION,
            folders.replica().describe(table)
                + " would lie inside the table "
                + folders.replica().describe(outer)
                + ", whose vacuum by another engine could delete it. It was not made. Copy to another folder, or move that table away.");
      }
    }
  }

  private synchronized void requireNotSwapped(String table) {
    if (!isAsked) {
      swapped = witnesses.stream().filter(this::isSwapped).findFirst();
      isAsked = true;
    }
    if (swapped.isPresent()) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          folders.replica().describe(table)
              + " was not made, because "
              + folders.source().describe(swapped.get())
              + " is itself a replica of "
              + folders.replica().describe(swapped.get())
              + ". Swap the two folders. To bring back this table alone, copy it by its own path.");
    }
  }

  /** A table that cannot be asked has a failure of its own, and stops no other. */
  private boolean isSwapped(String table) {
    return TableResult.of(
            table,
            () ->
                folders.with(
                    table,
                    (from, to) ->
                        TableFolders.isReplicaOf(ReplicaManifest.read(from.root()), to.root())
                            && ReplicaManifest.read(to.root())
                                .map(ReplicaManifest::source)
                                .isEmpty()
                            && to.log().exists()))
        .value()
        .orElse(false);
  }

  /** Only a first copy can afford this, since it lists all of the table's folders. */
  private void warnOfTablesInside(TableRoot table) {
    try {
      for (String inner : Reachability.tablesInside(table, folders.source().runner())) {
        Warnings.warn(table.describe(inner) + " is not copied. " + FolderPair.NESTED);
      }
    } catch (TidelogException failure) {
      if (failure.code() != ErrorCode.STORAGE_FAILURE) {
        throw failure;
      }
      Warnings.warn(
          "Whether " + table + " holds other tables is not known. " + failure.getMessage());
    }
  }
}
