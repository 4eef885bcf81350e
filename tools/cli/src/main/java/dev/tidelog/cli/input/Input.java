package dev.tidelog.cli.input;

import dev.tidelog.cli.frame.Progress;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.input.source.ColumnNames;
import dev.tidelog.cli.input.source.InputFile;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of the files that a command was given, in bounded memory however large they are. */
final class Input implements Rows {
  /** The column metadata by which the table fills in a missing column itself. */
  private static final List<String> FILLED_BY =
      List.of("delta.generationExpression", "CURRENT_DEFAULT");

  private final List<InputFile> files;
  private final List<SurveyedFile> surveyed = new ArrayList<>();
  private final Session session;
  private final Schema schema;
  private SurveyedFile.@Nullable Reading reading;
  private @Nullable Progress progress;

  /** Surveys the files, and fits their columns to the table's. */
  Input(
      List<InputFile> files,
      InputOptions options,
      Schema table,
      ExtraColumns policy,
      Session session) {
    this.files = files;
    this.session = session;
    survey(options, table);
    this.schema = fit(table, policy);
  }

  private void survey(InputOptions options, Schema table) {
    Progress bar = startProgress("Examining");
    try (bar) {
      for (InputFile file : files) {
        surveyed.add(
            file.isParquet(options.source)
                ? new ParquetFile(file, options)
                : new TextFile(file, options, table, session::warn));
      }
    }
  }

  private Progress startProgress(String task) {
    Progress bar =
        session.progress(
            task, Progress.Unit.BYTES, files.stream().mapToLong(InputFile::size).sum());
    long before = 0;
    for (InputFile file : files) {
      long offset = before;
      file.reportPositionTo(position -> bar.advanceTo(offset + position));
      before += file.size();
    }
    return bar;
  }

  private Schema fit(Schema table, ExtraColumns policy) {
    Schema found = Schema.of();
    for (SurveyedFile file : surveyed) {
      SchemaFit fit = new SchemaFit(policy);
      Schema columns = fit.columns(table, file.found());
      if (policy == ExtraColumns.REFUSE && !fit.extras().isEmpty()) {
        throw file.file()
            .refusal(
                ("the table has no column %s. Add it with --merge-schema, leave it out with --ignore-extra-columns,"
                        + " or rename it to one of %s.")
                    .formatted(listed(fit.extras()), listed(table.names())));
      }
      if (columns.size() == 0) {
        throw file.file()
            .refusal("there is no column to load. Check the file, and its header or keys.");
      }
      warnOfGaps(file, columns, table);
      warnOfPartitionFolders(file);
      warnOfClashes(found, file, table);
      found = Types.unionOfColumns(found, file.found());
    }
    return new SchemaFit(policy).columns(table, found);
  }

  private void warnOfGaps(SurveyedFile file, Schema columns, Schema table) {
    List<String> lacking =
        table.fields().stream()
            .filter(
                field ->
                    field.nullable()
                        && columns.indexOf(field.name()) < 0
                        && FILLED_BY.stream().noneMatch(field.metadata().keys()::contains))
            .map(Field::name)
            .toList();
    if (!lacking.isEmpty()) {
      session.warn(
          "%s has no column %s, which is left null."
              .formatted(file.file().name(), listed(lacking)));
    }
  }

  /** A file taken from a partitioned table lacks the columns that its folders stand for. */
  private void warnOfPartitionFolders(SurveyedFile file) {
    for (Path folder : file.file().path()) {
      String name = folder.toString();
      int equals = name.indexOf('=');
      if (equals > 0
          && !folder.equals(file.file().path().getFileName())
          && ColumnNames.find(name.substring(0, equals), file.found().names()) < 0) {
        session.warn(
            "%s: the value in the folder name %s is not loaded. For a table's rows, use 'tidelog read --output'."
                .formatted(file.file().name(), Printable.quoted(name)));
      }
    }
  }

  private void warnOfClashes(Schema earlier, SurveyedFile file, Schema table) {
    for (Field field : file.found().fields()) {
      int at = ColumnNames.find(field.name(), earlier.names());
      DataType before = at < 0 ? PrimitiveType.VOID : earlier.field(at).type();
      boolean differs =
          !before.equals(field.type())
              && before != PrimitiveType.VOID
              && field.type() != PrimitiveType.VOID;
      if (differs
          && ColumnNames.find(field.name(), table.names()) < 0
          && Types.union(before, field.type()) == PrimitiveType.STRING) {
        session.warn(
            "%s: column %s is %s here but %s in an earlier file, so it is loaded as text; --schema sets the types."
                .formatted(
                    file.file().name(), Printable.quoted(field.name()), field.type(), before));
      }
    }
  }

  private static String listed(List<String> names) {
    int shown = 20;
    return names.stream()
        .limit(shown)
        .map(Printable::quoted)
        .collect(Collectors.joining(", ", "", names.size() > shown ? ", …" : ""));
  }

  @Override
  public Schema schema() {
    return schema;
  }

  @Override
  public Iterator<Row> iterator() {
    progress = startProgress("Loading");
    Iterator<SurveyedFile> rest = surveyed.iterator();
    return new Iterator<>() {
      private @Nullable Row ahead;

      @Override
      public boolean hasNext() {
        ahead = ahead != null ? ahead : readOn(rest);
        return ahead != null;
      }

      @Override
      public Row next() {
        Row row = hasNext() ? ahead : null;
        if (row == null) {
          throw new NoSuchElementException();
        }
        ahead = null;
        return row;
      }
    };
  }

  private @Nullable Row readOn(Iterator<SurveyedFile> rest) {
    Row row = reading == null ? null : reading.next();
    while (row == null && rest.hasNext()) {
      closeReading();
      SurveyedFile.Reading next = rest.next().read(schema, session.zone());
      reading = next;
      row = next.next();
    }
    if (row == null) {
      close();
    }
    return row;
  }

  private void closeReading() {
    if (reading != null) {
      reading.close();
      reading = null;
    }
  }

  @Override
  public void close() {
    if (progress != null) {
      progress.close();
      progress = null;
    }
    closeReading();
  }
}
