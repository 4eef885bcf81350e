package dev.tidelog.data;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.Json;
import dev.tidelog.schema.DecimalType;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.UUID;
import org.apache.parquet.variant.VariantArrayBuilder;
import org.apache.parquet.variant.VariantBuilder;
import org.apache.parquet.variant.VariantObjectBuilder;

/** Translates between variants and JSON. */
final class VariantJson {
  private final JsonGenerator out;

  /** Each value takes a byte at least, so more values than bytes means offsets that overlap. */
  private int valuesLeft;

  private VariantJson(JsonGenerator out, int bytes) {
    this.out = out;
    this.valuesLeft = bytes;
  }

  static Variant parse(String json) {
    try (JsonParser in = Json.FACTORY.createParser(json)) {
      VariantBuilder builder = new VariantBuilder();
      in.nextToken();
      read(in, builder);
      if (in.nextToken() != null) {
        throw new JsonParseException(in, "there is more text after the JSON value");
      }
      var built = builder.build();
      return new Variant(bytes(built.getMetadataBuffer()), bytes(built.getValueBuffer()));
    } catch (IOException e) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "A variant's text is not JSON: " + Json.reason(e) + ". Give exactly one JSON value.",
          e);
    }
  }

  private static void read(JsonParser in, VariantBuilder out) throws IOException {
    JsonToken token = in.currentToken();
    if (token == null) {
      throw new JsonParseException(in, "a JSON value is missing");
    }
    switch (token) {
      case START_OBJECT -> {
        VariantObjectBuilder object = out.startObject();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
          object.appendKey(name);
          in.nextToken();
          read(in, object);
        }
        out.endObject();
      }
      case START_ARRAY -> {
        VariantArrayBuilder array = out.startArray();
        while (in.nextToken() != JsonToken.END_ARRAY) {
          read(in, array);
        }
        out.endArray();
      }
      case VALUE_STRING -> out.appendString(in.getText());
      case VALUE_TRUE, VALUE_FALSE -> out.appendBoolean(token == JsonToken.VALUE_TRUE);
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> readNumber(in, out);
      default -> out.appendNull();
    }
  }

  /** Takes the smallest type that holds the number exactly, and a double if there is none. */
  private static void readNumber(JsonParser in, VariantBuilder out) throws IOException {
    if (in.currentToken() == JsonToken.VALUE_NUMBER_INT
        && in.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      long whole = in.getLongValue();
      if (whole == (byte) whole) {
        out.appendByte((byte) whole);
      } else if (whole == (short) whole) {
        out.appendShort((short) whole);
      } else if (whole == (int) whole) {
        out.appendInt((int) whole);
      } else {
        out.appendLong(whole);
      }
      return;
    }
    String text = in.getText();
    BigDecimal exact = text.contains("e") || text.contains("E") ? null : new BigDecimal(text);
    if (exact != null && Math.max(exact.precision(), exact.scale()) <= DecimalType.MAX_PRECISION) {
      out.appendDecimal(exact);
    } else {
      out.appendDouble(in.getDoubleValue());
    }
  }

  static String format(byte[] metadata, byte[] value) {
    try {
      var variant = new org.apache.parquet.variant.Variant(value, metadata);
      return Json.text(out -> new VariantJson(out, value.length).write(variant));
    } catch (RuntimeException e) {
      throw new TidelogException(
          ErrorCode.CORRUPT_DATA,
          "A variant is not validly encoded. Run Recovery.check(Depth.CONTENT) on the table that holds it.",
          e);
    }
  }

  private void write(org.apache.parquet.variant.Variant value) throws IOException {
    if (valuesLeft-- <= 0) {
      throw new IOException("the variant's values overlap");
    }
    switch (value.getType()) {
      case OBJECT -> {
        out.writeStartObject();
        for (int i = 0, size = value.numObjectElements(); i < size; i++) {
          var field = value.getFieldAtIndex(i);
          out.writeFieldName(field.key);
          write(field.value);
        }
        out.writeEndObject();
      }
      case ARRAY -> {
        out.writeStartArray();
        for (int i = 0, size = value.numArrayElements(); i < size; i++) {
          write(value.getElementAtIndex(i));
        }
        out.writeEndArray();
      }
      case NULL -> out.writeNull();
      case BOOLEAN -> out.writeBoolean(value.getBoolean());
      case BYTE, SHORT, INT, LONG -> out.writeNumber(value.getLong());
      case FLOAT -> out.writeNumber(value.getFloat());
      case DOUBLE -> out.writeNumber(value.getDouble());
      case DECIMAL4, DECIMAL8, DECIMAL16 ->
          out.writeNumber(value.getDecimal().stripTrailingZeros().toPlainString());
      case STRING -> out.writeString(value.getString());
      case BINARY -> out.writeString(Base64.getEncoder().encodeToString(bytes(value.getBinary())));
      case UUID -> out.writeString(value.getUUID().toString());
      case DATE -> out.writeString(LocalDate.ofEpochDay(value.getLong()).toString());
      case TIME -> out.writeString(time(LocalTime.MIN.plus(value.getLong(), ChronoUnit.MICROS)));
      case TIMESTAMP_TZ -> writeTimestamp(value.getLong(), ChronoUnit.MICROS, "+00:00");
      case TIMESTAMP_NTZ -> writeTimestamp(value.getLong(), ChronoUnit.MICROS, "");
      case TIMESTAMP_NANOS_TZ -> writeTimestamp(value.getLong(), ChronoUnit.NANOS, "+00:00");
      case TIMESTAMP_NANOS_NTZ -> writeTimestamp(value.getLong(), ChronoUnit.NANOS, "");
    }
  }

  private void writeTimestamp(long ticks, ChronoUnit unit, String offset) throws IOException {
    LocalDateTime at = LocalDate.EPOCH.atStartOfDay().plus(ticks, unit);
    out.writeString(at.toLocalDate() + " " + time(at.toLocalTime()) + offset);
  }

  private static String time(LocalTime time) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  private static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return bytes;
  }
}
