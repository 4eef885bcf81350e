package dev.tidelog.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/**
 * A filter as JSON. Unlike its SQL text, this keeps each value's type and each condition's zone.
 */
final class FilterJson {
  private record Kind(String name, Class<?> type, Function<String, Object> parse) {}

  private static final List<Kind> KINDS =
      List.of(
          new Kind("boolean", Boolean.class, Boolean::valueOf),
              new Kind("byte", Byte.class, Byte::valueOf),
          new Kind("short", Short.class, Short::valueOf),
              new Kind("integer", Integer.class, Integer::valueOf),
          new Kind("long", Long.class, Long::valueOf),
              new Kind("float", Float.class, Float::valueOf),
          new Kind("double", Double.class, Double::valueOf),
              new Kind("decimal", BigDecimal.class, BigDecimal::new),
          new Kind("bigInteger", BigInteger.class, BigInteger::new),
              new Kind("string", String.class, text -> text),
          new Kind("binary", byte[].class, HexFormat.of()::parseHex),
              new Kind("date", LocalDate.class, LocalDate::parse),
          new Kind("timestamp", Instant.class, Instant::parse),
              new Kind("timestampNtz", LocalDateTime.class, LocalDateTime::parse),
          new Kind("offsetTime", OffsetDateTime.class, OffsetDateTime::parse),
              new Kind("zonedTime", ZonedDateTime.class, ZonedDateTime::parse),
          new Kind("duration", Duration.class, Duration::parse),
              new Kind("period", Period.class, Period::parse));

  private FilterJson() {}

  static JsonObject write(Filter filter) {
    if (filter instanceof Filter.Comparison comparison) {
      return node(comparison.operator().name())
          .with("column", comparison.column())
          .with("value", value(comparison.value()));
    } else if (filter instanceof Filter.In in) {
      return node("IN")
          .with("column", in.column())
          .with(
              "values", new JsonValue.Array(in.values().stream().map(FilterJson::value).toList()));
    } else if (filter instanceof Filter.IsNull isNull) {
      return node("IS_NULL").with("column", isNull.column());
    } else if (filter instanceof Filter.Not not) {
      return node("NOT").with("filter", write(not.filter()));
    } else if (filter instanceof Filter.Sql sql) {
      return node("SQL").with("text", sql.text()).with("zone", sql.zone().getId());
    }
    List<Filter> parts =
        filter instanceof Filter.And and ? and.parts() : ((Filter.Or) filter).parts();
    return node(filter instanceof Filter.And ? "AND" : "OR")
        .with(
            "parts",
            new JsonValue.Array(parts.stream().<JsonValue>map(FilterJson::write).toList()));
  }

  static Filter read(JsonValue value) {
    JsonObject json = (JsonObject) value;
    String kind = text(json, "kind");
    return switch (kind) {
      case "IN" ->
          new Filter.In(
              text(json, "column"), json.array("values").stream().map(FilterJson::parse).toList());
      case "IS_NULL" -> new Filter.IsNull(text(json, "column"));
      case "NOT" -> new Filter.Not(read(json.object("filter")));
      case "SQL" -> new Filter.Sql(text(json, "text"), ZoneId.of(text(json, "zone")));
      case "AND" -> new Filter.And(json.array("parts").stream().map(FilterJson::read).toList());
      case "OR" -> new Filter.Or(json.array("parts").stream().map(FilterJson::read).toList());
      default ->
          new Filter.Comparison(
              text(json, "column"), Filter.Operator.valueOf(kind), parse(json.object("value")));
    };
  }

  private static JsonObject node(String kind) {
    return JsonObject.EMPTY.with("kind", kind);
  }

  private static JsonValue value(Object value) {
    Kind kind =
        KINDS.stream()
            .filter(known -> known.type().isInstance(value))
            .findFirst()
            .orElseThrow(
                () ->
                    Refusals.invalid(
                        "A split cannot carry the filter's value %s, which is a %s. Give a boolean, number, string, byte array, date or time.",
                        Refusals.quote(value), value.getClass().getName()));
    return node(kind.name())
        .with(
            "text",
            value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString());
  }

  private static Object parse(JsonValue value) {
    JsonObject json = (JsonObject) value;
    return KINDS.stream()
        .filter(kind -> kind.name().equals(json.text("kind")))
        .findFirst()
        .orElseThrow()
        .parse()
        .apply(text(json, "text"));
  }

  private static String text(JsonObject json, String name) {
    return requireNonNull(json.text(name), name);
  }
}
