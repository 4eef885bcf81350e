package dev.tidelog.internal.definition;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The hidden columns in which copied rows keep their ids and commit versions. */
public final class RowTracking {
  static final String ID_COLUMN = "delta.rowTracking.materializedRowIdColumnName";
  static final String VERSION_COLUMN = "delta.rowTracking.materializedRowCommitVersionColumnName";

  private RowTracking() {}

  /**
   * Returns the id column and the version column, or neither if the table does not preserve them.
   */
  public static List<Field> columns(LogState state) {
    String id = state.metadata().configuration().get(ID_COLUMN);
    String version = state.metadata().configuration().get(VERSION_COLUMN);
    if (id == null
        || version == null
        || !state.metadata().isEnabled(TableProperties.ROW_TRACKING)
        || !state.protocol().supports(TableFeature.ROW_TRACKING)) {
      return List.of();
    }
    return List.of(Field.of(id, PrimitiveType.LONG), Field.of(version, PrimitiveType.LONG));
  }

  /** Marks a change that copies rows, if the table has row ids and no columns to keep them in. */
  public static Change copying(Change change, LogState state) {
    return state.protocol().supports(TableFeature.ROW_TRACKING) && columns(state).isEmpty()
        ? change.withoutRowIds()
        : change;
  }

  /** Returns a table's metadata without any property of row tracking. */
  public static Metadata withoutProperties(Metadata metadata) {
    Map<String, String> properties = new HashMap<>(metadata.configuration());
    properties
        .keySet()
        .removeAll(
            List.of(
                ID_COLUMN,
                VERSION_COLUMN,
                TableProperties.ROW_TRACKING,
                TableProperties.ROW_TRACKING_SUSPENDED));
    return metadata.withConfiguration(properties);
  }

  /** Names the hidden columns, if row tracking is on and they have no names yet. */
  static Metadata withColumnNames(TargetTable table, Environment environment) {
    Metadata metadata = table.metadata();
    if (!table.tracksRows()) {
      return metadata;
    }
    Map<String, String> properties = new HashMap<>(metadata.configuration());
    properties.computeIfAbsent(ID_COLUMN, key -> "_row-id-col-" + environment.newId());
    properties.computeIfAbsent(
        VERSION_COLUMN, key -> "_row-commit-version-col-" + environment.newId());
    return metadata.withConfiguration(properties);
  }
}
