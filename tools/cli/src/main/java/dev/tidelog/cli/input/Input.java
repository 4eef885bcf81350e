package dev.tidelog.cli.input;

import dev.tidelog.cli.frame.Progress;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.input.source.ColumnNames;
import dev.tidelog.cli.input.source.InputFile;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of the files that a command was given, in bounded memory however large they are. */
public final class Input implements Rows {
  private final List<InputFile> files = new ArrayList<>();
  private final List<SurveyedFile> surveyed = new ArrayList<>();
  private final Session session;
  private Schema schema = Schema.of();
  private SurveyedFile.@Nullable Reading reading;
  private @Nullable Progress progress;

  private Input(Session session) {
    this.session = session;
  }

  /** Surveys the files for a new table, whose schema is inferred from all of their values. */
  public static Input infer(List<String> arguments, InputOptions options, Session session) {
    return open(arguments, options, Schema.of(), ExtraColumns.ADD, session);
  }

  /** Surveys the files for a table with this schema. The rows have the columns that were found. */
  public static Input into(
      Schema table, List<String> arguments, InputOptions options, Session session) {
    return open(arguments, options, table, options.extraColumns(), session);
  }

  private static Input open(
      List<String> arguments,
      InputOptions options,
      Schema table,
      ExtraColumns policy,
      Session session) {
    if (Collections.frequency(arguments, "-") > 1) {
      throw new UsageException("Standard input can be read only once. Pass - a single time.");
    }
    Input input = new Input(session);
    try {
      arguments.forEach(
          argument -> input.files.add(InputFile.of(argument, session.terminal().in())));
      input.survey(options, table);
      input.fit(table, policy);
      return input;
    } catch (RuntimeException e) {
      input.close();
      throw e;
    }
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

  private void fit(Schema table, ExtraColumns policy) {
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
      warnOfClashes(found, file, table);
      found = Types.unionOfColumns(found, file.found());
    }
    schema = new SchemaFit(policy).columns(table, found);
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
    files.forEach(InputFile::close);
  }
}
