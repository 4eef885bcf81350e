package dev.tidelog.internal.action;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.parquet.Codec;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Schema;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The {@code metaData} action: a table's identity, schema, partitioning and properties. */
public record Metadata(
    String id,
    @Nullable String name,
    @Nullable String description,
    String formatProvider,
    Map<String, String> formatOptions,
    SchemaString schemaString,
    List<String> partitionColumns,
    Map<String, String> configuration,
    @Nullable Long createdTime,
    UnknownMembers unknown)
    implements Action {

  /** Returns the metadata of a new table. */
  public static Metadata of(
      String id,
      Schema schema,
      List<String> partitionColumns,
      Map<String, String> configuration,
      long createdTime) {
    return new Metadata(
        id,
        null,
        null,
        "parquet",
        Map.of(),
        new SchemaString(schema.toJson()),
        List.copyOf(partitionColumns),
        sorted(configuration),
        createdTime,
        UnknownMembers.NONE);
  }

  public Schema schema() {
    return schemaString.parsed();
  }

  /** Tells whether a property is set to true. */
  public boolean isEnabled(String property) {
    return Boolean.parseBoolean(configuration.get(property));
  }

  public Metadata withConfiguration(Map<String, String> properties) {
    return new Metadata(
        id,
        name,
        description,
        formatProvider,
        formatOptions,
        schemaString,
        partitionColumns,
        sorted(properties),
        createdTime,
        unknown);
  }

  /** Returns a copy with a property set, or without it if the value is null. */
  public Metadata withProperty(String key, @Nullable String value) {
    Map<String, String> properties = new HashMap<>(configuration);
    properties.compute(key, (unusedKey, unusedValue) -> value);
    return withConfiguration(properties);
  }

  /**
   * Returns a copy with a schema that is derived from its own, and keeps what that leaves alone.
   */
  public Metadata withChangedSchema(Schema schema) {
    return withSchema(StoredSchema.updated(schemaString.json(), schema), partitionColumns);
  }

  /** Returns a copy with a schema that owes nothing to its own. */
  public Metadata withNewSchema(Schema schema, List<String> partitionBy) {
    return withSchema(schema.toJson(), List.copyOf(partitionBy));
  }

  public Metadata withDescription(@Nullable String text) {
    return new Metadata(
        id,
        name,
        text,
        formatProvider,
        formatOptions,
        schemaString,
        partitionColumns,
        configuration,
        createdTime,
        unknown);
  }

  public Metadata withPartitionColumns(List<String> names) {
    return withSchema(schemaString.json(), List.copyOf(names));
  }

  private Metadata withSchema(String json, List<String> partitionBy) {
    return new Metadata(
        id,
        name,
        description,
        formatProvider,
        formatOptions,
        new SchemaString(json),
        partitionBy,
        configuration,
        createdTime,
        unknown);
  }

  private static Map<String, String> sorted(Map<String, String> properties) {
    return Collections.unmodifiableMap(new TreeMap<>(properties));
  }

  /**
   * Returns the column mapping in force. The property counts only where the protocol has the
   * feature.
   */
  public ColumnMapping columnMapping(Protocol protocol) {
    String mode = configuration.get(TableProperties.COLUMN_MAPPING_MODE);
    boolean supported =
        protocol.minReaderVersion() == 2
            || protocol.readerFeatures().contains(TableFeature.COLUMN_MAPPING.featureName())
            || protocol.supports(TableFeature.COLUMN_MAPPING);
    if (mode == null || !supported) {
      return ColumnMapping.NONE;
    }
    try {
      return ColumnMapping.valueOf(mode.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "The column mapping mode '"
              + mode
              + "' is not none, name or id. Use an engine that supports it.",
          e);
    }
  }

  /** Returns the codec for new files. As the protocol advises, that is Zstandard by default. */
  public Codec codec() {
    return Codec.named(configuration.getOrDefault("delta.parquet.compression.codec", ""));
  }
}
