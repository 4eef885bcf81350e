package dev.tidelog.internal.action;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads actions from JSON lines. Unknown actions and fields are skipped, as the protocol asks. */
public final class ActionParser {
  private final JsonParser in;
  private final @Nullable FileProjection projection;
  private final Map<Map<String, @Nullable String>, Map<String, @Nullable String>> partitions =
      new HashMap<>();

  private ActionParser(JsonParser in, @Nullable FileProjection projection) {
    this.in = in;
    this.projection = projection;
  }

  /**
   * Parses whole lines.
   *
   * @param projection null for every action; else adds and removes alone, with statistics only
   *     where it wants them
   */
  public static List<Action> parse(
      byte[] bytes, int offset, int length, @Nullable FileProjection projection)
      throws IOException {
    // Jackson would take leading zero bytes, which a crash can leave, for UTF-16 or UTF-32.
    for (int i = offset; i < offset + Math.min(4, length); i++) {
      if (bytes[i] == 0) {
        throw new IOException("it holds zero bytes where UTF-8 text should be");
      }
    }
    try (JsonParser in = Json.FACTORY.createParser(bytes, offset, length)) {
      return new ActionParser(in, projection).all();
    }
  }

  private List<Action> all() throws IOException {
    List<Action> actions = new ArrayList<>();
    while (in.nextToken() != null) {
      requireObject("a line");
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        Action action = in.nextToken() == JsonToken.VALUE_NULL ? null : action(name);
        if (action != null) {
          actions.add(action);
        }
      }
    }
    return actions;
  }

  private @Nullable Action action(String name) throws IOException {
    if (name.equals("add") || name.equals("remove")) {
      return file(name);
    }
    if (projection == null && TableActionJson.NAMES.contains(name)) {
      requireObject(name);
      return TableActionJson.read(name, (JsonObject) Json.read(in));
    }
    in.skipChildren();
    return null;
  }

  /** File actions are nearly all of a log, so they are read without building a tree. */
  private FileAction file(String kind) throws IOException {
    requireObject(kind);
    String path = null;
    Map<String, @Nullable String> partition = null;
    Long size = null;
    Long time = null;
    boolean dataChange = true;
    String stats = null;
    Map<String, String> tags = Map.of();
    DeletionVector vector = null;
    Long baseRowId = null;
    Long rowVersion = null;
    String clustering = null;
    boolean adds = kind.equals("add");
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      if (in.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      switch (name) {
        case "path" -> path = text();
        case "partitionValues" -> partition = partitionValues();
        case "size" -> size = number(name);
        case "modificationTime" -> time = adds ? number(name) : skip(time);
        case "deletionTimestamp" -> time = adds ? skip(time) : number(name);
        case "dataChange" -> dataChange = !text().equals("false");
        case "stats" -> stats = adds && wantsStatistics(partition) ? text() : skip(stats);
        case "tags" -> tags = object(name).asTexts();
        case "deletionVector" -> vector = TableActionJson.deletionVector(object(name));
        case "baseRowId" -> baseRowId = number(name);
        case "defaultRowCommitVersion" -> rowVersion = number(name);
        case "clusteringProvider" -> clustering = text();
        default -> in.skipChildren();
      }
    }
    if (path == null || path.isEmpty()) {
      throw new IOException("an action '" + kind + "' has no path");
    }
    if (!adds) {
      return new RemoveFile(path, time, dataChange, partition, size, vector, baseRowId, rowVersion);
    }
    return new AddFile(
        path,
        partition == null ? Collections.emptyMap() : partition,
        size == null ? 0 : size,
        time == null ? 0 : time,
        dataChange,
        stats,
        tags,
        vector,
        baseRowId,
        rowVersion,
        clustering);
  }

  private boolean wantsStatistics(@Nullable Map<String, @Nullable String> partition) {
    return projection == null
        || (projection.statistics()
            && (partition == null || projection.partitions().test(partition)));
  }

  private Map<String, @Nullable String> partitionValues() throws IOException {
    requireObject("partitionValues");
    Map<String, @Nullable String> values = new LinkedHashMap<>(4);
    for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
      values.put(name, in.nextToken() == JsonToken.VALUE_NULL ? null : text());
    }
    return partitions.computeIfAbsent(values, Collections::unmodifiableMap);
  }

  private String text() throws IOException {
    return in.currentToken().isScalarValue() ? in.getText() : Json.read(in).toJson();
  }

  private Long number(String name) throws IOException {
    if (in.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return in.getLongValue();
    }
    Long number = Json.read(in).asLong();
    if (number == null) {
      throw new IOException("the field '" + name + "' is not a whole number");
    }
    return number;
  }

  private JsonObject object(String name) throws IOException {
    requireObject(name);
    return (JsonObject) Json.read(in);
  }

  private <T> @Nullable T skip(@Nullable T unchanged) throws IOException {
    in.skipChildren();
    return unchanged;
  }

  private void requireObject(String what) throws IOException {
    if (in.currentToken() != JsonToken.START_OBJECT) {
      throw new IOException(what + " is not a JSON object");
    }
  }
}
