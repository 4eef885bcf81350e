package dev.tidelog.internal.ingest;

import dev.tidelog.ParquetFiles;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.data.Variant;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.ingest.InputException;
import dev.tidelog.ingest.InputFormat;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.JsonNumber;
import dev.tidelog.internal.ingest.source.JsonValues;
import dev.tidelog.internal.ingest.spelling.FileSpelling;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file. A value whose type differs from the table's is converted as its text would be.
 */
final class ParquetInput implements SurveyedFile {
  private static final DateTimeFormatter MICROS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS", Locale.ROOT);

  private final InputFile file;
  private long rowNumber;
  private final Schema found;

  ParquetInput(InputFile file) {
    this.file = file;

    try (Rows rows = asInput(() -> ParquetFiles.read(file.path()))) {
      this.found = rows.schema();
    }
  }

  @Override
  public Schema found() {
    return found;
  }

  @Override
  public Reading read(Schema schema) {
    ColumnProfile profile =
        new ColumnProfile(
            new ColumnProfile.Shared(new FileSpelling(file.options, ','), InputFormat.PARQUET),
            schema);
    ColumnConverter converter = new ColumnConverter("", Field.of("", schema), profile);
    List<Optional<ColumnConverter.Member>> members =
        found.names().stream().map(converter::member).toList();
    Rows rows = asInput(() -> ParquetFiles.read(file.path()));
    Iterator<Row> rest = rows.iterator();
    return new Reading(
        () -> {
          if (!asInput(rest::hasNext)) {
            return null;
          }
          rowNumber++;
          try {
            return converter.row(asInput(() -> values(rest.next(), schema, members)));
          } catch (BadField bad) {
            throw bad.at(file, "row " + rowNumber);
          }
        },
        rows::close);
  }

  private @Nullable Object[] values(
      Row row, Schema schema, List<Optional<ColumnConverter.Member>> members) {
    @Nullable Object[] values = new Object[schema.size()];
    for (int i = 0; i < members.size(); i++) {
      ColumnConverter.Member member = members.get(i).orElse(null);
      if (member == null) {
        continue;
      }
      DataType type = found.field(i).type();
      if (type.equals(schema.field(member.position()).type())
          && values[member.position()] == null) {
        values[member.position()] = row.get(i);
      } else {
        ColumnConverter.place(member, untyped(row.get(i), type), values);
      }
    }
    return values;
  }

  /** A column's value. A number has its plain digits, in case it becomes text. */
  private static @Nullable Object untyped(@Nullable Object value, DataType type) {
    if (value instanceof BigDecimal number) {
      return new JsonNumber(number.toPlainString());
    }
    if (!(value instanceof Number)) {
      return asJson(value, type);
    }
    String text = value.toString();
    int mark = text.indexOf('E');
    if (mark < 0 || Math.abs(Integer.parseInt(text.substring(mark + 1))) > 15) {
      return new JsonNumber(text);
    }
    BigDecimal plain = new BigDecimal(text).stripTrailingZeros();
    return new JsonNumber(plain.setScale(Math.max(1, plain.scale())).toPlainString());
  }

  /** The value as a JSON Lines export would hold it. */
  private static @Nullable Object asJson(@Nullable Object value, DataType type) {
    if (value == null || value instanceof Boolean) {
      return value;
    } else if (value instanceof Row row) {
      Map<String, @Nullable Object> object = new LinkedHashMap<>();
      for (Field field : ((Schema) type).fields()) {
        object.put(field.name(), asJson(row.get(object.size()), field.type()));
      }
      return object;
    } else if (type instanceof ArrayType array) {
      return ((List<?>) value).stream().map(item -> asJson(item, array.element())).toList();
    } else if (type instanceof MapType map) {
      Map<@Nullable Object, @Nullable Object> object = new LinkedHashMap<>();
      ((Map<?, ?>) value)
          .forEach((key, item) -> object.put(asJson(key, map.key()), asJson(item, map.value())));
      return map.key() == PrimitiveType.STRING
          ? object
          : object.entrySet().stream()
              .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
              .toList();
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new JsonNumber(number.toString());
    } else if (value instanceof Variant variant) {
      return JsonValues.parse(variant.toJson());
    } else if (value instanceof Instant time) {
      return MICROS.format(time.atOffset(ZoneOffset.UTC)) + "Z";
    } else if (value instanceof LocalDateTime time) {
      return MICROS.format(time);
    }
    return value instanceof byte[] bytes
        ? Base64.getEncoder().encodeToString(bytes)
        : value.toString();
  }

  /** A damaged input is the user's file to correct, not damage in a table. */
  private <T> T asInput(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (TidelogException e) {
      throw e.code() == ErrorCode.CORRUPT_DATA
          ? new InputException(
              "Cannot read " + file.name() + " as Parquet. " + e.getMessage(), List.of(), e)
          : e;
    }
  }
}
