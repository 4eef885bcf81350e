package dev.tidelog.internal.action;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.DamageException;
import dev.tidelog.schema.Schema;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A schema as the log stores it. It is parsed on first use, so a replay never fails on old ones.
 */
public final class SchemaString implements Serializable {
  private static final long serialVersionUID = 1;

  private final String json;
  private transient volatile @Nullable Schema parsed;

  public SchemaString(String json) {
    this.json = json;
  }

  public String json() {
    return json;
  }

  Schema parsed() {
    Schema schema = parsed;
    if (schema == null) {
      try {
        schema = json.isEmpty() ? Schema.of() : Schema.fromJson(json);
      } catch (TidelogException e) {
        throw e.code() != ErrorCode.INVALID_INPUT
            ? e
            : new DamageException(
                ErrorCode.CORRUPT_LOG,
                e.getMessage(),
                "Restore the commit that set it from a healthy copy.",
                e);
      }
      parsed = schema;
    }
    return schema;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SchemaString that && json.equals(that.json);
  }

  @Override
  public int hashCode() {
    return json.hashCode();
  }

  @Override
  public String toString() {
    return json;
  }
}
