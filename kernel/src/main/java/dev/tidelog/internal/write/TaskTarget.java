package dev.tidelog.internal.write;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Envelope;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.definition.Clustering;
import dev.tidelog.internal.definition.SchemaRules;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.net.URI;
import java.util.List;
import java.util.Map;

/**
 * What a process needs to write a table's files without its log.
 *
 * @param staging true if the files are not for the table itself, and {@code table} describes their
 *     own columns
 */
public record TaskTarget(URI location, TargetTable table, long fileSize, boolean staging) {
  private static final String KIND = "write task";

  /** Describes data files of a table. */
  public static TaskTarget of(LogState state, WriteSettings settings) {
    Metadata metadata = state.metadata();
    SchemaRules.requireStorable(metadata);
    if (TableFeature.IDENTITY_COLUMNS.isUsedBy(metadata)) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "%s uses identityColumns, so tasks that write side by side would give out the same numbers. Append to it from one process."
              .formatted(state.root()));
    }
    RowRules.requireEnforceable(metadata, state.root().environment().clock());
    return new TaskTarget(
        state.root().store().root(), TargetTable.of(state), settings.fileSizeIn(metadata), false);
  }

  /**
   * Describes files of any columns. Like spill files they lie among the data files, where a vacuum
   * finds those that are left behind.
   */
  public static TaskTarget staging(LogState state, WriteSettings settings, Schema columns) {
    Schema plain = SchemaFields.mapFields(columns, field -> Field.of(field.name(), field.type()));
    Metadata own = Metadata.of(state.metadata().id(), plain, List.of(), Map.of(), 0);
    SchemaRules.requireStorable(own);
    return new TaskTarget(
        state.root().store().root(),
        new TargetTable(Protocol.BASE, own, new Clustering(List.of())),
        settings.fileSizeIn(state.metadata()),
        true);
  }

  public byte[] toBytes() {
    return Envelope.seal(KIND, toJson());
  }

  public static TaskTarget fromBytes(byte[] bytes) {
    return Envelope.open(KIND, bytes, TaskTarget::fromJson);
  }

  JsonObject toJson() {
    return JsonObject.EMPTY
        .with("location", location.toString())
        .with("table", Envelope.lines(List.of(table.protocol(), table.metadata())))
        .with(
            "clustering",
            new JsonValue.Array(
                table.clustering().columns().stream().map(JsonValue::ofTexts).toList()))
        .with("fileSize", fileSize)
        .with("staging", JsonValue.of(staging));
  }

  static TaskTarget fromJson(JsonObject json) {
    Clustering clustering =
        new Clustering(
            json.array("clustering").stream()
                .map(
                    path ->
                        ((JsonValue.Array) path).items().stream().map(JsonValue::asText).toList())
                .toList());
    TargetTable table =
        new TargetTable(
            Envelope.actions(json, "table", Protocol.class).get(0),
            Envelope.actions(json, "table", Metadata.class).get(0),
            clustering);
    return new TaskTarget(
        URI.create(Envelope.text(json, "location")),
        table,
        Envelope.number(json, "fileSize"),
        json.flag("staging", false));
  }
}
