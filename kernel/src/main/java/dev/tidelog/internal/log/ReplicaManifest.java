package dev.tidelog.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.storage.Content;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What {@code copy} and {@code repair} record beside a log. It counts only for the table whose id
 * it holds, and one that cannot be read counts as absent.
 *
 * @param source where the table is copied from, while it is a replica and takes no commit
 * @param holes versions that the source had cleaned up before they could be copied
 * @param times the source's times of versions that carry none of their own
 */
public record ReplicaManifest(
    String tableId,
    @Nullable String source,
    List<VersionRange> holes,
    NavigableMap<Long, RecordedTime> times) {
  public static final String FOLDER = "_tidelog";
  public static final String PATH = FOLDER + "/replica.json";

  private static final long FORMAT = 1;
  private static final int MAX_SIZE = 512 << 20;

  /** A version's time, which holds only while its commit file has this hash. */
  public record RecordedTime(long millis, String commitSha256) {}

  /** Returns the manifest of one table. */
  public static Optional<ReplicaManifest> read(TableRoot root, String tableId) {
    return read(root).filter(manifest -> manifest.tableId().equals(tableId));
  }

  /** Returns the manifest, whichever table it is for. */
  public static Optional<ReplicaManifest> read(TableRoot root) {
    return root.stat(PATH)
        .flatMap(entry -> root.readStart(PATH, (int) Math.min(MAX_SIZE, entry.size() + (1 << 20))))
        .flatMap(
            bytes -> {
              try {
                return Optional.of(parse(Json.parseObject(new String(bytes, UTF_8))));
              } catch (IOException e) {
                Warnings.warn(
                    root.describe(PATH)
                        + " is ignored: "
                        + Json.reason(e)
                        + ". Run copy again to rebuild it.");
                return Optional.empty();
              }
            });
  }

  /** Tells whether a version is missing because the source had cleaned it up. */
  public static boolean isHole(TableRoot root, long version) {
    return read(root).stream()
        .flatMap(manifest -> manifest.holes().stream())
        .anyMatch(hole -> hole.contains(version));
  }

  public void write(TableRoot root) {
    List<JsonValue> timeItems = new ArrayList<>();
    times.forEach(
        (version, time) ->
            timeItems.add(
                JsonObject.EMPTY
                    .with("version", version)
                    .with("timestamp", time.millis())
                    .with("commitSha256", time.commitSha256())));
    List<JsonValue> holeItems = new ArrayList<>();
    holes.forEach(
        hole ->
            holeItems.add(JsonObject.EMPTY.with("first", hole.first()).with("last", hole.last())));
    JsonObject json =
        JsonObject.EMPTY
            .with("formatVersion", FORMAT)
            .with("tableId", tableId)
            .with("source", source)
            .with("holes", new JsonValue.Array(holeItems))
            .with("times", new JsonValue.Array(timeItems));
    root.replace(PATH, Content.of((json.toJson() + "\n").getBytes(UTF_8)));
  }

  private static ReplicaManifest parse(JsonObject json) throws IOException {
    if (present(json.number("formatVersion")) != FORMAT) {
      throw new IOException("its format is from a later release");
    }
    List<VersionRange> holes = new ArrayList<>();
    for (JsonValue item : json.array("holes")) {
      JsonObject hole = object(item);
      holes.add(new VersionRange(present(hole.number("first")), present(hole.number("last"))));
    }
    NavigableMap<Long, RecordedTime> times = new TreeMap<>();
    for (JsonValue item : json.array("times")) {
      JsonObject time = object(item);
      times.put(
          present(time.number("version")),
          new RecordedTime(present(time.number("timestamp")), present(time.text("commitSha256"))));
    }
    return new ReplicaManifest(present(json.text("tableId")), json.text("source"), holes, times);
  }

  private static JsonObject object(JsonValue item) {
    return item instanceof JsonObject object ? object : JsonObject.EMPTY;
  }

  private static <T> T present(@Nullable T value) throws IOException {
    if (value == null) {
      throw new IOException("a field is missing");
    }
    return value;
  }
}
