package dev.tidelog.internal.definition;

import static dev.tidelog.internal.definition.DeltaProperty.Treatment.HONOURED;
import static dev.tidelog.internal.definition.DeltaProperty.Treatment.IGNORED;
import static dev.tidelog.internal.definition.DeltaProperty.Treatment.MANAGED;
import static dev.tidelog.internal.definition.DeltaProperty.Treatment.REFUSED;

import dev.tidelog.internal.action.Interval;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Refusals;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * A {@code delta.*} table property, and what Tidelog does about it. {@link #ALL} has every one that
 * delta-spark knows, and tests hold it against Spark and against the manual.
 */
public record DeltaProperty(String key, Treatment treatment, Values values) {
  /** What a property means to this writer. */
  public enum Treatment {
    /** Every write follows it. */
    HONOURED,
    /** It can be set, and no reader depends on a writer following it. */
    IGNORED,
    /** The table keeps it by itself, so it cannot be set or unset. */
    MANAGED,
    /** It can only be set to off. Where it is in force, every commit is refused. */
    REFUSED
  }

  /** The values that a property takes. */
  @FunctionalInterface
  public interface Values {
    /** Returns a value as it is stored, or fails with {@code INVALID_INPUT}. */
    String check(String key, String value);
  }

  private static final Values ANY = (key, value) -> value;
  private static final Values FLAG = oneOf("true", "false");
  private static final Values INTERVAL = parsedBy(Interval::parse);

  public static final List<DeltaProperty> ALL =
      List.of(
          of("appendOnly", HONOURED, FLAG),
          of("autoOptimize", IGNORED, FLAG),
          of("autoOptimize.autoCompact", HONOURED, oneOf("true", "false", "auto", "legacy")),
          of("autoOptimize.optimizeWrite", IGNORED, FLAG),
          of("castIcebergTimeType", IGNORED, FLAG),
          of("checkpoint.writeStatsAsJson", HONOURED, FLAG),
          of("checkpoint.writeStatsAsStruct", HONOURED, FLAG),
          of("checkpointInterval", HONOURED, atLeast(1)),
          of("checkpointPolicy", HONOURED, oneOf("classic", "v2")),
          of("checkpointRetentionDuration", IGNORED, INTERVAL),
          of("columnMapping.maxColumnId", MANAGED, ANY),
          of("columnMapping.mode", HONOURED, oneOf("none", "name", "id")),
          of("compatibility.symlinkFormatManifest.enabled", HONOURED, FLAG),
          of("coordinatedCommits.commitCoordinator-preview", REFUSED, ANY),
          of("coordinatedCommits.commitCoordinatorConf-preview", REFUSED, ANY),
          of("coordinatedCommits.tableConf-preview", REFUSED, ANY),
          of("dataSkippingNumIndexedCols", HONOURED, atLeast(-1)),
          of("dataSkippingStatsColumns", HONOURED, ANY),
          of("dataSkippingStringPrefixLength", HONOURED, atLeast(0)),
          of("deletedFileRetentionDuration", HONOURED, INTERVAL),
          of("dropFeatureTruncateHistory.retentionDuration", IGNORED, INTERVAL),
          of("enableChangeDataCapture", HONOURED, FLAG),
          of("enableChangeDataFeed", HONOURED, FLAG),
          of("enableDeletionVectors", HONOURED, FLAG),
          of("enableExpiredLogCleanup", HONOURED, FLAG),
          of("enableFullRetentionRollback", IGNORED, FLAG),
          of("enableIcebergCompatV1", REFUSED, FLAG),
          of("enableIcebergCompatV2", REFUSED, FLAG),
          of("enableIcebergCompatV3", REFUSED, FLAG),
          of("enableInCommitTimestamps", HONOURED, FLAG),
          of("enableMaterializePartitionColumnsFeature", HONOURED, FLAG),
          of("enableRowTracking", HONOURED, FLAG),
          of("enableTypeWidening", HONOURED, FLAG),
          of("enableVariantShredding", IGNORED, FLAG),
          of("ignoreIcebergBucketPartition", IGNORED, FLAG),
          of("ignoreProtocolDefaults", IGNORED, FLAG),
          of("inCommitTimestampEnablementTimestamp", MANAGED, ANY),
          of("inCommitTimestampEnablementVersion", MANAGED, ANY),
          of("isolationLevel", HONOURED, oneOf("Serializable", "WriteSerializable")),
          of("logRetentionDuration", HONOURED, INTERVAL),
          of("minReaderVersion", HONOURED, ANY),
          of("minWriterVersion", HONOURED, ANY),
          of(
              "parquet.compression.codec",
              HONOURED,
              oneOf("uncompressed", "none", "snappy", "gzip", "lz4", "lz4_raw", "zstd")),
          of("parquet.format.version", IGNORED, DeltaProperty::pageFormat),
          of("randomPrefixLength", HONOURED, atLeast(1)),
          of("randomizeFilePrefixes", HONOURED, FLAG),
          of("redirectReaderWriter-preview", REFUSED, ANY),
          of("redirectWriterOnly-preview", REFUSED, ANY),
          of("requireCheckpointProtectionBeforeVersion", MANAGED, ANY),
          of("rowTracking.materializedRowCommitVersionColumnName", MANAGED, ANY),
          of("rowTracking.materializedRowIdColumnName", MANAGED, ANY),
          of("rowTrackingSuspended", HONOURED, FLAG),
          of("sampleRetentionDuration", IGNORED, INTERVAL),
          of("setTransactionRetentionDuration", HONOURED, INTERVAL),
          of("targetFileSize", HONOURED, parsedBy(TableProperties::parseSize)),
          of("tuneFileSizesForRewrites", IGNORED, FLAG),
          of("universalFormat.enabledFormats", REFUSED, ANY),
          of("universalFormat.iceberg.atomicConversion.supported", IGNORED, FLAG),
          of("writePartitionColumnsToParquet", HONOURED, FLAG));

  /** Finds a property in any letter case. */
  public static Optional<DeltaProperty> named(String key) {
    return ALL.stream().filter(known -> known.key.equalsIgnoreCase(key)).findFirst();
  }

  private static DeltaProperty of(String name, Treatment treatment, Values values) {
    return new DeltaProperty("delta." + name, treatment, values);
  }

  private static Values parsedBy(BiConsumer<String, String> parser) {
    return (key, value) -> {
      parser.accept(key, value);
      return value;
    };
  }

  private static String pageFormat(String key, String value) {
    if (!value.matches("1\\.0\\.0|2\\.\\d+\\.\\d+")) {
      throw Refusals.invalid(
          "The property %s cannot be %s. Give 1.0.0 or 2.12.0.", key, Refusals.quote(value));
    }
    return value;
  }

  private static Values oneOf(String... choices) {
    return (key, value) ->
        Arrays.stream(choices)
            .filter(value::equalsIgnoreCase)
            .findFirst()
            .orElseThrow(
                () ->
                    Refusals.invalid(
                        "The property %s cannot be %s. Give one of: %s.",
                        key, Refusals.quote(value), String.join(", ", choices)));
  }

  private static Values atLeast(int least) {
    return (key, value) -> {
      if (!value.matches("-?\\d{1,10}")
          || Long.parseLong(value) < least
          || Long.parseLong(value) > Integer.MAX_VALUE) {
        throw Refusals.invalid(
            "The property %s cannot be %s. Give a whole number from %s to %s.",
            key, Refusals.quote(value), least, Integer.MAX_VALUE);
      }
      return value;
    };
  }
}
