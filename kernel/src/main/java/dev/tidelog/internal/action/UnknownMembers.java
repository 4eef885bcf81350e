package dev.tidelog.internal.action;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The members of a {@code metaData} action that this release does not know, which a changed action
 * carries over. A checkpoint has no place for them, so they do not count when two actions are
 * compared.
 */
public final class UnknownMembers {
  public static final UnknownMembers NONE = new UnknownMembers(JsonObject.EMPTY);

  private static final Set<String> OF_ACTION =
      Set.of(
          "id",
          "name",
          "description",
          "format",
          "schemaString",
          "partitionColumns",
          "configuration",
          "createdTime");
  private static final Set<String> OF_FORMAT = Set.of("provider", "options");

  private final JsonObject action;

  UnknownMembers(JsonObject action) {
    this.action = action;
  }

  void writeOfAction(JsonGenerator out) throws IOException {
    write(action, OF_ACTION, out);
  }

  void writeOfFormat(JsonGenerator out) throws IOException {
    write(action.object("format"), OF_FORMAT, out);
  }

  private static void write(JsonObject json, Set<String> known, JsonGenerator out)
      throws IOException {
    for (Map.Entry<String, JsonValue> member : json.members().entrySet()) {
      if (!known.contains(member.getKey())) {
        out.writeFieldName(member.getKey());
        member.getValue().writeTo(out);
      }
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UnknownMembers;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
