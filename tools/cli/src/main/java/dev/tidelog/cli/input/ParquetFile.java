package dev.tidelog.cli.input;

import dev.tidelog.ParquetFiles;
import dev.tidelog.cli.input.source.InputFile;
import dev.tidelog.cli.input.source.InputFormat;
import dev.tidelog.cli.input.source.JsonNumber;
import dev.tidelog.cli.input.source.JsonValues;
import dev.tidelog.cli.output.ValueText;
import dev.tidelog.cli.spelling.FileSpelling;
import dev.tidelog.cli.text.Refusal;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file. A value whose type differs from the table's is converted as its text would be.
 */
final class ParquetFile implements SurveyedFile {
  private final InputFile file;
  private final InputOptions options;
  private final Schema found;

  ParquetFile(InputFile file, InputOptions options) {
    this.file = file;
    this.options = options;
    try (Rows rows = asInput(() -> ParquetFiles.read(file.path()))) {
      this.found = rows.schema();
    }
  }

  @Override
  public InputFile file() {
    return file;
  }

  @Override
  public Schema found() {
    return found;
  }

  @Override
  public Reading read(Schema schema, ZoneId zone) {
    Profile profile =
        new Profile(
            new Profile.Shared(new FileSpelling(options.spelling, ','), InputFormat.PARQUET),
            schema);
    Converter converter = new Converter("", Field.of("", schema), profile, zone);
    List<Optional<Converter.Member>> members =
        found.names().stream().map(converter::member).toList();
    Rows rows = asInput(() -> ParquetFiles.read(file.path()));
    Iterator<Row> rest = rows.iterator();
    return new Reading() {
      private long number;

      @Override
      public @Nullable Row next() {
        if (!asInput(rest::hasNext)) {
          return null;
        }
        number++;
        try {
          return converter.row(asInput(() -> values(rest.next(), schema, members)));
        } catch (BadField bad) {
          throw bad.atRow(file, number);
        }
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  private @Nullable Object[] values(
      Row row, Schema schema, List<Optional<Converter.Member>> members) {
    @Nullable Object[] values = new Object[schema.size()];
    for (int i = 0; i < members.size(); i++) {
      Converter.Member member = members.get(i).orElse(null);
      if (member == null) {
        continue;
      }
      DataType type = found.field(i).type();
      if (type.equals(schema.field(member.position()).type())
          && values[member.position()] == null) {
        values[member.position()] = row.get(i);
      } else {
        Converter.place(member, untyped(row.get(i), type), values);
      }
    }
    return values;
  }

  private static @Nullable Object untyped(@Nullable Object value, DataType type) {
    if (value == null || value instanceof Boolean) {
      return value;
    }
    String text = ValueText.of(value, type);
    if (Types.isNested(type) || type == PrimitiveType.VARIANT) {
      return JsonValues.parse(text);
    }
    return value instanceof Number ? new JsonNumber(text) : text;
  }

  /** A damaged input is the user's file to correct, not damage in a table. */
  private <T> T asInput(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (TidelogException e) {
      throw e.code() == ErrorCode.CORRUPT_DATA
          ? Refusal.invalid("Cannot read " + file.name() + " as Parquet. " + e.getMessage(), e)
          : e;
    }
  }
}
