package dev.tidelog.internal.parquet;

import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded schemas and rows, with runs of nulls and of repeated values. */
public final class RandomData {
  private static final List<PrimitiveType> STORED =
      Stream.of(PrimitiveType.values()).filter(type -> type != PrimitiveType.VOID).toList();

  private final Random random;
  private double nullChance;
  private int distinct = 1;

  public RandomData(long seed) {
    random = new Random(seed);
  }

  public Schema schema(int depth) {
    return new Schema(
        IntStream.range(0, 1 + random.nextInt(4))
            .mapToObj(i -> Field.of("c" + i, type(depth)))
            .toList());
  }

  private DataType type(int depth) {
    return switch (random.nextInt(depth == 0 ? 4 : 8)) {
      case 0 -> {
        int precision = 1 + random.nextInt(38);
        yield new DecimalType(precision, random.nextInt(precision + 1));
      }
      case 4, 5 -> ArrayType.of(type(depth - 1));
      case 6 -> MapType.of(PrimitiveType.STRING, type(depth - 1));
      case 7 -> schema(depth - 1);
      default -> STORED.get(random.nextInt(STORED.size()));
    };
  }

  public List<Row> rows(Schema schema, int count) {
    return Stream.generate(() -> nextRow(schema)).limit(count).toList();
  }

  private Row nextRow(Schema schema) {
    if (distinct == 1 || random.nextInt(3000) == 0) {
      nullChance = new double[] {0, 0, 0.2, 0.2, 0.9, 1}[random.nextInt(6)];
      distinct = new int[] {2, 300, Integer.MAX_VALUE}[random.nextInt(3)];
    }
    return row(schema);
  }

  private Row row(Schema schema) {
    return Row.of(schema, schema.fields().stream().map(field -> value(field.type())).toArray());
  }

  private Object value(DataType type) {
    if (random.nextDouble() < nullChance) {
      return null;
    }
    if (type instanceof Schema struct) {
      return row(struct);
    }
    if (type instanceof ArrayType array) {
      List<Object> list = new ArrayList<>();
      for (int i = random.nextInt(4); i > 0; i--) {
        list.add(value(array.element()));
      }
      return list;
    }
    if (type instanceof MapType map) {
      Map<Object, Object> entries = new LinkedHashMap<>();
      for (int i = random.nextInt(4); i > 0; i--) {
        entries.put("k" + i, value(map.value()));
      }
      return entries;
    }
    return scalar(type, new Random(random.nextInt(distinct) * 0x9E3779B97F4A7C15L));
  }

  private static Object scalar(DataType type, Random dice) {
    long bits = dice.nextLong();
    if (type instanceof DecimalType decimal) {
      BigInteger digits = new BigInteger(128, dice).mod(BigInteger.TEN.pow(decimal.precision()));
      return new BigDecimal(bits < 0 ? digits.negate() : digits, decimal.scale());
    }
    String text = (bits % 3 == 0 ? "é😀" : "") + Long.toHexString(bits).repeat(dice.nextInt(4));
    return switch ((PrimitiveType) type) {
      case BOOLEAN -> bits < 0;
      case BYTE -> (byte) bits;
      case SHORT -> (short) bits;
      case INTEGER -> (int) bits;
      case LONG -> bits;
      case FLOAT -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> bits % 50 == 0 ? Double.NaN : Double.longBitsToDouble(bits);
      case STRING -> text;
      case BINARY -> text.getBytes(StandardCharsets.UTF_16LE);
      case DATE -> LocalDate.ofEpochDay(bits >> 32);
      case TIMESTAMP -> Instant.ofEpochMilli(bits >> 12).plus(bits & 511, ChronoUnit.MICROS);
      case TIMESTAMP_NTZ -> LocalDate.EPOCH.atStartOfDay().plus(bits >> 2, ChronoUnit.MICROS);
      case VARIANT -> Variant.parse("{\"a\":[" + bits + ",null],\"b\":\"" + text + "\"}");
      case VOID -> null;
    };
  }
}
