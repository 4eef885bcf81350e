package dev.tidelog.cli.text;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The members of a JSON object, written to the output as they are put. */
public final class JsonMembers {
  private final JsonGenerator json;

  /** Takes a generator that is inside an object. */
  public JsonMembers(JsonGenerator json) {
    this.json = json;
  }

  /**
   * Puts null, a Boolean, a Number, a String, an Optional or OptionalLong, or an Iterable or Map of
   * these. A Path or URI is written as its text.
   */
  public JsonMembers put(String key, @Nullable Object value) {
    return member(key, out -> write(value));
  }

  /** Puts a nested object. */
  public JsonMembers object(String key, Consumer<JsonMembers> members) {
    return member(
        key,
        out -> {
          out.writeStartObject();
          members.accept(this);
          out.writeEndObject();
        });
  }

  /** Puts an array with an object for each item, without holding the items in memory. */
  public <T> JsonMembers objects(
      String key, Iterable<T> items, BiConsumer<T, JsonMembers> members) {
    return member(
        key,
        out -> {
          out.writeStartArray();
          for (T item : items) {
            out.writeStartObject();
            members.accept(item, this);
            out.writeEndObject();
          }
          out.writeEndArray();
        });
  }

  /** Puts a value that the caller writes itself. */
  public JsonMembers member(String key, Value value) {
    try {
      json.writeFieldName(key);
      value.writeTo(json);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(@Nullable Object value) throws IOException {
    if (value instanceof Optional<?> optional) {
      write(optional.orElse(null));
    } else if (value instanceof OptionalLong optional) {
      write(optional.isPresent() ? optional.getAsLong() : null);
    } else if (value instanceof Path || value instanceof URI) {
      json.writeString(value.toString());
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      map.forEach((key, item) -> put(String.valueOf(key), item));
      json.writeEndObject();
    } else if (value instanceof Iterable<?> items) {
      json.writeStartArray();
      for (Object item : items) {
        write(item);
      }
      json.writeEndArray();
    } else {
      json.writeObject(value);
    }
  }

  /** Writes exactly one JSON value. */
  @FunctionalInterface
  public interface Value {
    void writeTo(JsonGenerator json) throws IOException;
  }
}
