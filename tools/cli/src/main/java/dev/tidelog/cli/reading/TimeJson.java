package dev.tidelog.cli.reading;

import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.history.CommitTime;

/** A version and its time, under the same keys in every command. */
final class TimeJson {
  private TimeJson() {}

  static JsonMembers put(CommitTime time, JsonMembers json) {
    return json.put("version", time.version())
        .put("timestampMillis", time.timestamp().toEpochMilli())
        .put("timestampSource", time.timestampSource().toString());
  }
}
