package dev.tidelog.flink;

import dev.tidelog.data.Row;
import dev.tidelog.schema.Schema;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Turns Flink's values into a table's. */
final class FromFlink {
  private FromFlink() {}

  /**
   * Returns the reading of one field, which gives null for a null even where the type forbids it,
   * so that the table refuses that by name.
   */
  static Function<RowData, @Nullable Object> field(RowType row, int position) {
    RowData.FieldGetter getter =
        RowData.createFieldGetter(row.getTypeAt(position).copy(true), position);
    UnaryOperator<Object> conversion = value(row.getTypeAt(position));
    return data -> {
      Object value = getter.getFieldOrNull(data);
      return value == null ? null : conversion.apply(value);
    };
  }

  private static UnaryOperator<Object> value(LogicalType type) {
    return switch (type.getTypeRoot()) {
      case CHAR, VARCHAR -> Object::toString;
      case DATE -> value -> LocalDate.ofEpochDay((Integer) value);
      case DECIMAL -> value -> ((DecimalData) value).toBigDecimal();
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> value -> ((TimestampData) value).toInstant();
      case TIMESTAMP_WITHOUT_TIME_ZONE -> value -> ((TimestampData) value).toLocalDateTime();
      case ARRAY -> {
        Function<ArrayData, List<@Nullable Object>> elements = elements(type.getChildren().get(0));
        yield value -> elements.apply((ArrayData) value);
      }
      case MAP -> map(elements(type.getChildren().get(0)), elements(type.getChildren().get(1)));
      case ROW -> struct((RowType) type);
      default -> value -> value;
    };
  }

  private static UnaryOperator<Object> struct(RowType type) {
    Schema schema = FlinkTypes.toDelta(type);
    List<Function<RowData, @Nullable Object>> members =
        IntStream.range(0, schema.size()).mapToObj(i -> field(type, i)).toList();
    return value ->
        Row.of(schema, members.stream().map(member -> member.apply((RowData) value)).toArray());
  }

  private static UnaryOperator<Object> map(
      Function<ArrayData, List<@Nullable Object>> keys,
      Function<ArrayData, List<@Nullable Object>> values) {
    return value -> {
      Iterator<@Nullable Object> entries = values.apply(((MapData) value).valueArray()).iterator();
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      keys.apply(((MapData) value).keyArray()).forEach(key -> map.put(key, entries.next()));
      return map;
    };
  }

  private static Function<ArrayData, List<@Nullable Object>> elements(LogicalType type) {
    ArrayData.ElementGetter getter = ArrayData.createElementGetter(type.copy(true));
    UnaryOperator<Object> conversion = value(type);
    return array -> {
      List<@Nullable Object> elements = new ArrayList<>(array.size());
      for (int i = 0; i < array.size(); i++) {
        Object element = getter.getElementOrNull(array, i);
        elements.add(element == null ? null : conversion.apply(element));
      }
      return elements;
    };
  }
}
