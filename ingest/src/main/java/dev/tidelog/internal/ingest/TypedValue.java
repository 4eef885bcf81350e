package dev.tidelog.internal.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.internal.ingest.source.JsonNumber;
import dev.tidelog.internal.ingest.source.JsonValues;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A value of a Parquet file, in the form that a row holds it, with the type that the file gave it.
 *
 * @param unit what its longs count, if they are durations
 */
record TypedValue(Object value, DataType type, @Nullable ChronoUnit unit) {
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS", Locale.ROOT);

  static @Nullable TypedValue of(@Nullable Object value, Field field) {
    return value == null ? null : new TypedValue(value, field.type(), Durations.unitOf(field));
  }

  private @Nullable TypedValue inner(@Nullable Object part, DataType partType) {
    return part == null ? null : new TypedValue(part, partType, unit);
  }

  /** The value as a duration, if it is one. */
  Optional<Duration> duration() {
    return unit != null && value instanceof Long count
        ? Optional.of(Duration.of(count, unit))
        : Optional.empty();
  }

  /** Older writers store text as bytes with no annotation. */
  boolean isText() {
    return type == PrimitiveType.STRING || type == PrimitiveType.BINARY;
  }

  /**
   * The value as a string column holds it. Bytes must be UTF-8, and what is nested becomes JSON.
   */
  String text() {
    if (value instanceof byte[] bytes) {
      try {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      } catch (CharacterCodingException e) {
        throw new BadValue("is not UTF-8 text; load these bytes into a binary column");
      }
    } else if (duration().isPresent()) {
      return duration().orElseThrow().toString();
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Number number) {
      return plain(number.toString());
    } else if (value instanceof Instant time) {
      return MICROS.format(time.atOffset(ZoneOffset.UTC)) + "Z";
    } else if (value instanceof LocalDateTime time) {
      return MICROS.format(time);
    } else if (value instanceof Variant variant) {
      return variant.toJson();
    }
    return TypeUnion.isNested(type)
        ? JsonValues.toJson(Objects.requireNonNull(json(TypedValue::leafInText)))
        : value.toString();
  }

  /** The value for a message, which never fails. */
  String shown() {
    try {
      return text();
    } catch (BadValue notText) {
      return value instanceof byte[] bytes
          ? "0x" + HexFormat.of().formatHex(bytes)
          : type.toString();
    }
  }

  /** The members of a struct, the entries of a map or the elements of an array, each typed. */
  Object parts() {
    if (type instanceof ArrayType array) {
      return ((List<?>) value)
          .stream().<@Nullable Object>map(item -> inner(item, array.element())).toList();
    }
    Map<@Nullable Object, @Nullable Object> parts = new LinkedHashMap<>();
    if (type instanceof MapType map) {
      ((Map<?, ?>) value)
          .forEach(
              (key, item) ->
                  parts.put(new TypedValue(key, map.key(), null), inner(item, map.value())));
    } else {
      Schema struct = (Schema) type;
      for (int i = 0; i < struct.size(); i++) {
        parts.put(struct.field(i).name(), of(((Row) value).get(i), struct.field(i)));
      }
    }
    return parts;
  }

  /**
   * The value as JSON, given the form of each scalar. A map whose keys are not text is a list of
   * pairs.
   */
  @Nullable Object json(Function<TypedValue, Object> leaf) {
    if (!TypeUnion.isNested(type)) {
      return value instanceof Variant variant
          ? JsonValues.parse(variant.toJson())
          : leaf.apply(this);
    }
    Function<@Nullable Object, @Nullable Object> inner =
        part -> part instanceof TypedValue typed ? typed.json(leaf) : part;
    Object parts = parts();
    if (parts instanceof List<?> elements) {
      return elements.stream().map(inner).toList();
    }
    Map<@Nullable Object, @Nullable Object> object = new LinkedHashMap<>();
    ((Map<?, ?>) parts).forEach((key, item) -> object.put(inner.apply(key), inner.apply(item)));
    return type instanceof MapType map && map.key() != PrimitiveType.STRING
        ? object.entrySet().stream()
            .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
            .toList()
        : object;
  }

  private Object leafInText() {
    if (unit == null
        && value instanceof Number number
        && !(value instanceof BigDecimal)
        && Double.isFinite(number.doubleValue())) {
      return new JsonNumber(number.toString());
    }
    return value instanceof Boolean ? value : text();
  }

  /** Java writes ten million as 1.0E7. */
  private static String plain(String number) {
    int mark = number.indexOf('E');
    if (mark < 0 || Math.abs(Integer.parseInt(number.substring(mark + 1))) > 15) {
      return number;
    }
    BigDecimal digits = new BigDecimal(number).stripTrailingZeros();
    return digits.setScale(Math.max(1, digits.scale())).toPlainString();
  }
}
