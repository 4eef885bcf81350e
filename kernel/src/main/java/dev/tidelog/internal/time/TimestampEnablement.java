package dev.tidelog.internal.time;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which of a table's versions carry their own time.
 *
 * @param firstVersion the first that does, or {@link #NEVER}
 * @param firstMillis its time, where earlier versions exist
 */
public record TimestampEnablement(long firstVersion, long firstMillis) {
  public static final long NEVER = Long.MAX_VALUE;

  /** Returns what a state's properties claim. */
  public static TimestampEnablement declaredBy(LogState state) {
    if (!state.hasInCommitTimestamps()) {
      return new TimestampEnablement(NEVER, Long.MAX_VALUE);
    }
    Map<String, String> properties = state.metadata().configuration();
    if (!properties.containsKey(TableProperties.ENABLEMENT_VERSION)
        && !properties.containsKey(TableProperties.ENABLEMENT_TIMESTAMP)) {
      return new TimestampEnablement(0, Long.MIN_VALUE);
    }
    Long version = TableProperties.number(state.metadata(), TableProperties.ENABLEMENT_VERSION);
    Long millis = TableProperties.number(state.metadata(), TableProperties.ENABLEMENT_TIMESTAMP);
    if (version == null || version < 0 || millis == null) {
      throw new TidelogException(
          ErrorCode.CORRUPT_LOG,
          "The commit times of "
              + state.root()
              + " cannot be told: its property "
              + (millis == null
                  ? TableProperties.ENABLEMENT_TIMESTAMP
                  : TableProperties.ENABLEMENT_VERSION)
              + " is missing or is not a number, while the other enablement property is set. Correct the commit that set them. Reading by version still works.");
    }
    return new TimestampEnablement(version, millis);
  }

  /**
   * Holds this claim against the log. A clone inherits its source's properties, which then name a
   * version that it lacks or that has another time; there the commits themselves decide.
   */
  TimestampEnablement confirmedBy(LogState state) {
    if (firstVersion == 0 || firstVersion == NEVER) {
      return this;
    }
    if (firstVersion <= state.version()) {
      Long found = stamp(state, firstVersion);
      if (found == null || found == firstMillis) {
        return this;
      }
    }
    long without = -1;
    long with = Math.min(firstVersion, state.version());
    while (with - without > 1) {
      long middle = (without + with) >> 1;
      if (stamp(state, middle) == null) {
        without = middle;
      } else {
        with = middle;
      }
    }
    Long millis = stamp(state, with);
    if (millis == null) {
      throw LogErrors.missingTimestamp(state.root(), with);
    }
    return new TimestampEnablement(with, millis);
  }

  private static @Nullable Long stamp(LogState state, long version) {
    return state.log().info(version).orElse(CommitInfo.NONE).inCommitTimestamp();
  }
}
