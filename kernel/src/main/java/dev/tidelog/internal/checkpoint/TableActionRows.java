package dev.tidelog.internal.checkpoint;

import dev.tidelog.data.Row;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.CheckpointMetadata;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.SchemaString;
import dev.tidelog.internal.action.Sidecar;
import dev.tidelog.internal.action.UnknownMembers;
import dev.tidelog.internal.parquet.FileErrors;
import dev.tidelog.schema.Schema;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Translates the actions that are not about files to and from checkpoint rows. */
final class TableActionRows {
  static final Schema COLUMNS =
      CheckpointColumns.join(
          CheckpointColumns.TABLE_ACTIONS, CheckpointColumns.V2_ACTIONS.fields());

  private final FileErrors errors;

  TableActionRows(FileErrors errors) {
    this.errors = errors;
  }

  /** Returns a row of {@code schema} that is null but for an action's column. */
  static Row encode(Action action, Schema schema) {
    if (action instanceof Protocol protocol) {
      boolean readers = protocol.minReaderVersion() >= Protocol.FEATURE_READER_VERSION;
      boolean writers = protocol.minWriterVersion() >= Protocol.FEATURE_WRITER_VERSION;
      return row(
          schema,
          "protocol",
          protocol.minReaderVersion(),
          protocol.minWriterVersion(),
          readers ? protocol.readerFeatures() : null,
          writers ? protocol.writerFeatures() : null);
    } else if (action instanceof Metadata table) {
      return row(
          schema,
          "metaData",
          table.id(),
          table.name(),
          table.description(),
          Row.of(CheckpointColumns.DATA_FORMAT, table.formatProvider(), table.formatOptions()),
          table.schemaString().json(),
          table.partitionColumns(),
          table.configuration(),
          table.createdTime());
    } else if (action instanceof AppTransaction txn) {
      return row(schema, "txn", txn.appId(), txn.version(), txn.lastUpdated());
    } else if (action instanceof DomainMetadata domain) {
      return row(
          schema, "domainMetadata", domain.domain(), domain.configuration(), domain.removed());
    } else if (action instanceof CheckpointMetadata mark) {
      return row(schema, "checkpointMetadata", mark.version(), null);
    } else if (action instanceof Sidecar file) {
      return row(schema, "sidecar", file.path(), file.sizeInBytes(), file.modificationTime(), null);
    }
    throw new IllegalArgumentException("A checkpoint cannot hold " + action);
  }

  private static Row row(Schema schema, String column, @Nullable Object... members) {
    @Nullable Object[] values = new Object[schema.size()];
    values[schema.position(column)] = Row.of((Schema) schema.field(column).type(), members);
    return Row.of(schema, values);
  }

  /** Returns the action in a column, or null for the empty struct that some writers pad with. */
  @Nullable Action decode(String column, Row row) {
    if (IntStream.range(0, row.schema().size()).allMatch(row::isNull)) {
      return null;
    }
    return switch (column) {
      case "protocol" ->
          new Protocol(
              (Integer) required(row, "minReaderVersion"),
              (Integer) required(row, "minWriterVersion"),
              textList(row.get("readerFeatures")),
              textList(row.get("writerFeatures")));
      case "metaData" -> metadata(row);
      case "txn" ->
          new AppTransaction(
              (String) required(row, "appId"),
              (Long) required(row, "version"),
              (Long) row.get("lastUpdated"));
      case "domainMetadata" ->
          new DomainMetadata(
              (String) required(row, "domain"),
              Objects.toString(row.get("configuration"), ""),
              Objects.equals(row.get("removed"), true));
      case "checkpointMetadata" -> new CheckpointMetadata((Long) required(row, "version"));
      case "sidecar" ->
          new Sidecar(
              (String) required(row, "path"),
              (Long) required(row, "sizeInBytes"),
              row.get("modificationTime") instanceof Long millis ? millis : 0);
      default -> throw new IllegalArgumentException(column);
    };
  }

  private Metadata metadata(Row row) {
    Row format = (Row) row.get("format");
    return new Metadata(
        Objects.toString(row.get("id"), ""),
        row.getString("name"),
        row.getString("description"),
        format == null ? "parquet" : Objects.toString(format.get("provider"), "parquet"),
        textMap(format == null ? null : format.get("options")),
        new SchemaString(Objects.toString(row.get("schemaString"), "")),
        textList(row.get("partitionColumns")),
        textMap(row.get("configuration")),
        (Long) row.get("createdTime"),
        UnknownMembers.NONE);
  }

  private Object required(Row row, String member) {
    Object value = row.get(member);
    if (value == null) {
      throw errors.damaged("an action has no " + member);
    }
    return value;
  }

  private static List<String> textList(@Nullable Object stored) {
    return stored instanceof List<?> list
        ? list.stream().filter(Objects::nonNull).map(String.class::cast).toList()
        : List.of();
  }

  /** Leaves out the entries whose value is null, as the JSON reader does. */
  static Map<String, String> textMap(@Nullable Object stored) {
    if (!(stored instanceof Map<?, ?> map) || map.isEmpty()) {
      return Map.of();
    }
    Map<String, String> texts = new LinkedHashMap<>();
    map.forEach(
        (key, value) -> {
          if (key instanceof String name && value instanceof String text) {
            texts.put(name, text);
          }
        });
    return Collections.unmodifiableMap(texts);
  }
}
