package dev.tidelog.internal.action;

import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Every table feature that Tidelog knows, and what it can do with each. */
public enum TableFeature {
  APPEND_ONLY("appendOnly", Scope.WRITERS, 2),
  INVARIANTS("invariants", Scope.WRITERS, 2),
  CHECK_CONSTRAINTS("checkConstraints", Scope.WRITERS, 3),
  CHANGE_DATA_FEED("changeDataFeed", Scope.WRITERS, 4),
  GENERATED_COLUMNS("generatedColumns", Scope.WRITERS, 4),
  COLUMN_MAPPING("columnMapping", Scope.READERS_AND_WRITERS, 5),
  IDENTITY_COLUMNS("identityColumns", Scope.WRITERS, 6),
  COLUMN_DEFAULTS("allowColumnDefaults", Scope.WRITERS),
  CHECKPOINT_PROTECTION("checkpointProtection", Scope.WRITERS),
  CLUSTERING("clustering", Scope.WRITERS),
  DOMAIN_METADATA("domainMetadata", Scope.WRITERS),
  ICEBERG_COMPAT_V1("icebergCompatV1", Scope.WRITERS),
  ICEBERG_COMPAT_V2("icebergCompatV2", Scope.WRITERS),
  IN_COMMIT_TIMESTAMP("inCommitTimestamp", Scope.WRITERS),
  MATERIALIZE_PARTITION_COLUMNS("materializePartitionColumns", Scope.WRITERS),
  ROW_TRACKING("rowTracking", Scope.WRITERS),
  CATALOG_MANAGED("catalogManaged", Scope.READERS_AND_WRITERS),
  DELETION_VECTORS("deletionVectors", Scope.READERS_AND_WRITERS),
  TIMESTAMP_NTZ("timestampNtz", Scope.READERS_AND_WRITERS),
  TYPE_WIDENING("typeWidening", Scope.READERS_AND_WRITERS),
  TYPE_WIDENING_PREVIEW("typeWidening-preview", Scope.READERS_AND_WRITERS),
  V2_CHECKPOINT("v2Checkpoint", Scope.READERS_AND_WRITERS),
  VACUUM_PROTOCOL_CHECK("vacuumProtocolCheck", Scope.READERS_AND_WRITERS),
  VARIANT("variantType", Scope.READERS_AND_WRITERS),
  VARIANT_PREVIEW("variantType-preview", Scope.READERS_AND_WRITERS),
  VARIANT_SHREDDING("variantShredding", Scope.READERS_AND_WRITERS),
  VARIANT_SHREDDING_PREVIEW("variantShredding-preview", Scope.READERS_AND_WRITERS);

  /** Who must understand a feature. */
  public enum Scope {
    WRITERS,
    READERS_AND_WRITERS
  }

  private final String featureName;
  private final Scope scope;
  private final int writerVersion;

  TableFeature(String featureName, Scope scope) {
    this(featureName, scope, Protocol.FEATURE_WRITER_VERSION);
  }

  TableFeature(String featureName, Scope scope, int writerVersion) {
    this.featureName = featureName;
    this.scope = scope;
    this.writerVersion = writerVersion;
  }

  /** Finds a feature by its name in a protocol, in any letter case. */
  public static Optional<TableFeature> named(String name) {
    for (TableFeature feature : values()) {
      if (feature.featureName.equalsIgnoreCase(name)) {
        return Optional.of(feature);
      }
    }
    return Optional.empty();
  }

  public String featureName() {
    return featureName;
  }

  public Scope scope() {
    return scope;
  }

  /** Returns the lowest writer version that has the feature. Those below 7 imply it unnamed. */
  int writerVersion() {
    return writerVersion;
  }

  /** Returns the lowest reader version that has the feature. */
  int readerVersion() {
    if (scope == Scope.WRITERS) {
      return 1;
    }
    return this == COLUMN_MAPPING ? 2 : Protocol.FEATURE_READER_VERSION;
  }

  /**
   * Tells whether the schema or the files must be made ready for the feature. Some writers store
   * its property and do nothing else, so the property alone must not bring it into force.
   */
  boolean needsPreparation() {
    return this == COLUMN_MAPPING || this == ROW_TRACKING;
  }

  /** Tells whether a table's properties or schema make use of the feature. */
  public boolean isUsedBy(Metadata table) {
    Map<String, String> properties = table.configuration();
    return switch (this) {
      case APPEND_ONLY -> table.isEnabled(TableProperties.APPEND_ONLY);
      case INVARIANTS ->
          has(table.schema(), field -> !field.nullable() || annotated(field, "delta.invariants"));
      case CHECK_CONSTRAINTS ->
          properties.keySet().stream()
              .anyMatch(key -> key.startsWith(TableProperties.CONSTRAINT_PREFIX));
      case CHANGE_DATA_FEED -> TableProperties.hasChangeFeed(table);
      case GENERATED_COLUMNS ->
          has(table.schema(), field -> annotated(field, "delta.generationExpression"));
      case COLUMN_MAPPING ->
          !properties
              .getOrDefault(TableProperties.COLUMN_MAPPING_MODE, "none")
              .equalsIgnoreCase("none");
      case IDENTITY_COLUMNS ->
          has(table.schema(), field -> annotated(field, "delta.identity.start"));
      case COLUMN_DEFAULTS -> has(table.schema(), field -> annotated(field, "CURRENT_DEFAULT"));
      case ICEBERG_COMPAT_V1 -> table.isEnabled("delta.enableIcebergCompatV1");
      case ICEBERG_COMPAT_V2 -> table.isEnabled("delta.enableIcebergCompatV2");
      case IN_COMMIT_TIMESTAMP -> table.isEnabled(TableProperties.IN_COMMIT_TIMESTAMPS);
      case MATERIALIZE_PARTITION_COLUMNS ->
          table.isEnabled("delta.enableMaterializePartitionColumnsFeature");
      case ROW_TRACKING -> table.isEnabled(TableProperties.ROW_TRACKING);
      case DELETION_VECTORS -> table.isEnabled("delta.enableDeletionVectors");
      case TIMESTAMP_NTZ ->
          has(table.schema(), field -> field.type() == PrimitiveType.TIMESTAMP_NTZ);
      case TYPE_WIDENING, TYPE_WIDENING_PREVIEW -> table.isEnabled("delta.enableTypeWidening");
      case V2_CHECKPOINT ->
          "v2".equalsIgnoreCase(properties.get(TableProperties.CHECKPOINT_POLICY));
      case VARIANT, VARIANT_PREVIEW ->
          has(table.schema(), field -> field.type() == PrimitiveType.VARIANT);
      case VARIANT_SHREDDING, VARIANT_SHREDDING_PREVIEW ->
          table.isEnabled("delta.enableVariantShredding");
      case CATALOG_MANAGED,
          CHECKPOINT_PROTECTION,
          CLUSTERING,
          DOMAIN_METADATA,
          VACUUM_PROTOCOL_CHECK ->
          false;
    };
  }

  private static boolean annotated(Field field, String key) {
    return field.metadata().keys().contains(key);
  }

  /** Tests every field beneath a type. Elements, keys and values count as unnamed fields. */
  private static boolean has(DataType type, Predicate<Field> test) {
    List<Field> children = List.of();
    if (type instanceof Schema struct) {
      children = struct.fields();
    } else if (type instanceof ArrayType array) {
      children = List.of(Field.of("", array.element()));
    } else if (type instanceof MapType map) {
      children = List.of(Field.of("", map.key()), Field.of("", map.value()));
    }
    return children.stream().anyMatch(child -> test.test(child) || has(child.type(), test));
  }
}
