package dev.tidelog.internal.definition;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Interval;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.rows.Constraint;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Which properties a user may set, and to what. Delta's keys are matched in any letter case. */
public final class PropertyRules {
  static final String FEATURE_PREFIX = "delta.feature.";

  private static final int MAX_KEY_LENGTH = 1000;
  private static final int MAX_VALUE_LENGTH = 1 << 20;

  /** Returns a value as it is stored, or fails. */
  private interface Rule {
    String check(String key, String value);
  }

  private static final NavigableMap<String, Rule> DELTA =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private static final List<String> MANAGED =
      List.of(
          "delta.inCommitTimestampEnablement",
          ColumnMapping.MAX_FIELD_ID,
          "delta.rowTracking.materialized",
          "delta.requireCheckpointProtection",
          "tidelog.pin",
          "tidelog.sealed");
  private static final List<String> UNSUPPORTED =
      List.of(
          "delta.enableIcebergCompat",
          "delta.universalFormat.",
          "delta.coordinatedCommits.",
          "delta.redirect",
          "delta.compatibility.symlinkFormatManifest",
          "delta.enableMaterializePartitionColumnsFeature");

  static {
    define(
        oneOf("true", "false"),
        "appendOnly",
        "autoOptimize",
        "autoOptimize.optimizeWrite",
        "checkpoint.writeStatsAsJson",
        "checkpoint.writeStatsAsStruct",
        "enableChangeDataFeed",
        "enableDeletionVectors",
        "enableExpiredLogCleanup",
        "enableFullRetentionRollback",
        "enableInCommitTimestamps",
        "enableRowTracking",
        "enableTypeWidening",
        "enableVariantShredding",
        "randomizeFilePrefixes",
        "rowTrackingSuspended");
    define(
        PropertyRules::interval,
        "checkpointRetentionDuration",
        "deletedFileRetentionDuration",
        "dropFeatureTruncateHistory.retentionDuration",
        "logRetentionDuration",
        "sampleRetentionDuration",
        "setTransactionRetentionDuration");
    define(atLeast(1), "checkpointInterval", "randomPrefixLength");
    define(atLeast(0), "dataSkippingStringPrefixLength");
    define(atLeast(-1), "dataSkippingNumIndexedCols");
    define((key, value) -> value, "dataSkippingStatsColumns");
    define(oneOf("true", "false", "auto", "legacy"), "autoOptimize.autoCompact");
    define(oneOf("classic", "v2"), "checkpointPolicy");
    define(oneOf("none", "name", "id"), "columnMapping.mode");
    define(oneOf("Serializable", "WriteSerializable"), "isolationLevel");
    define(
        oneOf("uncompressed", "none", "snappy", "gzip", "lz4", "lz4_raw", "zstd"),
        "parquet.compression.codec");
    define(oneOf("1.0.0", "2.12.0"), "parquet.format.version");
  }

  private PropertyRules() {}

  /** Returns a property as it is stored, or fails. */
  static Map.Entry<String, String> check(String key, String value) {
    if (key.isBlank()
        || !key.equals(key.strip())
        || key.length() > MAX_KEY_LENGTH
        || value.length() > MAX_VALUE_LENGTH) {
      throw Refusals.invalid(
          "The property %s is malformed. Give a name of 1 to %s characters with no blanks around it, and a value of at most %s.",
          Refusals.quote(key), MAX_KEY_LENGTH, MAX_VALUE_LENGTH);
    }
    requireUnmanaged(key);
    if (!startsWith(key, "delta.")) {
      return Map.entry(key, value);
    } else if (Constraint.isConstraint(key)
        && key.length() > TableProperties.CONSTRAINT_PREFIX.length()) {
      return Map.entry(key.toLowerCase(Locale.ROOT), value);
    } else if (UNSUPPORTED.stream().anyMatch(prefix -> startsWith(key, prefix))) {
      if (value.equalsIgnoreCase("false")) {
        return Map.entry(key, "false");
      }
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "Tidelog cannot honour the property " + key + ". Set it with an engine that does.");
    }
    Rule rule = DELTA.get(key);
    if (rule == null) {
      throw Refusals.invalid(
          "Delta has no property %s; the closest is %s. Correct it, or use a name that does not start with 'delta.'.",
          Refusals.quote(key), closest(key));
    }
    String canonical = requireNonNull(DELTA.ceilingKey(key));
    return Map.entry(canonical, rule.check(canonical, value.strip()));
  }

  public static void requireRemovable(String key) {
    requireUnmanaged(key);
    if (startsWith(key, FEATURE_PREFIX)) {
      throw Refusals.invalid(
          "%s is part of the protocol, which Tidelog never lowers. Turn off the property that uses the feature.",
          key);
    }
  }

  public static boolean isSameKey(String a, String b) {
    return startsWith(a, "delta.") ? a.equalsIgnoreCase(b) : a.equals(b);
  }

  private static void requireUnmanaged(String key) {
    if (MANAGED.stream().anyMatch(prefix -> startsWith(key, prefix))) {
      throw Refusals.invalid(
          "The property %s is kept by the table itself, and a wrong value would falsify its history or lose data. %s",
          key,
          startsWith(key, "tidelog.pin")
              ? "Use Maintenance.pin and Maintenance.unpin."
              : "Leave it as it is.");
    }
  }

  private static String closest(String key) {
    String lower = key.toLowerCase(Locale.ROOT);
    return Collections.max(
        DELTA.keySet(),
        Comparator.comparingLong(
            known -> sharedTriples(lower, known.toLowerCase(Locale.ROOT)) * 100 - known.length()));
  }

  private static long sharedTriples(String a, String b) {
    return IntStream.rangeClosed(0, b.length() - 3)
        .filter(i -> a.contains(b.substring(i, i + 3)))
        .count();
  }

  private static void define(Rule rule, String... names) {
    for (String name : names) {
      DELTA.put("delta." + name, rule);
    }
  }

  private static Rule oneOf(String... choices) {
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

  private static Rule atLeast(int least) {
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

  private static String interval(String key, String value) {
    Interval.parse(key, value);
    return value;
  }

  private static boolean startsWith(String key, String prefix) {
    return key.regionMatches(true, 0, prefix, 0, prefix.length());
  }
}
