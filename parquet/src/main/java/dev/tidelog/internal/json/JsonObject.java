package dev.tidelog.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object in member order. Its getters treat null or another type as absent. */
public record JsonObject(Map<String, JsonValue> members) implements JsonValue {
  public static final JsonObject EMPTY = new JsonObject(Map.of());

  /** Returns an object of strings, any of which may be null. */
  public static JsonObject ofTexts(Map<String, ? extends @Nullable String> texts) {
    Map<String, JsonValue> members = new LinkedHashMap<>();
    texts.forEach(
        (key, text) -> members.put(key, text == null ? new Literal("null") : JsonValue.of(text)));
    return new JsonObject(members);
  }

  public @Nullable JsonValue get(String name) {
    JsonValue value = members.get(name);
    return value instanceof Literal literal && literal.token().equals("null") ? null : value;
  }

  public @Nullable String text(String name) {
    return get(name) instanceof Text text ? text.value() : null;
  }

  public @Nullable Long number(String name) {
    JsonValue value = get(name);
    return value == null ? null : value.asLong();
  }

  public boolean flag(String name, boolean otherwise) {
    JsonValue value = get(name);
    return value == null ? otherwise : value.asText().equals("true");
  }

  public JsonObject object(String name) {
    return get(name) instanceof JsonObject object ? object : EMPTY;
  }

  public List<JsonValue> array(String name) {
    return get(name) instanceof Array array ? array.items() : List.of();
  }

  public List<String> texts(String name) {
    List<String> texts = new ArrayList<>();
    for (JsonValue item : array(name)) {
      texts.add(item.asText());
    }
    return Collections.unmodifiableList(texts);
  }

  /** Returns the members that are not null, each as text. */
  public Map<String, String> asTexts() {
    Map<String, String> texts = new LinkedHashMap<>();
    for (String name : members.keySet()) {
      JsonValue value = get(name);
      if (value != null) {
        texts.put(name, value.asText());
      }
    }
    return Collections.unmodifiableMap(texts);
  }

  /** Returns a copy with a member set, or without it if the value is null. */
  public JsonObject with(String name, @Nullable JsonValue value) {
    Map<String, JsonValue> copy = new LinkedHashMap<>(members);
    if (value == null) {
      copy.remove(name);
    } else {
      copy.put(name, value);
    }
    return new JsonObject(copy);
  }

  public JsonObject with(String name, @Nullable String text) {
    return with(name, text == null ? null : JsonValue.of(text));
  }

  public JsonObject with(String name, @Nullable Long number) {
    return with(name, number == null ? null : JsonValue.of(number));
  }

  @Override
  public void writeTo(JsonGenerator out) throws IOException {
    out.writeStartObject();
    for (Map.Entry<String, JsonValue> member : members.entrySet()) {
      out.writeFieldName(member.getKey());
      member.getValue().writeTo(out);
    }
    out.writeEndObject();
  }
}
