package dev.tidelog.recovery;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The versions that several tables had at one instant. It is a value: store {@link #toJson}, and it
 * names the same commits for ever.
 *
 * <p>A writer whose clock is behind may yet commit at or before an instant that lies after a
 * table's latest commit, and a later look would then find a newer version. An entry is final once
 * that cannot happen.
 */
public final class Cut {
  private static final long FORMAT = 1;

  /**
   * One table's place in a cut.
   *
   * @param table its path below the warehouse
   * @param commitSha256 the hash of that version's commit, or empty if only a checkpoint was left
   *     of it
   */
  public record Entry(String table, long version, Optional<String> commitSha256, boolean isFinal) {}

  private final Instant instant;
  private final List<Entry> tables;

  private Cut(Instant instant, List<Entry> tables) {
    this.instant = instant;
    this.tables = tables;
  }

  /** Returns a cut of some entries, such as a part of another's. */
  public static Cut of(Instant instant, List<Entry> tables) {
    if (tables.stream().map(Entry::table).distinct().count() < tables.size()) {
      throw invalid("it names a table twice");
    }
    return new Cut(instant, tables.stream().sorted(Comparator.comparing(Entry::table)).toList());
  }

  /** Reads what {@link #toJson} gave, or fails with {@code INVALID_INPUT}. */
  public static Cut parse(String text) {
    try {
      JsonObject json = Json.parseObject(text);
      if (!Objects.equals(json.number("formatVersion"), FORMAT)
          || !(json.get("tables") instanceof JsonValue.Array)) {
        throw invalid("it is not in format " + FORMAT);
      }
      return of(
          Instant.parse(String.valueOf(json.text("instant"))),
          json.array("tables").stream().map(Cut::entry).toList());
    } catch (IOException e) {
      throw invalid(Json.reason(e));
    } catch (DateTimeException e) {
      throw invalid("it has no instant");
    }
  }

  private static Entry entry(JsonValue item) {
    JsonObject json = item instanceof JsonObject object ? object : JsonObject.EMPTY;
    String table = json.text("table");
    Long version = json.number("version");
    if (table == null || version == null || version < 0) {
      throw invalid("an entry lacks its table or version");
    }
    return new Entry(
        table, version, Optional.ofNullable(json.text("commitSha256")), json.flag("final", false));
  }

  private static TidelogException invalid(String reason) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "This is no cut: " + reason + ". Give the whole text that toJson returned.");
  }

  public Instant instant() {
    return instant;
  }

  /** Returns the tables that existed at the instant, in order of path. */
  public List<Entry> tables() {
    return tables;
  }

  /** Returns a table's version, or empty if the cut does not have the table. */
  public OptionalLong versionOf(String table) {
    return tables.stream()
        .filter(entry -> entry.table.equals(table))
        .mapToLong(Entry::version)
        .findFirst();
  }

  /** Tells whether the instant will resolve to these versions for ever. */
  public boolean isFinal() {
    return tables.stream().allMatch(Entry::isFinal);
  }

  /** Returns the cut as one line of JSON, which every later release reads. */
  public String toJson() {
    List<JsonValue> items = new ArrayList<>();
    for (Entry entry : tables) {
      items.add(
          JsonObject.EMPTY
              .with("table", entry.table)
              .with("version", entry.version)
              .with("commitSha256", entry.commitSha256.orElse(null))
              .with("final", JsonValue.of(entry.isFinal)));
    }
    return JsonObject.EMPTY
        .with("formatVersion", FORMAT)
        .with("instant", instant.toString())
        .with("tables", new JsonValue.Array(items))
        .toJson();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Cut cut && instant.equals(cut.instant) && tables.equals(cut.tables);
  }

  @Override
  public int hashCode() {
    return Objects.hash(instant, tables);
  }

  @Override
  public String toString() {
    return toJson();
  }
}
