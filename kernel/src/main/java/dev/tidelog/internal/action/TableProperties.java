package dev.tidelog.internal.action;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.JsonValue;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The table properties that the log itself depends on. */
public final class TableProperties {
  public static final String IN_COMMIT_TIMESTAMPS = "delta.enableInCommitTimestamps";
  public static final String ENABLEMENT_VERSION = "delta.inCommitTimestampEnablementVersion";
  public static final String ENABLEMENT_TIMESTAMP = "delta.inCommitTimestampEnablementTimestamp";
  public static final String APPEND_ONLY = "delta.appendOnly";
  public static final String CHANGE_DATA_FEED = "delta.enableChangeDataFeed";
  private static final String OLD_CHANGE_DATA_FEED = "delta.enableChangeDataCapture";
  public static final String AUTO_COMPACT = "delta.autoOptimize.autoCompact";
  public static final String SYMLINK_MANIFESTS =
      "delta.compatibility.symlinkFormatManifest.enabled";
  public static final String CATALOG_TABLE_ID = "io.unitycatalog.tableId";
  public static final String PROTECTED_BEFORE = "delta.requireCheckpointProtectionBeforeVersion";
  private static final String TARGET_FILE_SIZE = "delta.targetFileSize";
  private static final Pattern SIZE = Pattern.compile("(?i)([1-9]\\d{0,17})\\s*([kmgt]?)b?");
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
  public static final String STATISTICS_COUNT = "delta.dataSkippingNumIndexedCols";
  public static final String TYPE_WIDENING = "delta.enableTypeWidening";

  /** Delta's default. Tables that Tidelog creates set their own. */
  private static final int DEFAULT_CHECKPOINT_INTERVAL = 10;

  private TableProperties() {}

  /** Returns the commits between checkpoints. An unusable value counts as the default. */
  public static long checkpointInterval(Metadata metadata) {
    Long interval = number(metadata, CHECKPOINT_INTERVAL);
    return interval == null || interval < 1 ? DEFAULT_CHECKPOINT_INTERVAL : interval;
  }

  /** Tells whether the change data feed is on. Its older name counts where the newer is not set. */
  public static boolean hasChangeFeed(Metadata metadata) {
    return metadata.isEnabled(
        metadata.configuration().containsKey(CHANGE_DATA_FEED)
            ? CHANGE_DATA_FEED
            : OLD_CHANGE_DATA_FEED);
  }

  /** Returns the size at which a data file ends. An unusable value counts as 128 MiB. */
  public static long targetFileSize(Metadata metadata) {
    try {
      return parseSize(
          TARGET_FILE_SIZE, metadata.configuration().getOrDefault(TARGET_FILE_SIZE, "128m"));
    } catch (TidelogException unusable) {
      return 128 << 20;
    }
  }

  /** Parses bytes, or a number with a binary unit as in {@code 100mb}. */
  public static long parseSize(String property, String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (size.matches()) {
      long count = Long.parseLong(size.group(1));
      int shift =
          size.group(2).isEmpty()
              ? 0
              : 10 * (1 + "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)));
      if (Long.numberOfLeadingZeros(count) > shift) {
        return count << shift;
      }
    }
    throw new TidelogException(
        ErrorCode.INVALID_INPUT,
        "The property "
            + property
            + " cannot be '"
            + text
            + "'. Give a size such as 134217728 or 128mb.");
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
