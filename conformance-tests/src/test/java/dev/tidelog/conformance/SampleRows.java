package dev.tidelog.conformance;

import dev.tidelog.data.Row;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Seeded rows of any schema, with nulls, empty collections and extremes at every level. */
final class SampleRows {
  static final Schema EVERY_TYPE =
      Schema.parse(
          """
          id long, b boolean, t byte, h short, i int, l long, f float, d double, s string, y binary,
          day date, at timestamp, ntz timestamp_ntz, m9 decimal(9,2), m18 decimal(18,0), m38 decimal(38,10),
          lists array<array<int>>, byName map<string, struct<x: double, tags: array<string>>>,
          nest struct<n: long, inner: struct<m: decimal(20,3), byId: map<int, binary>>>
          """);

  private static final List<String> TEXTS =
      List.of("Oslo", "a/b=c %20+:", "\"é\\\n", "\uD83C\uDF0A".repeat(20));

  private final Random random = new Random(20240101);

  private SampleRows() {}

  /** Returns rows whose first column counts from 0. */
  static List<Row> of(Schema schema, int count) {
    SampleRows samples = new SampleRows();
    return LongStream.range(0, count)
        .mapToObj(
            id -> {
              Object[] values = samples.fields(schema);
              values[0] = id;
              return Row.of(schema, values);
            })
        .toList();
  }

  private Object[] fields(Schema schema) {
    return schema.fields().stream().map(field -> orNull(field.type())).toArray();
  }

  private Object orNull(DataType type) {
    return random.nextInt(5) == 0 ? null : value(type);
  }

  private Object value(DataType type) {
    if (type instanceof Schema struct) {
      return Row.of(struct, fields(struct));
    } else if (type instanceof ArrayType array) {
      return IntStream.range(0, random.nextInt(4))
          .mapToObj(item -> orNull(array.element()))
          .toList();
    } else if (type instanceof MapType map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      IntStream.range(0, random.nextInt(4))
          .forEach(entry -> entries.put(value(map.key()), orNull(map.value())));
      return entries;
    } else if (type instanceof DecimalType decimal) {
      BigInteger limit = BigInteger.TEN.pow(decimal.precision());
      BigDecimal size = new BigDecimal(new BigInteger(128, random).mod(limit), decimal.scale());
      return random.nextBoolean() ? size : size.negate();
    }
    return switch ((PrimitiveType) type) {
      case BOOLEAN -> random.nextBoolean();
      case BYTE -> (byte) random.nextInt();
      case SHORT -> (short) random.nextInt();
      case INTEGER -> oneOf(Integer.MIN_VALUE, Integer.MAX_VALUE, random.nextInt());
      case LONG -> oneOf(Long.MIN_VALUE, Long.MAX_VALUE, random.nextLong());
      case FLOAT -> oneOf(Float.NaN, Float.MIN_VALUE, random.nextFloat());
      case DOUBLE -> oneOf(Double.NEGATIVE_INFINITY, -0.0, random.nextGaussian() * 1e12);
      case STRING -> oneOf(TEXTS.toArray());
      case BINARY -> new BigInteger(random.nextInt(40), random).toByteArray();
      case DATE -> LocalDate.ofInstant(moment(), ZoneOffset.UTC);
      case TIMESTAMP -> moment();
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(moment(), ZoneOffset.UTC);
      case VARIANT, VOID -> throw new IllegalArgumentException("No samples of " + type);
    };
  }

  /** Returns a microsecond within about 60 years of the epoch, on either side. */
  private Instant moment() {
    return Instant.EPOCH.plus(random.nextLong() >> 12, ChronoUnit.MICROS);
  }

  private Object oneOf(Object... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
