package dev.tidelog.internal.recovery.copy;

import dev.tidelog.internal.io.RecordFile;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/**
 * When a replica first saw each thing go from its source, so that it can keep that for a while of
 * its own. If the record is lost, every wait begins again.
 */
public final class PruneWindow {
  public static final RecordFile FILE = RecordFile.named("removed.json", 512 << 20);

  private final TableRoot replica;
  private final String tableId;
  private final Duration length;
  private final long now;
  private final JsonObject stored;

  /**
   * Each version at which the source's log has started, and each missing file, with when it was
   * first seen so.
   */
  private final NavigableMap<Long, Long> logStarts = new TreeMap<>();

  private final Map<String, JsonValue> files = new TreeMap<>();

  PruneWindow(TableRoot replica, String tableId, Duration length) {
    this.replica = replica;
    this.tableId = tableId;
    this.length = length;
    this.now = replica.environment().clock().millis();
    long size = length.isZero() ? -1 : replica.sizeOf(FILE.path());
    this.stored =
        size < 0
            ? JsonObject.EMPTY
            : new RecordFile(FILE.path(), (int) Math.min(size, FILE.maxSize()))
                .read(replica)
                .filter(json -> tableId.equals(json.text("tableId")))
                .orElse(JsonObject.EMPTY);
    stored
        .object("logStarts")
        .members()
        .forEach(
            (version, seen) -> {
              Long millis = seen.asLong();
              if (version.matches("\\d{1,18}") && millis != null) {
                logStarts.put(Long.parseLong(version), millis);
              }
            });
  }

  /**
   * Notes where the source's log starts, and returns the starts that are old enough, newest first.
   * 0 stands for no news.
   */
  List<Long> dueLogStarts(long start) {
    if (start == 0) {
      return List.of();
    }
    logStarts.tailMap(start, false).clear();
    logStarts.putIfAbsent(start, now);
    return logStarts.descendingMap().entrySet().stream()
        .filter(seen -> isDue(seen.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Notes that the source lacks a file, and tells whether it has for long enough. */
  boolean isDue(String path) {
    long seen = Objects.requireNonNullElse(stored.object("files").number(path), now);
    if (!isDue(seen)) {
      files.put(path, JsonValue.of(seen));
    }
    return isDue(seen);
  }

  private boolean isDue(long seen) {
    return Duration.ofMillis(now - seen).compareTo(length) >= 0;
  }

  /**
   * Keeps what was noted. A file that was not noted again has come back or gone, and is forgotten.
   */
  void save(long firstKept) {
    Map<String, JsonValue> starts = new LinkedHashMap<>();
    logStarts
        .tailMap(firstKept, true)
        .forEach((version, seen) -> starts.put(version.toString(), JsonValue.of(seen)));
    JsonObject json =
        RecordFile.blank()
            .with("tableId", tableId)
            .with("logStarts", new JsonObject(starts))
            .with("files", new JsonObject(files));
    if (!length.isZero() && !json.equals(stored)) {
      FILE.write(replica, json);
    }
  }
}
