package dev.tidelog.internal.time;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.error.DamageException;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The times of versions that have no in-commit timestamp in force, as a sealing commit holds them:
 * runs of consecutive versions, each with its first time and the milliseconds to each next one. A
 * sealing commit without an in-commit timestamp also seals itself, at its {@code
 * commitInfo.timestamp}; otherwise each seal would leave a new version to be sealed.
 */
public record SealedTimes(NavigableMap<Long, Long> millisByVersion) {
  public static final SealedTimes NONE = new SealedTimes(Collections.emptyNavigableMap());

  /** The member of {@code commitInfo.tidelog} that holds them. */
  public static final String MEMBER = "sealedTimes";

  /** Reads the times that a table's properties point at. Broken ones count as absent. */
  public static SealedTimes of(LogState state) {
    Long version = TableProperties.number(state.metadata(), TableProperties.SEALING_VERSION);
    if (version == null || version < 0 || version > state.version()) {
      return NONE;
    }
    try {
      CommitInfo info = state.log().info(version).orElse(CommitInfo.NONE);
      JsonValue runs = info.extension().get(MEMBER);
      return runs == null ? NONE : parse(runs, version).withOwnTime(version, info);
    } catch (TidelogException e) {
      if (!LogErrors.isDamage(e)) {
        throw e;
      }
      Warnings.warn(
          "The times sealed in version "
              + version
              + " of "
              + state.root()
              + " are ignored. "
              + e.getMessage());
      return NONE;
    }
  }

  private SealedTimes withOwnTime(long sealingVersion, CommitInfo info) {
    Long own = info.timestamp();
    Map.Entry<Long, Long> last = millisByVersion.lastEntry();
    if (info.inCommitTimestamp() != null
        || own == null
        || (last != null && own <= last.getValue())) {
      return this;
    }
    NavigableMap<Long, Long> times = new TreeMap<>(millisByVersion);
    times.put(sealingVersion, own);
    return new SealedTimes(times);
  }

  /** Parses times of versions before {@code sealingVersion}, or fails with {@code CORRUPT_LOG}. */
  public static SealedTimes parse(JsonValue json, long sealingVersion) {
    NavigableMap<Long, Long> times = new TreeMap<>();
    if (!(json instanceof JsonValue.Array runs)) {
      throw broken();
    }
    for (JsonValue item : runs.items()) {
      JsonObject run = item instanceof JsonObject object ? object : JsonObject.EMPTY;
      long version = present(run.number("firstVersion"));
      long time = present(run.number("firstTimestamp"));
      put(times, version, time, sealingVersion);
      for (JsonValue step : run.array("steps")) {
        time += present(step.asLong());
        put(times, ++version, time, sealingVersion);
      }
    }
    return new SealedTimes(times);
  }

  public JsonValue toJson() {
    List<JsonValue> runs = new ArrayList<>();
    List<JsonValue> steps = new ArrayList<>();
    Map.Entry<Long, Long> previous = null;
    for (Map.Entry<Long, Long> time : millisByVersion.entrySet()) {
      if (previous != null && previous.getKey() + 1 == time.getKey()) {
        steps.add(JsonValue.of(time.getValue() - previous.getValue()));
      } else {
        steps = new ArrayList<>();
        runs.add(
            JsonObject.EMPTY
                .with("firstVersion", time.getKey())
                .with("firstTimestamp", time.getValue())
                .with("steps", new JsonValue.Array(steps)));
      }
      previous = time;
    }
    return new JsonValue.Array(runs);
  }

  private static void put(
      NavigableMap<Long, Long> times, long version, long time, long sealingVersion) {
    Map.Entry<Long, Long> last = times.lastEntry();
    if (version < 0
        || version >= sealingVersion
        || (last != null && (version <= last.getKey() || time <= last.getValue()))) {
      throw broken();
    }
    times.put(version, time);
  }

  private static long present(@Nullable Long number) {
    if (number == null) {
      throw broken();
    }
    return number;
  }

  private static TidelogException broken() {
    return new DamageException(
        ErrorCode.CORRUPT_LOG,
        "The sealed times are not runs of earlier versions with rising times.",
        "Restore that commit from a healthy copy.",
        null);
  }
}
