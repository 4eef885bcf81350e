package dev.tidelog.schema;

import dev.tidelog.internal.json.JsonValue;
import org.jspecify.annotations.Nullable;

/**
 * A type in a stored schema that this release does not know. Its column cannot be read or
 * rewritten, and new rows have null in it. The rest of the table works as usual.
 */
public final class UnknownType implements DataType {
  private final JsonValue json;

  UnknownType(JsonValue json) {
    this.json = json;
  }

  JsonValue json() {
    return json;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UnknownType that && json.equals(that.json);
  }

  @Override
  public int hashCode() {
    return json.hashCode();
  }

  /** Returns the type as the table's schema spells it. */
  @Override
  public String toString() {
    return json.asText();
  }
}
