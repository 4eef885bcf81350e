package dev.tidelog.internal.action;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Rewrites a stored schema with what has changed, and keeps the rest as it was spelled:
 * user-defined types, {@code varchar(n)}, and members that this release does not know.
 */
final class StoredSchema {
  private StoredSchema() {}

  /**
   * Returns the JSON of a changed schema. Fails if the change reaches inside a user-defined type.
   */
  static String updated(String stored, Schema changed) {
    try {
      return stored.isEmpty()
          ? changed.toJson()
          : type(Json.parse(stored), Json.parse(changed.toJson()), "").toJson();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonValue type(JsonValue old, JsonValue changed, String column) {
    if (old instanceof JsonObject before
        && changed instanceof JsonObject after
        && Objects.equals(before.text("type"), after.text("type"))) {
      return members(before, after, column);
    }
    if (plain(old).equals(plain(changed))) {
      return old;
    }
    if (old instanceof JsonObject before && "udt".equals(before.text("type"))) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "The column "
              + column
              + " has a user-defined type, whose members Tidelog cannot change. Give it values of the shape that it has.");
    }
    return changed;
  }

  /** Lays a changed field or type over the stored one. */
  private static JsonObject members(JsonObject before, JsonObject after, String column) {
    JsonObject merged = before;
    for (Map.Entry<String, JsonValue> member : after.members().entrySet()) {
      JsonValue old = before.get(member.getKey());
      JsonValue value = member.getValue();
      if (old != null && member.getKey().equals("fields")) {
        value = fields(before.array("fields"), after.array("fields"));
      } else if (old != null
          && (member.getKey().endsWith("Type")
              || (member.getKey().equals("type") && after.get("name") != null))) {
        value = type(old, value, column);
      }
      merged = merged.with(member.getKey(), value);
    }
    return merged;
  }

  private static JsonValue fields(List<JsonValue> before, List<JsonValue> after) {
    Map<String, JsonObject> byName = new HashMap<>();
    Map<Long, JsonObject> byId = new HashMap<>();
    for (JsonValue field : before) {
      byName.put(nameOf(field), (JsonObject) field);
      idOf(field).ifPresent(id -> byId.put(id, (JsonObject) field));
    }
    // A renamed field is known by its id.
    return new JsonValue.Array(
        after.stream()
            .<JsonValue>map(
                field ->
                    members(
                        byName.getOrDefault(
                            nameOf(field), idOf(field).map(byId::get).orElse(JsonObject.EMPTY)),
                        (JsonObject) field,
                        nameOf(field)))
            .toList());
  }

  private static Optional<Long> idOf(JsonValue field) {
    return Optional.ofNullable(
        ((JsonObject) field).object("metadata").number(ColumnMapping.FIELD_ID));
  }

  private static String nameOf(JsonValue field) {
    return String.valueOf(((JsonObject) field).text("name"));
  }

  /** Returns a type as Tidelog reads it, without the annotations of its fields. */
  private static String plain(JsonValue type) {
    JsonObject field = JsonObject.EMPTY.with("name", "").with("type", type);
    return Schema.fromJson(
            JsonObject.EMPTY
                .with("type", "struct")
                .with("fields", new JsonValue.Array(List.of(field)))
                .toJson())
        .toString();
  }
}
