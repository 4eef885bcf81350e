package dev.tidelog.internal.checkpoint;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Translates a file's statistics between their JSON and their struct form. */
final class ParsedStatistics {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .appendPattern("'T'HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 3, 6, true)
          .toFormatter(Locale.ROOT);

  private static final Set<DataType> UNORDERED =
      Set.of(
          PrimitiveType.BOOLEAN, PrimitiveType.BINARY, PrimitiveType.VARIANT, PrimitiveType.VOID);

  private ParsedStatistics() {}

  /** Returns the struct for a table's columns, partition columns apart. */
  static Schema schemaFor(Schema data, ColumnMapping mapping) {
    Schema bounds = mirror(data, mapping, ParsedStatistics::boundType);
    List<Field> fields = new ArrayList<>();
    fields.add(Field.of("numRecords", PrimitiveType.LONG));
    addUnlessEmpty(fields, "minValues", bounds);
    addUnlessEmpty(fields, "maxValues", bounds);
    addUnlessEmpty(fields, "nullCount", mirror(data, mapping, type -> PrimitiveType.LONG));
    fields.add(Field.of("tightBounds", PrimitiveType.BOOLEAN));
    return new Schema(fields);
  }

  private static DataType boundType(DataType type) {
    boolean ordered =
        type instanceof DecimalType || (type instanceof PrimitiveType && !UNORDERED.contains(type));
    return ordered ? type : Schema.of();
  }

  private static Schema mirror(Schema data, ColumnMapping mapping, UnaryOperator<DataType> leaf) {
    List<Field> fields = new ArrayList<>();
    for (Field field : data.fields()) {
      DataType type =
          field.type() instanceof Schema struct
              ? mirror(struct, mapping, leaf)
              : leaf.apply(field.type());
      addUnlessEmpty(fields, mapping.physicalName(field), type);
    }
    return new Schema(fields);
  }

  private static void addUnlessEmpty(List<Field> fields, String name, DataType type) {
    if (!(type instanceof Schema struct && struct.size() == 0)) {
      fields.add(Field.of(name, type));
    }
  }

  /** Statistics are only hints, so whatever cannot be understood becomes null. */
  static @Nullable Object fromJson(@Nullable String json, Schema schema) {
    try {
      return json == null ? null : value(Json.parse(json), Field.of("stats", schema));
    } catch (IOException unreadable) {
      return null;
    }
  }

  private static @Nullable Object value(@Nullable JsonValue json, Field field) {
    if (field.type() instanceof Schema struct) {
      return json instanceof JsonObject object
          ? Row.of(
              struct,
              struct.fields().stream().map(each -> value(object.get(each.name()), each)).toArray())
          : null;
    }
    if (field.type() == PrimitiveType.STRING) {
      return json instanceof JsonValue.Text text ? text.value() : null;
    }
    return json == null ? null : storable(field, json.asText());
  }

  /** Parses a primitive value, or returns null if the text is not one that the type can store. */
  static @Nullable Object storable(Field field, @Nullable String text) {
    Object value;
    try {
      value = PartitionValues.parse(field, text);
    } catch (TidelogException unreadable) {
      return null;
    }
    if (value instanceof BigDecimal number && field.type() instanceof DecimalType decimal) {
      return number.precision() <= decimal.precision() ? value : null;
    }
    Object shown = value instanceof Instant at ? at.atOffset(ZoneOffset.UTC) : value;
    return shown instanceof Temporal time && Math.abs(time.get(ChronoField.YEAR)) > 290_000
        ? null
        : value;
  }

  /** Returns null for a struct that says nothing. */
  static @Nullable String toJson(Row statistics) {
    String json = Json.text(out -> write(statistics, out));
    return json.equals("{}") ? null : json;
  }

  private static void write(Row struct, JsonGenerator out) throws IOException {
    out.writeStartObject();
    for (int i = 0; i < struct.schema().size(); i++) {
      Object value = struct.get(i);
      String name = struct.schema().field(i).name();
      if (value instanceof Row inner) {
        out.writeFieldName(name);
        write(inner, out);
      } else if (value instanceof Boolean flag) {
        out.writeBooleanField(name, flag);
      } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
        out.writeFieldName(name);
        out.writeNumber(number instanceof BigDecimal exact ? exact.toPlainString() : "" + number);
      } else if (value instanceof Instant instant) {
        out.writeStringField(name, TIME.format(instant.atOffset(ZoneOffset.UTC)) + "Z");
      } else if (value instanceof LocalDateTime local) {
        out.writeStringField(name, TIME.format(local));
      } else if (value instanceof String || value instanceof LocalDate || value instanceof Number) {
        out.writeStringField(name, value.toString());
      }
    }
    out.writeEndObject();
  }
}
