package dev.tidelog.internal.retention;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A retention policy as table properties. */
public final class StoredPolicy {
  private static final String PREFIX = "tidelog.retention.";
  private static final String FORMAT = PREFIX + "formatVersion";
  private static final String COUNT = PREFIX + "count";
  private static final String GRANULARITY = PREFIX + "granularity";
  private static final String ZONE = PREFIX + "timeZone";
  private static final String COLUMN = PREFIX + "column";
  private static final String PATTERN = PREFIX + "pattern";
  private static final List<String> KEYS =
      List.of(COUNT, GRANULARITY, ZONE, COLUMN, PATTERN, FORMAT);
  private static final String CURRENT_FORMAT = "1";

  private StoredPolicy() {}

  /** Returns the stored policy, or fails with {@code INVALID_POLICY}. */
  public static Optional<RetentionPolicy> read(Map<String, String> properties) {
    Map<String, String> own = own(properties);
    if (own.isEmpty()) {
      return Optional.empty();
    }
    if (!own.getOrDefault(FORMAT, CURRENT_FORMAT).equals(CURRENT_FORMAT)) {
      throw invalid(
          FORMAT + " is " + own.get(FORMAT) + ". Upgrade Tidelog, or set the policy again.");
    }
    // A misspelt zone key, if ignored, would mean UTC and drop data early.
    for (String key : own.keySet()) {
      if (key.equals(RetentionPolicy.TIME_ZONE_OPTION)) {
        throw invalid(
            key + " is an option, not a table property. Give it with TableOptions.withConf.");
      }
      if (!KEYS.contains(key)) {
        throw invalid(key + " is not a retention property. Use " + String.join(", ", KEYS) + ".");
      }
    }
    RetentionPolicy policy =
        RetentionPolicy.keep(count(own), Granularity.parse(required(own, GRANULARITY)))
            .inZone(own.getOrDefault(ZONE, ""));
    policy = Optional.ofNullable(own.get(COLUMN)).map(policy::onColumn).orElse(policy);
    return Optional.of(
        Optional.ofNullable(own.get(PATTERN)).map(policy::withPattern).orElse(policy));
  }

  /**
   * Returns a policy as it is to be stored: with its column named, so that no later label or change
   * of partitioning can move it to another. Fails if the column is in doubt or no label fits.
   */
  public static RetentionPolicy fittedTo(LogState table, RetentionPolicy policy) {
    Instant now = table.root().environment().clock().instant();
    RetentionPlan plan = RetentionRun.planOnFiles(policy, table.requireReadable(), now);
    plan.requireStorable();
    return plan.policy();
  }

  /** Returns metadata with this policy in place of any other, or fails if it may not be stored. */
  public static Metadata with(
      Metadata metadata, RetentionPolicy policy, Map<String, String> options) {
    requireStorable(policy, metadata, options);
    Map<String, String> properties = new HashMap<>(without(metadata).configuration());
    properties.put(FORMAT, CURRENT_FORMAT);
    properties.put(COUNT, Integer.toString(policy.count()));
    properties.put(GRANULARITY, policy.granularity().name().toLowerCase(Locale.ROOT));
    policy.zone().ifPresent(zone -> properties.put(ZONE, zone.getId()));
    policy.column().ifPresent(column -> properties.put(COLUMN, column));
    policy.pattern().ifPresent(pattern -> properties.put(PATTERN, pattern));
    return metadata.withConfiguration(properties);
  }

  /** Returns metadata with no policy, valid or not. */
  public static Metadata without(Metadata metadata) {
    Map<String, String> properties = new HashMap<>(metadata.configuration());
    properties.keySet().removeAll(own(properties).keySet());
    return metadata.withConfiguration(properties);
  }

  /**
   * Checks a policy that is stored as plain properties. A change that leaves the policy alone
   * passes even if it is invalid.
   *
   * @param before null for a new table
   */
  public static void validateChange(
      @Nullable Metadata before, Metadata after, Map<String, String> options) {
    if (before == null || !own(before.configuration()).equals(own(after.configuration()))) {
      read(after.configuration()).ifPresent(policy -> requireStorable(policy, after, options));
    }
  }

  private static void requireStorable(
      RetentionPolicy policy, Metadata metadata, Map<String, String> options) {
    if (policy.zone().isPresent()
        && !Boolean.parseBoolean(options.get(RetentionPolicy.TIME_ZONE_OPTION))) {
      throw invalid(
          "Storing a policy with the time zone %s needs the option %s=true. Give it with TableOptions.withConf, or leave the zone out to count in UTC."
              .formatted(policy.zone().get(), RetentionPolicy.TIME_ZONE_OPTION));
    }
    var unused = new TimePartitions(policy, metadata, ColumnMapping.NONE).rule();
  }

  private static Map<String, String> own(Map<String, String> properties) {
    Map<String, String> own = new TreeMap<>(properties);
    own.keySet().removeIf(key -> !key.regionMatches(true, 0, PREFIX, 0, PREFIX.length()));
    return own;
  }

  private static int count(Map<String, String> own) {
    String text = required(own, COUNT);
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw invalid(COUNT + " is '" + text + "'. Give a whole number such as 30.");
    }
  }

  private static String required(Map<String, String> own, String key) {
    String value = own.get(key);
    if (value == null) {
      throw invalid(
          "The retention policy lacks "
              + key
              + ". Set it too, or remove the whole policy with UNSET POLICY (RETENTION).");
    }
    return value;
  }

  static TidelogException invalid(String message) {
    return new TidelogException(ErrorCode.INVALID_POLICY, message);
  }
}
