package dev.tidelog.conformance;

import static java.time.temporal.ChronoField.MICRO_OF_SECOND;

import dev.tidelog.data.Row;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.defaults.internal.data.vector.DefaultGenericVector;
import io.delta.kernel.internal.data.GenericRow;
import io.delta.kernel.types.StructType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns Delta Kernel's column vectors into Tidelog's rows, and back. */
final class KernelValues {
  private KernelValues() {}

  static List<Row> rows(Schema schema, FilteredColumnarBatch batch) {
    return IntStream.range(0, batch.getData().getSize())
        .filter(at -> batch.getSelectionVector().map(kept -> kept.getBoolean(at)).orElse(true))
        .mapToObj(at -> row(schema, batch.getData()::getColumnVector, at))
        .toList();
  }

  static FilteredColumnarBatch batch(StructType schema, List<Row> rows) {
    ColumnVector[] columns = new ColumnVector[schema.length()];
    Arrays.setAll(
        columns,
        column ->
            vector(schema.at(column).getDataType(), rows.stream().map(row -> row.get(column))));
    return new FilteredColumnarBatch(
        new DefaultColumnarBatch(rows.size(), schema, columns), Optional.empty());
  }

  private static Row row(Schema schema, IntFunction<ColumnVector> columns, int at) {
    Object[] values = new Object[schema.size()];
    Arrays.setAll(values, column -> value(schema.field(column).type(), columns.apply(column), at));
    return Row.of(schema, values);
  }

  private static Object value(DataType type, ColumnVector column, int at) {
    if (column.isNullAt(at)) {
      return null;
    } else if (type instanceof Schema struct) {
      return row(struct, column::getChild, at);
    } else if (type instanceof ArrayType array) {
      ArrayValue items = column.getArray(at);
      return IntStream.range(0, items.getSize())
          .mapToObj(item -> value(array.element(), items.getElements(), item))
          .toList();
    } else if (type instanceof MapType map) {
      MapValue entries = column.getMap(at);
      Map<Object, Object> values = new LinkedHashMap<>();
      for (int entry = 0; entry < entries.getSize(); entry++) {
        values.put(
            value(map.key(), entries.getKeys(), entry),
            value(map.value(), entries.getValues(), entry));
      }
      return values;
    }
    return type instanceof PrimitiveType primitive
        ? primitive(primitive, column, at)
        : column.getDecimal(at);
  }

  private static Object primitive(PrimitiveType type, ColumnVector column, int at) {
    return switch (type) {
      case BOOLEAN -> column.getBoolean(at);
      case BYTE -> column.getByte(at);
      case SHORT -> column.getShort(at);
      case INTEGER -> column.getInt(at);
      case LONG -> column.getLong(at);
      case FLOAT -> column.getFloat(at);
      case DOUBLE -> column.getDouble(at);
      case STRING -> column.getString(at);
      case BINARY -> column.getBinary(at);
      case DATE -> LocalDate.ofEpochDay(column.getInt(at));
      case TIMESTAMP -> instant(column.getLong(at));
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(column.getLong(at)), ZoneOffset.UTC);
      case VARIANT, VOID ->
          throw new IllegalArgumentException("Delta Kernel has no " + type + " values");
    };
  }

  private static Instant instant(long micros) {
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  static long micros(Instant time) {
    return time.getEpochSecond() * 1_000_000 + time.get(MICRO_OF_SECOND);
  }

  private static ColumnVector vector(io.delta.kernel.types.DataType type, Stream<?> values) {
    return DefaultGenericVector.fromArray(type, values.map(value -> stored(type, value)).toArray());
  }

  private static Object stored(io.delta.kernel.types.DataType type, Object value) {
    if (value instanceof Row row && type instanceof StructType struct) {
      Map<Integer, Object> fields = new HashMap<>();
      for (int field = 0; field < struct.length(); field++) {
        fields.put(field, stored(struct.at(field).getDataType(), row.get(field)));
      }
      return new GenericRow(struct, fields);
    } else if (value instanceof List<?> list
        && type instanceof io.delta.kernel.types.ArrayType array) {
      return new Items(list.size(), vector(array.getElementType(), list.stream()));
    } else if (value instanceof Map<?, ?> entries
        && type instanceof io.delta.kernel.types.MapType map) {
      return new Entries(
          entries.size(),
          vector(map.getKeyType(), entries.keySet().stream()),
          vector(map.getValueType(), entries.values().stream()));
    } else if (value instanceof LocalDate date) {
      return Math.toIntExact(date.toEpochDay());
    } else if (value instanceof LocalDateTime time) {
      return micros(time.toInstant(ZoneOffset.UTC));
    }
    return value instanceof Instant time ? (Object) micros(time) : value;
  }

  private record Items(int getSize, ColumnVector getElements) implements ArrayValue {}

  private record Entries(int getSize, ColumnVector getKeys, ColumnVector getValues)
      implements MapValue {}
}
