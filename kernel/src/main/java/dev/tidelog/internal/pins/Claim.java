package dev.tidelog.internal.pins;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a run has announced under {@code _tidelog/intents}. Each side writes its claim and then
 * reads the other side's, so at least one of two racing runs sees the other.
 *
 * @param version for a deleter, the first version that it leaves whole; for a hold, the one held
 * @param spared older versions that a deleter leaves whole too
 */
public record Claim(Kind kind, String tableId, long version, List<Long> spared) {
  private static final long FORMAT = 1;

  public enum Kind {
    CLEANUP,
    VACUUM,
    /** A pin or a restore is about to depend on a version. */
    HOLD;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** How the name of an empty file in the table's root starts, if it stands for a claim. */
  static final String NAME_PREFIX = TableRoot.RECORDS + ".intent-";

  private static final Pattern NAME =
      Pattern.compile(Pattern.quote(NAME_PREFIX + FORMAT) + "-(cleanup|vacuum)-(\\d{1,18})-.*");

  /** Returns a file name that says all a pin must know. It leaves out the spared versions. */
  String toName(UUID id) {
    return NAME_PREFIX + FORMAT + "-" + kind.label() + "-" + version + "-" + id;
  }

  /** Returns the claim that a name stands for, or empty if this release does not know its form. */
  static Optional<Claim> parseName(String name, String tableId) {
    Matcher parts = NAME.matcher(name);
    if (!parts.matches()) {
      return Optional.empty();
    }
    Kind kind = Kind.valueOf(parts.group(1).toUpperCase(Locale.ROOT));
    return Optional.of(new Claim(kind, tableId, Long.parseLong(parts.group(2)), List.of()));
  }

  /** Tells whether the run may delete something that a version needs. */
  boolean threatens(long other) {
    return kind != Kind.HOLD && other < version && !spared.contains(other);
  }

  /** Tells whether finishing this run leaves nothing for another to delete. */
  boolean completes(Claim other) {
    return kind == other.kind
        && version >= other.version
        && spared.stream().noneMatch(other::threatens);
  }

  JsonObject toJson(Instant started) {
    return JsonObject.EMPTY
        .with("formatVersion", FORMAT)
        .with("kind", kind.label())
        .with("tableId", tableId)
        .with("version", version)
        .with("spared", new JsonValue.Array(spared.stream().<JsonValue>map(JsonValue::of).toList()))
        .with("startedMillis", started.toEpochMilli());
  }

  /** Returns the claim, or empty if it is in a form that this release does not know. */
  static Optional<Claim> parse(JsonObject json) {
    String tableId = json.text("tableId");
    Long version = json.number("version");
    if (!Objects.equals(json.number("formatVersion"), FORMAT)
        || tableId == null
        || version == null) {
      return Optional.empty();
    }
    List<Long> spared =
        json.array("spared").stream().map(JsonValue::asLong).filter(Objects::nonNull).toList();
    return Stream.of(Kind.values())
        .filter(kind -> kind.label().equals(json.text("kind")))
        .findFirst()
        .map(kind -> new Claim(kind, tableId, version, spared));
  }
}
