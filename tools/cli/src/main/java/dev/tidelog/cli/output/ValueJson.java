package dev.tidelog.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes values of one type as JSON. The choice by type is made once, not for every value. */
@FunctionalInterface
interface ValueJson {
  void write(Object value, JsonGenerator json) throws IOException;

  default void writeOrNull(@Nullable Object value, JsonGenerator json) throws IOException {
    if (value == null) {
      json.writeNull();
    } else {
      write(value, json);
    }
  }

  static ValueJson of(DataType type) {
    if (type instanceof Schema struct) {
      return ofStruct(struct);
    } else if (type instanceof ArrayType array) {
      return ofArray(of(array.element()));
    } else if (type instanceof MapType map) {
      return map.key() == PrimitiveType.STRING
          ? ofObject(of(map.value()))
          : ofPairs(of(map.key()), of(map.value()));
    }
    ValueJson asText = (value, json) -> json.writeString(ValueText.of(value, type));
    if (!(type instanceof PrimitiveType primitive)) {
      return asText;
    }
    return switch (primitive) {
      case BOOLEAN -> (value, json) -> json.writeBoolean((Boolean) value);
      case BYTE, SHORT, INTEGER, LONG ->
          (value, json) -> json.writeNumber(((Number) value).longValue());
      case FLOAT -> (value, json) -> json.writeNumber((Float) value);
      case DOUBLE -> (value, json) -> json.writeNumber((Double) value);
      case STRING -> (value, json) -> json.writeString((String) value);
      case VARIANT -> ValueJson::writeVariant;
      default -> asText;
    };
  }

  private static void writeVariant(Object value, JsonGenerator json) throws IOException {
    String text = ((Variant) value).toJson();
    // The generator does not escape raw text, so do that here for a terminal.
    json.writeRawValue(json.getCharacterEscapes() == null ? text : Printable.line(text));
  }

  private static ValueJson ofStruct(Schema struct) {
    SerializedString[] names =
        struct.names().stream().map(SerializedString::new).toArray(SerializedString[]::new);
    ValueJson[] members =
        struct.fields().stream().map(field -> of(field.type())).toArray(ValueJson[]::new);
    return (value, json) -> {
      Row row = (Row) value;
      json.writeStartObject();
      for (int i = 0; i < names.length; i++) {
        if (json.getCharacterEscapes() == null) {
          json.writeFieldName(names[i]);
        } else {
          json.writeFieldName(names[i].getValue());
        }
        members[i].writeOrNull(row.get(i), json);
      }
      json.writeEndObject();
    };
  }

  private static ValueJson ofArray(ValueJson elements) {
    return (value, json) -> {
      json.writeStartArray();
      for (Object element : (List<?>) value) {
        elements.writeOrNull(element, json);
      }
      json.writeEndArray();
    };
  }

  private static ValueJson ofObject(ValueJson values) {
    return (value, json) -> {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        json.writeFieldName(String.valueOf(entry.getKey()));
        values.writeOrNull(entry.getValue(), json);
      }
      json.writeEndObject();
    };
  }

  private static ValueJson ofPairs(ValueJson keys, ValueJson values) {
    return (value, json) -> {
      json.writeStartArray();
      for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
        json.writeStartArray();
        keys.writeOrNull(entry.getKey(), json);
        values.writeOrNull(entry.getValue(), json);
        json.writeEndArray();
      }
      json.writeEndArray();
    };
  }
}
