package dev.tidelog.internal.operation;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.definition.SchemaRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.skipping.FilePruner;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Rewrites files so that none of a version holds a matching row. It writes no deletion vector, no
 * change file and no predicate.
 */
public final class Purge {
  private Purge() {}

  /**
   * Every file with a deletion vector is rewritten too, since that may hide an earlier form of a
   * matching row.
   */
  public static PreparedChange prepare(Job job, String operation, Filter where) {
    LogState basis = job.basis();
    FilePruner pruner = FilePruner.of(where, basis.metadata(), basis.columnMapping());
    DataFileReader reader = job.reader();
    List<AddFile> removed = new ArrayList<>();
    List<Rewrite> tasks = new ArrayList<>();
    long matching = 0;
    try (Stream<AddFile> files = basis.files()) {
      for (AddFile file : (Iterable<AddFile>) files::iterator) {
        boolean whole = pruner.allRowsMatch(file.partitionValues());
        long rows =
            whole ? reader.liveRows(file) : pruner.mayMatch(file) ? reader.count(file, where) : 0;
        if (whole || rows > 0 || file.deletionVector() != null) {
          removed.add(file);
          matching += rows;
          if (!whole) {
            tasks.add(new Rewrite(List.of(file), where, false));
          }
        }
      }
    }
    if (removed.isEmpty()) {
      return PreparedChange.NOTHING;
    }
    boolean changesData = matching > 0;
    if (changesData) {
      Removal.requireAllowed(basis);
    }
    SchemaRules.requireStorable(basis.metadata());
    long rows = matching;
    return new Plan(
            tasks,
            written -> {
              List<Action> actions = new ArrayList<>();
              written.forEach(file -> actions.add(((AddFile) file).withDataChange(changesData)));
              removed.forEach(file -> actions.add(file.remove(changesData)));
              return new PreparedChange(
                  RowTracking.copying(Change.of(operation, actions), basis), 0, rows);
            })
        .carryOut(job);
  }
}
