package dev.tidelog.schema;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Delta's JSON form of a schema. */
final class SchemaJson {
  private static final Map<String, PrimitiveType> PRIMITIVES = new HashMap<>();

  static {
    for (PrimitiveType type : PrimitiveType.values()) {
      PRIMITIVES.put(type.toString(), type);
    }
    PRIMITIVES.put("null", PrimitiveType.VOID);
  }

  private SchemaJson() {}

  static Schema read(String json) {
    try {
      if (type(Json.parse(json), 0) instanceof Schema schema) {
        return schema;
      }
      throw invalid("it is not a struct");
    } catch (IOException e) {
      throw invalid(Json.reason(e));
    }
  }

  private static DataType type(@Nullable JsonValue json, int depth) {
    if (depth > Schema.MAX_DEPTH) {
      throw invalid("it nests deeper than " + Schema.MAX_DEPTH + " levels");
    }
    if (json instanceof JsonValue.Text name) {
      return named(name.value());
    }
    if (!(json instanceof JsonObject object)) {
      throw invalid("a type is missing");
    }
    String kind = object.text("type");
    if (kind == null) {
      throw invalid("a type has no name");
    }
    return switch (kind) {
      case "struct" -> struct(object, depth + 1);
      case "array" ->
          new ArrayType(
              type(object.get("elementType"), depth + 1), object.flag("containsNull", true));
      case "map" ->
          new MapType(
              type(object.get("keyType"), depth + 1),
              type(object.get("valueType"), depth + 1),
              object.flag("valueContainsNull", true));
      case "udt" -> type(object.get("sqlType"), depth + 1);
      default -> new UnknownType(object);
    };
  }

  private static Schema struct(JsonObject object, int depth) {
    List<Field> fields = new ArrayList<>();
    for (JsonValue item : object.array("fields")) {
      JsonObject field = item instanceof JsonObject found ? found : JsonObject.EMPTY;
      String name = field.text("name");
      if (name == null) {
        throw invalid("a field has no name");
      }
      fields.add(
          new Field(
              name,
              type(field.get("type"), depth),
              field.flag("nullable", true),
              new FieldMetadata(field.object("metadata"))));
    }
    return new Schema(fields);
  }

  private static DataType named(String name) {
    PrimitiveType primitive = PRIMITIVES.get(name);
    if (primitive != null) {
      return primitive;
    }
    if (name.startsWith("decimal")) {
      return decimal(name);
    }
    if (name.startsWith("char(") || name.startsWith("varchar(")) {
      return PrimitiveType.STRING;
    }
    IntervalType interval = interval(name);
    return interval != null ? interval : new UnknownType(new JsonValue.Text(name));
  }

  /** Every command reads a stored schema, so this does not load the SQL grammar. */
  private static DecimalType decimal(String name) {
    Matcher sizes =
        Pattern.compile("decimal(?:\\((\\d{1,9})(?:,(\\d{1,9}))?\\))?")
            .matcher(name.replaceAll("\\s", ""));
    if (!sizes.matches()) {
      throw invalid("the type '" + name + "' is not of the form decimal(10,2)");
    }
    return new DecimalType(
        sizes.group(1) == null ? 10 : Integer.parseInt(sizes.group(1)),
        sizes.group(2) == null ? 0 : Integer.parseInt(sizes.group(2)));
  }

  static void write(DataType type, JsonGenerator out) throws IOException {
    if (type instanceof PrimitiveType
        || type instanceof IntervalType
        || type instanceof DecimalType) {
      out.writeString(type.toString());
      return;
    }
    if (type instanceof UnknownType unknown) {
      unknown.json().writeTo(out);
      return;
    }
    out.writeStartObject();
    if (type instanceof Schema struct) {
      out.writeStringField("type", "struct");
      out.writeArrayFieldStart("fields");
      for (Field field : struct.fields()) {
        out.writeStartObject();
        out.writeStringField("name", field.name());
        member("type", field.type(), out);
        out.writeBooleanField("nullable", field.nullable());
        out.writeFieldName("metadata");
        field.metadata().json().writeTo(out);
        out.writeEndObject();
      }
      out.writeEndArray();
    } else if (type instanceof ArrayType array) {
      out.writeStringField("type", "array");
      member("elementType", array.element(), out);
      out.writeBooleanField("containsNull", array.containsNull());
    } else if (type instanceof MapType map) {
      out.writeStringField("type", "map");
      member("keyType", map.key(), out);
      member("valueType", map.value(), out);
      out.writeBooleanField("valueContainsNull", map.valueContainsNull());
    }
    out.writeEndObject();
  }

  private static void member(String name, DataType type, JsonGenerator out) throws IOException {
    out.writeFieldName(name);
    write(type, out);
  }

  private static TidelogException invalid(String reason) {
    return new TidelogException(
        ErrorCode.INVALID_INPUT, "The schema is not valid Delta schema JSON: " + reason + ".");
  }

  /** Returns the family of an interval, whose narrower spellings store the same values. */
  static @Nullable IntervalType interval(String name) {
    if (name.matches("interval (year( to month)?|month)")) {
      return IntervalType.YEAR_MONTH;
    }
    return name.matches(
            "interval (day( to (hour|minute|second))?|hour( to (minute|second))?|minute( to second)?|second)")
        ? IntervalType.DAY_TIME
        : null;
  }
}
