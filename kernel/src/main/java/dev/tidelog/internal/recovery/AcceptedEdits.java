package dev.tidelog.internal.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.io.RecordFile;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The commits that an operator changed on purpose. Each entry holds only while the commit has the
 * hash that it had when it was accepted, and a record that cannot be read accepts nothing.
 */
public record AcceptedEdits(NavigableMap<Long, String> hashes) {
  public static final String PATH = TableRoot.RECORDS + "/accepted.json";
  public static final AcceptedEdits NONE = new AcceptedEdits(Collections.emptyNavigableMap());

  /** Written after the record, so that a copy which only lists the end of the log sees a change. */
  private static final String NOTICE = TableRoot.LOG + "/_tidelog_accepted";

  private static final long FORMAT = 1;
  private static final int MAX_SIZE = 16 << 20;

  public static AcceptedEdits of(TableRoot root) {
    return read(root).orElse(NONE);
  }

  /** Returns the record, or empty if there is one that cannot be read. */
  public static Optional<AcceptedEdits> read(TableRoot root) {
    Optional<byte[]> bytes = root.readStart(PATH, MAX_SIZE);
    try {
      return bytes.isEmpty()
          ? Optional.of(NONE)
          : parse(Json.parseObject(new String(bytes.get(), UTF_8)));
    } catch (IOException damaged) {
      return Optional.empty();
    }
  }

  private static Optional<AcceptedEdits> parse(JsonObject json) {
    NavigableMap<Long, String> hashes = new TreeMap<>();
    for (JsonValue item : json.array("commits")) {
      JsonObject commit = item instanceof JsonObject object ? object : JsonObject.EMPTY;
      Long version = commit.number("version");
      String hash = commit.text("commitSha256");
      if (version == null || version < 0 || hash == null) {
        return Optional.empty();
      }
      hashes.put(version, hash);
    }
    return Objects.equals(json.number("formatVersion"), FORMAT)
        ? Optional.of(new AcceptedEdits(hashes))
        : Optional.empty();
  }

  public boolean accepts(long version, String sha256) {
    return sha256.equals(hashes.get(version));
  }

  public AcceptedEdits with(Map<Long, String> more) {
    NavigableMap<Long, String> all = new TreeMap<>(hashes);
    all.putAll(more);
    return new AcceptedEdits(all);
  }

  public void write(TableRoot root) {
    List<JsonValue> commits = new ArrayList<>();
    hashes.forEach(
        (version, hash) ->
            commits.add(JsonObject.EMPTY.with("version", version).with("commitSha256", hash)));
    JsonObject json =
        JsonObject.EMPTY
            .with("formatVersion", FORMAT)
            .with("commits", new JsonValue.Array(commits));
    root.deleter().writeRecord(PATH, json);
    root.deleter()
        .writeRecord(
            NOTICE,
            RecordFile.blank().with("acceptedSha256", Sha256.of(json.toJson().getBytes(UTF_8))));
  }
}
