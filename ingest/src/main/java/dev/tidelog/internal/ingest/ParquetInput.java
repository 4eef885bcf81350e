package dev.tidelog.internal.ingest;

import dev.tidelog.ParquetFiles;
import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.ColumnVector;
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
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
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
    Iterator<ColumnBatch> rest = ColumnBatches.behind(rows).orElseThrow().iterator();
    return new Reading(
        () ->
            asInput(rest::hasNext)
                ? asInput(() -> convert(rest.next(), schema, members, constants))
                : null,
        rows::close);
  }

  /**
   * A column that has its type already is passed on as it is. Only the others go value by value.
   */
  private ColumnBatch convert(
      ColumnBatch batch,
      Schema schema,
      List<Optional<ColumnConverter.Member>> members,
      @Nullable Object[] constants) {
    int[] sources = new int[schema.size()];
    members.forEach(member -> member.ifPresent(present -> sources[present.position()]++));
    @Nullable ColumnVector[] ready = new ColumnVector[schema.size()];
    List<Integer> others = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      int at = members.get(i).map(ColumnConverter.Member::position).orElse(-1);
      if (at >= 0
          && sources[at] == 1
          && constants[at] == null
          && fits(batch.column(i), schema.field(at))) {
        ready[at] = batch.column(i);
      } else if (at >= 0) {
        others.add(i);
      }
    }
    if (others.isEmpty() && !Arrays.asList(ready).contains(null)) {
      rowNumber += batch.size();
      return ColumnBatch.of(
          schema,
          batch.size(),
          Arrays.stream(ready).map(Objects::requireNonNull).toArray(ColumnVector[]::new));
    }
    RowBuffer rows = new RowBuffer(schema, ready, batch.size());
    @Nullable Object[] values = new Object[constants.length];
    for (int row = 0; row < batch.size(); row++) {
      rowNumber++;
      try {
        if (!others.isEmpty()) {
          System.arraycopy(constants, 0, values, 0, values.length);
          for (int i : others) {
            ColumnConverter.place(
                members.get(i).orElseThrow(),
                TypedValue.of(batch.column(i).get(row), stored.field(i)),
                values);
          }
        }
        rows.add(others.isEmpty() ? constants : values);
      } catch (BadField bad) {
        throw bad.at(file, "row " + rowNumber);
      }
    }
    return rows.build();
  }

  private static boolean fits(ColumnVector column, Field field) {
    return column.type().equals(field.type())
        && (field.nullable() || IntStream.range(0, column.size()).noneMatch(column::isNull));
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
