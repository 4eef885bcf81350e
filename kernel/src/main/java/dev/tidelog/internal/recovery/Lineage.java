package dev.tidelog.internal.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.replica.ReplicaManifest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The promotions that led to a table's present history, oldest first.
 *
 * <p>Version numbers cannot show a fork once a log is cleaned up. A promotion is recorded here,
 * where cleanup keeps it, and a copy hands the record on. Past a takeover that only one of two
 * tables knows, their commits are not the same ones.
 *
 * @param isReadable false if there is a record that cannot be read, and so may say anything
 */
public record Lineage(List<Takeover> takeovers, boolean isReadable) {
  public static final String PATH = TableRoot.RECORDS + "/lineage.json";
  private static final long FORMAT = 1;
  private static final int MAX_SIZE = 16 << 20;

  /**
   * One promotion.
   *
   * @param version the last version that the promoted table had from its source
   * @param commitSha256 that version's hash, if known
   */
  public record Takeover(
      String id, long version, @Nullable String commitSha256, long promotedMillis) {}

  /**
   * Reads a table's lineage. Release 0.1.0 recorded a promotion only in the manifest, so one that
   * is found there alone is added.
   */
  public static Lineage of(TableRoot root, Optional<ReplicaManifest> manifest) {
    Lineage stored =
        root.statFile(PATH)
            .flatMap(file -> root.readStart(PATH, MAX_SIZE))
            .map(Lineage::parse)
            .orElse(new Lineage(List.of(), true));
    Long promoted = manifest.map(ReplicaManifest::promotedMillis).orElse(null);
    if (promoted == null
        || !stored.isReadable
        || stored.takeovers.stream().anyMatch(known -> known.promotedMillis == promoted)) {
      return stored;
    }
    long version = manifest.orElseThrow().claimed();
    return stored.with(new Takeover("manifest-" + promoted, version, null, promoted));
  }

  /** Returns the lineage after a promotion. Takeovers that it had not reached are not its own. */
  Lineage with(Takeover next) {
    List<Takeover> all = new ArrayList<>(takeovers);
    all.removeIf(earlier -> earlier.version > next.version);
    all.add(next);
    return new Lineage(List.copyOf(all), true);
  }

  /**
   * Returns the version of the oldest takeover that another lineage lacks: {@link Long#MAX_VALUE}
   * if there is none, and -1 if this record cannot be read.
   */
  public long firstUnknownTo(Lineage other) {
    return !isReadable
        ? -1
        : takeovers.stream()
            .filter(takeover -> !other.takeovers.contains(takeover))
            .mapToLong(Takeover::version)
            .min()
            .orElse(Long.MAX_VALUE);
  }

  /** Tells whether this table took over after the other's last promotion, as in a fail-back. */
  public boolean succeeds(Lineage other) {
    if (takeovers.isEmpty() || other.takeovers.isEmpty()) {
      return !takeovers.isEmpty();
    }
    Takeover own = takeovers.get(takeovers.size() - 1);
    Takeover theirs = other.takeovers.get(other.takeovers.size() - 1);
    // A copy by release 0.1.0 handed no lineage on, so there the clocks have to decide.
    return !own.equals(theirs)
        && (takeovers.contains(theirs)
            || (theirs.commitSha256 == null && own.promotedMillis >= theirs.promotedMillis));
  }

  /** Returns the takeovers at or before a version. */
  public Lineage upTo(long version) {
    return new Lineage(
        takeovers.stream().filter(takeover -> takeover.version <= version).toList(), isReadable);
  }

  public void write(TableRoot root) {
    List<JsonValue> items = new ArrayList<>();
    for (Takeover takeover : takeovers) {
      items.add(
          JsonObject.EMPTY
              .with("id", takeover.id)
              .with("version", takeover.version)
              .with("commitSha256", takeover.commitSha256)
              .with("promotedAt", takeover.promotedMillis));
    }
    root.deleter()
        .writeRecord(
            PATH,
            JsonObject.EMPTY
                .with("formatVersion", FORMAT)
                .with("takeovers", new JsonValue.Array(items)));
  }

  private static Lineage parse(byte[] bytes) {
    Lineage unreadable = new Lineage(List.of(), false);
    JsonObject json;
    try {
      json = Json.parseObject(new String(bytes, UTF_8));
    } catch (IOException damaged) {
      return unreadable;
    }
    List<Takeover> takeovers = new ArrayList<>();
    for (JsonValue item : json.array("takeovers")) {
      JsonObject takeover = item instanceof JsonObject object ? object : JsonObject.EMPTY;
      String id = takeover.text("id");
      Long version = takeover.number("version");
      Long promoted = takeover.number("promotedAt");
      if (id == null || version == null || promoted == null) {
        return unreadable;
      }
      takeovers.add(new Takeover(id, version, takeover.text("commitSha256"), promoted));
    }
    return Objects.equals(json.number("formatVersion"), FORMAT)
        ? new Lineage(List.copyOf(takeovers), true)
        : unreadable;
  }
}
