package dev.tidelog.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A small, immutable JSON tree. */
public sealed interface JsonValue
    permits JsonObject, JsonValue.Array, JsonValue.Text, JsonValue.Literal {
  void writeTo(JsonGenerator out) throws IOException;

  default String toJson() {
    return Json.text(this::writeTo);
  }

  /** Returns a string's own text, and any other value as JSON. */
  default String asText() {
    return toJson();
  }

  /** Returns a whole number, also one that is written as a string. */
  default @Nullable Long asLong() {
    if (this instanceof JsonObject || this instanceof Array) {
      return null;
    }
    try {
      return Long.parseLong(asText());
    } catch (NumberFormatException notWhole) {
      return null;
    }
  }

  static JsonValue of(String text) {
    return new Text(text);
  }

  static JsonValue of(long number) {
    return new Literal(Long.toString(number));
  }

  static JsonValue of(boolean flag) {
    return new Literal(Boolean.toString(flag));
  }

  static JsonValue ofTexts(Collection<String> texts) {
    return new Array(texts.stream().map(JsonValue::of).toList());
  }

  /** An array. */
  record Array(List<JsonValue> items) implements JsonValue {
    @Override
    public void writeTo(JsonGenerator out) throws IOException {
      out.writeStartArray();
      for (JsonValue item : items) {
        item.writeTo(out);
      }
      out.writeEndArray();
    }
  }

  /** A string. */
  record Text(String value) implements JsonValue {
    @Override
    public void writeTo(JsonGenerator out) throws IOException {
      out.writeString(value);
    }

    @Override
    public String asText() {
      return value;
    }
  }

  /** A number, a boolean or null, kept as it was spelled. */
  record Literal(String token) implements JsonValue {
    @Override
    public void writeTo(JsonGenerator out) throws IOException {
      out.writeRawValue(token);
    }

    @Override
    public String asText() {
      return token;
    }
  }
}
