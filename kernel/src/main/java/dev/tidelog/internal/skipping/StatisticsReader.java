package dev.tidelog.internal.skipping;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidelog.internal.expression.Casts;
import dev.tidelog.internal.expression.SparkTime;
import dev.tidelog.internal.expression.ValueOrder;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.DecimalType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Streams the wanted columns out of a file's statistics, and widens each bound until it is safe.
 */
final class StatisticsReader {
  private static final int MIN = 0;
  private static final int MAX = 1;
  private static final int NULLS = 2;

  /** Offsets had seconds until 1972, and writers that print a local time drop them. */
  private static final int LAST_YEAR_OF_ODD_OFFSETS = 1972;

  /** Some writers pass decimals through a double. */
  private static final int DOUBLE_DIGITS = 15;

  /** A column, or a struct on the way to one. */
  private static final class Node {
    final Map<String, Node> children = new HashMap<>();
    int slot = -1;
  }

  private final Node root = new Node();
  private final Map<List<Field>, Integer> slots = new HashMap<>();

  StatisticsReader(Set<List<Field>> columns, ColumnMapping mapping) {
    for (List<Field> path : columns) {
      Node node = root;
      for (Field field : path) {
        node = node.children.computeIfAbsent(mapping.physicalName(field), name -> new Node());
      }
      node.slot = slots.size();
      slots.put(path, node.slot);
    }
  }

  boolean isEmpty() {
    return slots.isEmpty();
  }

  /** Reads statistics. What is missing or malformed is unknown. */
  ColumnStatistics read(String json) {
    @Nullable String[] texts = new String[slots.size() * 3];
    String records = null;
    try (JsonParser in = Json.FACTORY.createParser(json)) {
      in.nextToken();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        JsonToken token = in.nextToken();
        switch (name) {
          case "minValues" -> collect(in, root, texts, MIN);
          case "maxValues" -> collect(in, root, texts, MAX);
          case "nullCount" -> collect(in, root, texts, NULLS);
          case "numRecords" -> records = token == JsonToken.VALUE_NUMBER_INT ? in.getText() : null;
          default -> {}
        }
        in.skipChildren();
      }
    } catch (IOException malformed) {
      return ColumnStatistics.NONE;
    }
    String rows = records;
    return path -> {
      Integer slot = slots.get(path);
      if (slot == null) {
        return Bounds.UNKNOWN;
      }
      Field field = path.get(path.size() - 1);
      // A null count may include deleted rows, so only "no nulls" and "all null" can be relied on.
      String nulls = texts[slot * 3 + NULLS];
      return new Bounds(
          bound(field, texts[slot * 3 + MIN], -1),
          bound(field, texts[slot * 3 + MAX], 1),
          !"0".equals(nulls),
          nulls == null || !nulls.equals(rows));
    };
  }

  private static void collect(JsonParser in, Node node, @Nullable String[] texts, int kind)
      throws IOException {
    JsonToken token = in.currentToken();
    if (token == JsonToken.START_OBJECT) {
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        in.nextToken();
        Node child = node.children.get(name);
        if (child != null) {
          collect(in, child, texts, kind);
        }
        in.skipChildren();
      }
    } else if (node.slot >= 0 && token.isScalarValue() && token != JsonToken.VALUE_NULL) {
      texts[node.slot * 3 + kind] = in.getText();
    }
  }

  /** Parses a bound; {@code outward} is -1 for a minimum and 1 for a maximum. */
  private static @Nullable Object bound(Field field, @Nullable String text, int outward) {
    if (text == null) {
      return null;
    }
    try {
      if (field.type() instanceof DecimalType type) {
        BigDecimal value = Casts.parseDecimal(text);
        // delta-rs stores a decimal beyond 64 bits as the end of that range.
        if (value.compareTo(BigDecimal.valueOf(outward < 0 ? Long.MIN_VALUE : Long.MAX_VALUE))
            == 0) {
          return null;
        }
        return type.precision() <= DOUBLE_DIGITS
            ? value
            : value.add(
                value.abs().movePointLeft(DOUBLE_DIGITS).multiply(BigDecimal.valueOf(outward)));
      }
      if (!(field.type() instanceof PrimitiveType type)) {
        return null;
      }
      return switch (type) {
        case BYTE, SHORT, INTEGER, LONG -> Long.valueOf(text);
        case FLOAT -> Float.valueOf(text);
        case DOUBLE -> doubleBound(field, text, outward);
        case STRING ->
            outward < 0 ? withoutCutMark(text) : new ValueOrder.AbovePrefix(withoutCutMark(text));
        case DATE -> SparkTime.parse(text).local().toLocalDate();
        case TIMESTAMP, TIMESTAMP_NTZ -> timeBound(type, SparkTime.parse(text), outward);
        case BOOLEAN ->
            (text.equals("true") || text.equals("false")) ? Boolean.valueOf(text) : null;
        case BINARY, VARIANT, VOID -> null;
      };
    } catch (NumberFormatException | DateTimeException malformed) {
      return null;
    }
  }

  /** In a widened column, "0.1" may have been a float, which is another number. */
  private static Double doubleBound(Field field, String text, int outward) {
    double value = Double.parseDouble(text);
    if (!field.metadata().keys().contains("delta.typeChanges")) {
      return value;
    }
    return outward < 0
        ? Math.min(value, Float.parseFloat(text))
        : Math.max(value, Float.parseFloat(text));
  }

  /**
   * Strips the end of a shortened string: the high character that a writer added, or half a
   * character.
   */
  private static String withoutCutMark(String text) {
    int end = text.length();
    while (end > 0) {
      int last = text.codePointBefore(end);
      if (last != 0x7F
          && last != 0xFFFD
          && last != Character.MAX_CODE_POINT
          && Character.getType(last) != Character.SURROGATE) {
        break;
      }
      end -= Character.charCount(last);
    }
    return text.substring(0, end);
  }

  private static @Nullable Object timeBound(PrimitiveType type, SparkTime time, int outward) {
    if (type == PrimitiveType.TIMESTAMP && time.zone() == null) {
      return null;
    }
    LocalDateTime local = time.local();
    if (local.getYear() <= LAST_YEAR_OF_ODD_OFFSETS) {
      local = local.plusMinutes(outward);
    } else if (outward > 0) {
      local = local.plusNanos(999_000); // Maxima are cut down to the millisecond.
    }
    return new SparkTime(local, time.zone()).as(type, ZoneOffset.UTC);
  }
}
