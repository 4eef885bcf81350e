package dev.tidelog.internal.commit;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.KeySet;
import java.util.List;

/** What every change must satisfy, checked for each caller before anything is published. */
final class ChangeRules {
  private ChangeRules() {}

  static void check(Change change, TableRoot root, Protocol protocol, Metadata metadata) {
    KeySet keys = new KeySet();
    boolean assignsRowIds = RowIds.areAssigned(protocol, metadata);
    for (List<? extends Action> part : List.of(change.removed(), change.actions())) {
      for (Action action : part) {
        String key = Action.keyOf(action, root.paths());
        if (key != null && !keys.add(key)) {
          throw invalid(
              "A commit can hold only one action for "
                  + key.replace('\0', ' ')
                  + ". Leave the others out.");
        }
        if (action instanceof RemoveFile remove
            && remove.dataChange()
            && metadata.isEnabled(TableProperties.APPEND_ONLY)) {
          throw invalid(
              root
                  + " has "
                  + TableProperties.APPEND_ONLY
                  + "=true, so no row can be removed. Unset that property first.");
        }
        if (assignsRowIds
            && action instanceof AddFile add
            && add.baseRowId() == null
            && add.numRecords().isEmpty()) {
          throw invalid(
              "The file "
                  + add.path()
                  + " has no numRecords statistic, which rowTracking needs. Supply its statistics.");
        }
      }
    }
  }

  private static TidelogException invalid(String message) {
    return new TidelogException(ErrorCode.INVALID_INPUT, message);
  }
}
