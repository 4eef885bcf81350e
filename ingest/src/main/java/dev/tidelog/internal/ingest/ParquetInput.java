package dev.tidelog.internal.ingest;

import dev.tidelog.ParquetFiles;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.ingest.InputException;
import dev.tidelog.ingest.InputFormat;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.spelling.FileSpelling;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Parquet file, with the values of its partition folders. Its values convert by their types. */
final class ParquetInput implements SurveyedFile {
  private final InputFile file;
  private final Schema stored;
  private final FolderValues folders;
  private long rowNumber;

  ParquetInput(InputFile file, FolderValues folders) {
    this.file = file;
    this.folders = folders;
    try (Rows rows = asInput(() -> ParquetFiles.read(file.path()))) {
      this.stored = rows.schema();
    }
  }

  @Override
  public Schema found() {
    List<Field> fields = new ArrayList<>(Durations.asIntervals(stored).fields());
    fromFolders().keySet().forEach(name -> fields.add(Field.of(name, folders.typeOf(name))));
    return new Schema(fields);
  }

  /** Some writers repeat a partition column in the file, which then gives its type and value. */
  private Map<String, @Nullable String> fromFolders() {
    Map<String, @Nullable String> values = new LinkedHashMap<>(file.partition());
    values.keySet().removeIf(name -> stored.indexOf(name) >= 0);
    return values;
  }

  @Override
  public Reading read(Schema schema) {
    ColumnProfile profile =
        new ColumnProfile(
            new ColumnProfile.Shared(new FileSpelling(file.options, ','), InputFormat.PARQUET),
            schema);
    List<String> names = found().names();
    names.forEach(profile::member);
    ColumnConverter converter = new ColumnConverter("", Field.of("", schema), profile);
    List<Optional<ColumnConverter.Member>> members =
        stored.names().stream().map(converter::member).toList();
    @Nullable Object[] constants = folders.place(file, fromFolders(), schema, names);
    Rows rows = asInput(() -> ParquetFiles.read(file.path()));
    Iterator<Row> rest = rows.iterator();
    return new Reading(
        () -> {
          if (!asInput(rest::hasNext)) {
            return null;
          }
          rowNumber++;
          try {
            return converter.row(asInput(() -> values(rest.next(), members, constants.clone())));
          } catch (BadField bad) {
            throw bad.at(file, "row " + rowNumber);
          }
        },
        rows::close);
  }

  private @Nullable Object[] values(
      Row row, List<Optional<ColumnConverter.Member>> members, @Nullable Object[] values) {
    for (int i = 0; i < members.size(); i++) {
      ColumnConverter.Member member = members.get(i).orElse(null);
      if (member != null) {
        ColumnConverter.place(member, TypedValue.of(row.get(i), stored.field(i)), values);
      }
    }
    return values;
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
