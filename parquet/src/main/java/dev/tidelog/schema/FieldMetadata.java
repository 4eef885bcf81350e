package dev.tidelog.schema;

import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.util.Collections;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A field's annotations, such as {@code comment} or {@code delta.generationExpression}. */
public final class FieldMetadata {
  /** No annotations. */
  public static final FieldMetadata EMPTY = new FieldMetadata(JsonObject.EMPTY);

  private final JsonObject json;

  FieldMetadata(JsonObject json) {
    this.json = json;
  }

  JsonObject json() {
    return json;
  }

  /** Returns the keys, in stored order. */
  public Set<String> keys() {
    return Collections.unmodifiableSet(json.members().keySet());
  }

  /** Returns a string's text, or any other value as JSON. */
  public Optional<String> text(String key) {
    return Optional.ofNullable(json.get(key)).map(JsonValue::asText);
  }

  /** Returns a whole number. */
  public OptionalLong number(String key) {
    Long number = json.number(key);
    return number == null ? OptionalLong.empty() : OptionalLong.of(number);
  }

  /** Returns a copy with a string set. */
  public FieldMetadata with(String key, String text) {
    return new FieldMetadata(json.with(key, text));
  }

  /** Returns a copy with a number set. */
  public FieldMetadata with(String key, long number) {
    return new FieldMetadata(json.with(key, JsonValue.of(number)));
  }

  /** Returns a copy without a key. */
  public FieldMetadata without(String key) {
    return new FieldMetadata(json.with(key, (JsonValue) null));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FieldMetadata that && json.equals(that.json);
  }

  @Override
  public int hashCode() {
    return json.hashCode();
  }

  @Override
  public String toString() {
    return json.toJson();
  }
}
