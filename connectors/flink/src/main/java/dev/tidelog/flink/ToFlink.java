package dev.tidelog.flink;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.jspecify.annotations.Nullable;

/**
 * Turns a table's values into Flink's. Columns and struct members are matched by name, and the
 * match is checked before any row is read.
 */
final class ToFlink {
  private ToFlink() {}

  /** Returns the conversion of rows, which leaves room for so many more fields at the end. */
  static Function<Row, GenericRowData> rows(Schema stored, RowType declared, int spare) {
    int[] positions = declared.getFieldNames().stream().mapToInt(stored::position).toArray();
    List<UnaryOperator<@Nullable Object>> fields =
        IntStream.range(0, positions.length)
            .mapToObj(
                i ->
                    nullable(
                        stored.field(positions[i]).name(),
                        stored.field(positions[i]).type(),
                        declared.getTypeAt(i)))
            .toList();
    return row -> {
      GenericRowData data = new GenericRowData(positions.length + spare);
      for (int i = 0; i < positions.length; i++) {
        data.setField(i, fields.get(i).apply(row.get(positions[i])));
      }
      return data;
    };
  }

  private static UnaryOperator<@Nullable Object> nullable(
      String name, DataType stored, LogicalType declared) {
    UnaryOperator<Object> present = present(name, stored, declared);
    return value -> {
      if (value == null && !declared.isNullable()) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "The column %s holds a null, and the job declares it as %s. Declare it as nullable."
                .formatted(name, declared));
      }
      return value == null ? null : present.apply(value);
    };
  }

  private static UnaryOperator<Object> present(String name, DataType stored, LogicalType declared) {
    List<LogicalType> beneath = declared.getChildren();
    if (stored instanceof Schema struct && declared instanceof RowType type) {
      Function<Row, GenericRowData> members = rows(struct, type, 0);
      return value -> members.apply((Row) value);
    } else if (stored instanceof ArrayType array && declared.is(LogicalTypeRoot.ARRAY)) {
      UnaryOperator<@Nullable Object> element = nullable(name, array.element(), beneath.get(0));
      return value -> new GenericArrayData(((List<?>) value).stream().map(element).toArray());
    } else if (stored instanceof MapType map && declared.is(LogicalTypeRoot.MAP)) {
      UnaryOperator<@Nullable Object> keys = nullable(name, map.key(), beneath.get(0));
      UnaryOperator<@Nullable Object> values = nullable(name, map.value(), beneath.get(1));
      return value -> {
        Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach((key, entry) -> entries.put(keys.apply(key), values.apply(entry)));
        return new GenericMapData(entries);
      };
    } else if (stored != PrimitiveType.VOID && !stored.equals(FlinkTypes.toDelta(name, declared))) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The column %s is a %s, and the job declares it as %s. Declare the table's type, and cast it afterwards."
              .formatted(name, stored, declared));
    }
    return switch (declared.getTypeRoot()) {
      case CHAR, VARCHAR -> value -> StringData.fromString((String) value);
      case DATE -> value -> (int) ((LocalDate) value).toEpochDay();
      case DECIMAL ->
          value ->
              DecimalData.fromBigDecimal(
                  (BigDecimal) value,
                  LogicalTypeChecks.getPrecision(declared),
                  LogicalTypeChecks.getScale(declared));
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          value -> cut(TimestampData.fromInstant((Instant) value), declared);
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          value -> cut(TimestampData.fromLocalDateTime((LocalDateTime) value), declared);
      default -> value -> value;
    };
  }

  /** Flink keeps a time of up to three digits as milliseconds, and asserts that it has no more. */
  private static TimestampData cut(TimestampData time, LogicalType declared) {
    return TimestampData.isCompact(LogicalTypeChecks.getPrecision(declared))
        ? TimestampData.fromEpochMillis(time.getMillisecond())
        : time;
  }
}
