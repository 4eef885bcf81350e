package dev.tidelog.internal.replica;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What {@code copy} and {@code repair} record beside a log. It counts only for the table whose id
 * it holds, and one that cannot be read counts as absent.
 *
 * @param source where the table is copied from, while it is a replica and takes no commit
 * @param promotedMillis when it stopped being a replica
 * @param settled the version up to which a copy is known to be whole, or -1
 * @param claimed the newest version that a copy may have published, or -1
 * @param compared the latest version that the replica had when the last copy began, or -1
 * @param holes versions that the source had cleaned up before they could be copied
 * @param times the source's times of versions that carry none of their own
 */
public record ReplicaManifest(
    String tableId,
    @Nullable String source,
    @Nullable Long promotedMillis,
    long settled,
    long claimed,
    long compared,
    List<VersionRange> holes,
    NavigableMap<Long, RecordedTime> times) {
  public static final String PATH = TableRoot.RECORDS + "/replica.json";

  private static final long FORMAT = 1;
  private static final int MAX_SIZE = 512 << 20;

  /** A version's time, which holds only while its commit file has this hash. */
  public record RecordedTime(long millis, String commitSha256) {}

  /** Returns a manifest that says nothing yet. */
  public static ReplicaManifest blank(String tableId) {
    return new ReplicaManifest(tableId, null, null, -1, -1, -1, List.of(), new TreeMap<>());
  }

  /** Returns the manifest of one table. */
  public static Optional<ReplicaManifest> read(TableRoot root, String tableId) {
    return read(root).filter(manifest -> manifest.tableId().equals(tableId));
  }

  /** Returns the manifest, whichever table it is for. */
  public static Optional<ReplicaManifest> read(TableRoot root) {
    return root.statFile(PATH)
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
                        + ". Run Replication.copy again to rebuild it.");
                return Optional.empty();
              }
            });
  }

  /** Tells whether a version is missing because the source had cleaned it up. */
  public static boolean isHole(TableRoot root, long version) {
    return read(root).filter(manifest -> manifest.isHole(version)).isPresent();
  }

  public boolean isHole(long version) {
    return holes.stream().anyMatch(hole -> hole.contains(version));
  }

  /**
   * Returns the manifest of a replica that has the source's versions up to {@code held}, and is
   * about to receive those up to {@code upTo}.
   */
  public ReplicaManifest following(String newSource, long held, long upTo) {
    return new ReplicaManifest(
        tableId, newSource, null, settled, Math.max(claimed, upTo), held, holes, times);
  }

  public ReplicaManifest settledAt(long version) {
    return new ReplicaManifest(
        tableId, source, promotedMillis, version, claimed, compared, holes, times);
  }

  public ReplicaManifest promotedAt(long millis) {
    return new ReplicaManifest(tableId, null, millis, settled, claimed, compared, holes, times);
  }

  /** Returns the manifest with a hole, which takes the place of those inside it. */
  public ReplicaManifest withHole(VersionRange hole) {
    List<VersionRange> all = new ArrayList<>(holes);
    all.removeIf(old -> hole.contains(old.first()) && hole.contains(old.last()));
    all.add(hole);
    all.sort(Comparator.comparingLong(VersionRange::first));
    return new ReplicaManifest(
        tableId, source, promotedMillis, settled, claimed, compared, List.copyOf(all), times);
  }

  public ReplicaManifest withTimes(Map<Long, RecordedTime> more) {
    NavigableMap<Long, RecordedTime> all = new TreeMap<>(times);
    all.putAll(more);
    return new ReplicaManifest(
        tableId, source, promotedMillis, settled, claimed, compared, holes, all);
  }

  /** Returns what the manifest says of the versions up to one. */
  public ReplicaManifest upTo(long version) {
    return new ReplicaManifest(
        tableId,
        source,
        promotedMillis,
        Math.min(settled, version),
        Math.min(claimed, version),
        Math.min(compared, version),
        holes.stream().filter(hole -> hole.last() <= version).toList(),
        new TreeMap<>(times.headMap(version, true)));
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
            .with("promotedAt", promotedMillis)
            .with("settledVersion", settled)
            .with("claimedVersion", claimed)
            .with("comparedVersion", compared)
            .with("holes", new JsonValue.Array(holeItems))
            .with("times", new JsonValue.Array(timeItems));
    root.deleter().writeRecord(PATH, json);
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
    return new ReplicaManifest(
        present(json.text("tableId")),
        json.text("source"),
        json.number("promotedAt"),
        Objects.requireNonNullElse(json.number("settledVersion"), -1L),
        Objects.requireNonNullElse(json.number("claimedVersion"), -1L),
        Objects.requireNonNullElse(json.number("comparedVersion"), -1L),
        List.copyOf(holes),
        times);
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
