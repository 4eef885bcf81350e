package dev.tidelog.internal.definition;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table as it will be once an operation commits, which decides how its rows are written. */
public record TargetTable(Protocol protocol, Metadata metadata, Clustering clustering) {
  public static TargetTable of(LogState state) {
    return new TargetTable(state.protocol(), state.metadata(), Clustering.of(state));
  }

  public TargetTable with(Metadata changed) {
    return new TargetTable(protocol.upgradedFor(changed), changed, clustering);
  }

  public Schema schema() {
    return metadata.schema();
  }

  public ColumnMapping mapping() {
    return metadata.columnMapping(protocol);
  }

  /** Tells whether row tracking is on. The property counts only with the feature. */
  public boolean tracksRows() {
    return metadata.isEnabled(TableProperties.ROW_TRACKING)
        && protocol.supports(TableFeature.ROW_TRACKING);
  }

  /** Returns the actions that turn a state, or no table, into this. */
  public List<Action> actionsAfter(@Nullable LogState state) {
    List<Action> actions = new ArrayList<>();
    if (state == null || !state.protocol().equals(protocol)) {
      actions.add(protocol);
    }
    if (state == null || !state.metadata().equals(metadata)) {
      actions.add(metadata);
    }
    if (!clustering.equals(state == null ? Clustering.NONE : Clustering.of(state))) {
      actions.add(clustering.toDomain());
    }
    return actions;
  }
}
