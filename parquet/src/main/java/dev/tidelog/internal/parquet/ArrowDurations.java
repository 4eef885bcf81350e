package dev.tidelog.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Parquet has no durations. Arrow stores them as plain integers, and their unit in its own schema,
 * a FlatBuffers message in the footer. This reads just enough of that message to find the units.
 */
public final class ArrowDurations {
  /**
   * The metadata of a field whose longs, also those in its arrays and map values, are durations.
   */
  public static final String UNIT = "tidelog.durationUnit";

  private static final String FOOTER_KEY = "ARROW:schema";
  private static final List<ChronoUnit> UNITS =
      List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS, ChronoUnit.MICROS, ChronoUnit.NANOS);

  // The numbers of members and types in Arrow's Message.fbs and Schema.fbs.
  private static final int MESSAGE_HEADER = 2;
  private static final int SCHEMA_FIELDS = 1;
  private static final int FIELD_NAME = 0;
  private static final int FIELD_KIND = 2;
  private static final int FIELD_TYPE = 3;
  private static final int FIELD_CHILDREN = 5;
  private static final int KIND_DURATION = 18;
  private static final int DEFAULT_UNIT = 1;

  private final ByteBuffer bytes;

  private ArrowDurations(byte[] message) {
    this.bytes = ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns the schema with the units marked. A note that cannot be read says nothing. */
  static Schema mark(Schema schema, Map<String, String> footer) {
    String note = footer.get(FOOTER_KEY);
    try {
      return note == null
          ? schema
          : new ArrowDurations(Base64.getDecoder().decode(note)).root(schema);
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      return schema;
    }
  }

  private Schema root(Schema schema) {
    // The message follows its length, which since Arrow 0.15 follows a marker.
    int message = follow(bytes.getInt(0) == -1 ? 8 : 4);
    return struct(schema, tables(follow(member(message, MESSAGE_HEADER)), SCHEMA_FIELDS));
  }

  private Schema struct(Schema struct, List<Integer> arrowFields) {
    Map<String, Integer> byName = new HashMap<>();
    arrowFields.forEach(field -> byName.put(name(field), field));
    List<Field> fields = new ArrayList<>();
    for (Field field : struct.fields()) {
      Integer arrow = byName.get(field.name());
      List<ChronoUnit> units = new ArrayList<>();
      Field marked = arrow == null ? field : field.withType(type(field.type(), arrow, units));
      fields.add(
          units.isEmpty()
              ? marked
              : marked.withMetadata(marked.metadata().with(UNIT, units.get(0).name())));
    }
    return new Schema(fields);
  }

  private DataType type(DataType type, int field, List<ChronoUnit> units) {
    List<Integer> children = tables(field, FIELD_CHILDREN);
    if (type instanceof Schema struct) {
      return struct(struct, children);
    } else if (type instanceof ArrayType array && children.size() == 1) {
      return ArrayType.of(type(array.element(), children.get(0), units));
    } else if (type instanceof MapType map && children.size() == 1) {
      List<Integer> pair = tables(children.get(0), FIELD_CHILDREN);
      return pair.size() == 2 ? MapType.of(map.key(), type(map.value(), pair.get(1), units)) : map;
    }
    int kind = member(field, FIELD_KIND);
    if (type == PrimitiveType.LONG && kind >= 0 && bytes.get(kind) == KIND_DURATION) {
      int unit = member(follow(member(field, FIELD_TYPE)), 0);
      units.add(UNITS.get(unit < 0 ? DEFAULT_UNIT : bytes.getShort(unit)));
    }
    return type;
  }

  private String name(int field) {
    int name = member(field, FIELD_NAME);
    return name < 0
        ? ""
        : new String(
            bytes.array(), follow(name) + Integer.BYTES, bytes.getInt(follow(name)), UTF_8);
  }

  /** Returns where the tables of a member that is a vector start. */
  private List<Integer> tables(int table, int index) {
    int member = member(table, index);
    List<Integer> tables = new ArrayList<>();
    for (int i = 1; member >= 0 && i <= bytes.getInt(follow(member)); i++) {
      tables.add(follow(follow(member) + i * Integer.BYTES));
    }
    return tables;
  }

  /** Returns where a table's member is, or -1 if it has its default. */
  private int member(int table, int index) {
    int offsets = table - bytes.getInt(table);
    int entry = (2 + index) * Short.BYTES;
    int offset = entry < bytes.getChar(offsets) ? bytes.getChar(offsets + entry) : 0;
    return offset == 0 ? -1 : table + offset;
  }

  private int follow(int reference) {
    return reference + bytes.getInt(reference);
  }
}
