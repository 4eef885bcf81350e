package dev.tidelog.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A version as the simulation knows it, worked out from the commit's JSON without the kernel's
 * replay.
 *
 * @param stamp its in-commit timestamp, or {@link #UNSTAMPED}
 * @param files the live data files
 */
record Version(
    long number,
    long stamp,
    Volume.Blob commit,
    JsonObject info,
    Set<String> added,
    Set<String> removed,
    Set<String> files,
    Map<String, String> properties,
    Map<String, Long> applications) {
  static final long UNSTAMPED = Long.MIN_VALUE;
  static final Version NONE =
      new Version(
          -1,
          UNSTAMPED,
          new Volume.Blob(new byte[0], 0),
          JsonObject.EMPTY,
          Set.of(),
          Set.of(),
          Set.of(),
          Map.of(),
          Map.of());

  Version next(Volume.Blob file) {
    JsonObject nextInfo = JsonObject.EMPTY;
    Set<String> adds = new TreeSet<>();
    Set<String> removes = new TreeSet<>();
    Map<String, String> nextProperties = properties;
    Map<String, Long> nextApplications = new TreeMap<>(applications);
    for (String line : new String(file.bytes, UTF_8).lines().toList()) {
      JsonObject action = parse(line);
      String kind = action.members().keySet().iterator().next();
      JsonObject body = action.object(kind);
      switch (kind) {
        case "commitInfo" -> nextInfo = body;
        case "add" -> adds.add(body.text("path"));
        case "remove" -> removes.add(body.text("path"));
        case "metaData" -> nextProperties = body.object("configuration").asTexts();
        case "txn" -> nextApplications.put(body.text("appId"), body.number("version"));
        default -> {}
      }
    }
    Set<String> live = new TreeSet<>(files);
    live.removeAll(removes);
    live.addAll(adds);
    return new Version(
        number + 1,
        Objects.requireNonNullElse(nextInfo.number("inCommitTimestamp"), UNSTAMPED),
        file,
        nextInfo,
        adds,
        removes,
        live,
        nextProperties,
        nextApplications);
  }

  boolean isStamped() {
    return stamp != UNSTAMPED;
  }

  boolean requiresStamp() {
    return "true".equals(properties.get("delta.enableInCommitTimestamps"));
  }

  static JsonObject parse(String line) {
    try {
      return Json.parseObject(line);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
