package dev.tidelog.internal.action;

import dev.tidelog.internal.json.JsonValue;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table properties that the log itself depends on. */
public final class TableProperties {
  public static final String IN_COMMIT_TIMESTAMPS = "delta.enableInCommitTimestamps";
  public static final String ENABLEMENT_VERSION = "delta.inCommitTimestampEnablementVersion";
  public static final String ENABLEMENT_TIMESTAMP = "delta.inCommitTimestampEnablementTimestamp";
  public static final String APPEND_ONLY = "delta.appendOnly";
  public static final String CHANGE_DATA_FEED = "delta.enableChangeDataFeed";
  public static final String CHECKPOINT_INTERVAL = "delta.checkpointInterval";
  public static final String CHECKPOINT_POLICY = "delta.checkpointPolicy";
  public static final String COLUMN_MAPPING_MODE = "delta.columnMapping.mode";
  public static final String CONSTRAINT_PREFIX = "delta.constraints.";
  public static final String EXPIRED_LOG_CLEANUP = "delta.enableExpiredLogCleanup";
  public static final String ISOLATION_LEVEL = "delta.isolationLevel";
  public static final String LOG_RETENTION = "delta.logRetentionDuration";
  public static final String FILE_RETENTION = "delta.deletedFileRetentionDuration";
  public static final String TRANSACTION_RETENTION = "delta.setTransactionRetentionDuration";
  public static final String ROW_TRACKING = "delta.enableRowTracking";
  public static final String ROW_TRACKING_SUSPENDED = "delta.rowTrackingSuspended";

  /** Starts every property of Tidelog's own. */
  public static final String TIDELOG_PREFIX = "tidelog.";

  /** Starts the property of each pin. */
  public static final String PIN_PREFIX = TIDELOG_PREFIX + "pin.";

  /** Names the commit that holds the sealed times of earlier versions. */
  public static final String SEALING_VERSION = "tidelog.sealedTimes.version";

  public static final String STATISTICS_COLUMNS = "delta.dataSkippingStatsColumns";

  /** Delta's default. Tables that Tidelog creates set their own. */
  private static final int DEFAULT_CHECKPOINT_INTERVAL = 10;

  private TableProperties() {}

  /** Returns the commits between checkpoints. An unusable value counts as the default. */
  public static long checkpointInterval(Metadata metadata) {
    Long interval = number(metadata, CHECKPOINT_INTERVAL);
    return interval == null || interval < 1 ? DEFAULT_CHECKPOINT_INTERVAL : interval;
  }

  /** Returns how long the log is kept, or fails with {@code INVALID_INPUT}. */
  public static Duration logRetention(Metadata metadata) {
    return interval(metadata, LOG_RETENTION).orElse(Duration.ofDays(30));
  }

  /** Returns how long removed files are kept, or fails with {@code INVALID_INPUT}. */
  public static Duration fileRetention(Metadata metadata) {
    return interval(metadata, FILE_RETENTION).orElse(Duration.ofDays(7));
  }

  /** Returns an interval if it is set, or fails with {@code INVALID_INPUT}. */
  public static Optional<Duration> interval(Metadata metadata, String property) {
    return Optional.ofNullable(metadata.configuration().get(property))
        .map(text -> Interval.parse(property, text));
  }

  /** Returns a whole number, or null if the property is absent or something else. */
  public static @Nullable Long number(Metadata metadata, String property) {
    String text = metadata.configuration().get(property);
    return text == null ? null : JsonValue.of(text.strip()).asLong();
  }
}
