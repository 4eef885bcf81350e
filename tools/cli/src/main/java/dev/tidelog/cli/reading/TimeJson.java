package dev.tidelog.cli.reading;

import dev.tidelog.cli.text.JsonObject;
import dev.tidelog.history.CommitTime;

/** A version and its time, under the same keys in every command. */
final class TimeJson {
  private TimeJson() {}

  static JsonObject put(CommitTime time, JsonObject json) {
    return json.put("version", time.version())
        .put("timestampMillis", time.timestamp().toEpochMilli())
        .put("timestampSource", time.timestampSource().toString());
  }
}
