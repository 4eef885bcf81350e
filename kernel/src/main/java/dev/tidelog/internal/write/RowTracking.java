package dev.tidelog.internal.write;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Committer;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The hidden columns in which copied rows keep their ids and commit versions. */
final class RowTracking {
  static final String ID_COLUMN = "delta.rowTracking.materializedRowIdColumnName";
  static final String VERSION_COLUMN = "delta.rowTracking.materializedRowCommitVersionColumnName";

  private RowTracking() {}

  /**
   * Returns the id column and the version column, or neither if the table does not preserve them.
   */
  static List<Field> columns(LogState state) {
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

  /** Returns the parameters of a commit that copies rows. */
  static Map<String, String> parameters(LogState state) {
    return state.protocol().supports(TableFeature.ROW_TRACKING) && columns(state).isEmpty()
        ? Map.of(Committer.ROW_IDS_PRESERVED, "false")
        : Map.of();
  }

  /** Names the hidden columns, if row tracking is on and they have no names yet. */
  static Metadata withColumnNames(Destination table, Environment environment) {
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

  /** Returns the file with the row count from which the commit assigns its row ids. */
  static AddFile counted(AddFile file, Job job) {
    if (file.numRecords().isPresent()) {
      return file;
    }
    DeletionVector vector = file.deletionVector();
    long rows = job.liveRows(file) + (vector == null ? 0 : vector.cardinality());
    return new AddFile(
        file.path(),
        file.partitionValues(),
        file.size(),
        file.modificationTime(),
        file.dataChange(),
        JsonObject.EMPTY.with("numRecords", rows).toJson(),
        file.tags(),
        vector,
        file.baseRowId(),
        file.defaultRowCommitVersion(),
        file.clusteringProvider());
  }
}
