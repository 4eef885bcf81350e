package dev.tidelog.internal.ingest;

import static dev.tidelog.ingest.Suggestion.Setting.ADD_EXTRA_COLUMNS;
import static dev.tidelog.ingest.Suggestion.Setting.IGNORE_EXTRA_COLUMNS;
import static dev.tidelog.ingest.Suggestion.Setting.SCHEMA;
import static dev.tidelog.internal.ingest.spelling.BadValue.quoted;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.ingest.ExtraColumns;
import dev.tidelog.ingest.InputListener;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.NameMatch;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Surveys files, fits their columns to a table's, and then gives their rows file by file. */
public final class InputSurvey {
  /** The column metadata by which the table fills in a missing column itself. */
  private static final List<String> FILLED_BY =
      List.of("delta.generationExpression", "CURRENT_DEFAULT");

  private InputSurvey() {}

  public static Rows rows(
      List<InputFile> files, InputSettings options, Schema table, ExtraColumns policy) {
    List<SurveyedFile> surveyed = new ArrayList<>();
    Schema found = Schema.of();
    startPass(InputListener.Pass.SURVEY, files, options.listener);
    try {
      FolderValues folders = new FolderValues(files, options, table);
      files.forEach(
          file ->
              surveyed.add(
                  file.isParquet()
                      ? new ParquetInput(file, folders)
                      : TextInput.survey(file, table)));
    } finally {
      options.listener.passEnded();
    }
    for (int i = 0; i < files.size(); i++) {
      Schema own = surveyed.get(i).found();
      requireFit(files.get(i), own, table, policy);
      warnOfPartitionFolders(files.get(i), own);
      warnOfClashes(files.get(i), own, found, table);
      found = TypeUnion.unionOfColumns(found, own);
    }
    Schema schema = new SchemaFit(policy).columns(table, found);
    Set<String> said = new HashSet<>();
    for (int i = 0; i < files.size(); i++) {
      List<String> surprises = new ArrayList<>();
      SchemaFit.describe(surveyed.get(i).found(), schema, "", "", surprises::add);
      surprises.stream().filter(said::add).forEach(files.get(i)::warn);
    }
    startPass(InputListener.Pass.LOAD, files, options.listener);
    Load load = new Load(surveyed.iterator(), schema, options.listener);
    return ColumnBatches.of(schema, load, load::close).rows();
  }

  private static void startPass(
      InputListener.Pass pass, List<InputFile> files, InputListener listener) {
    long total = files.stream().mapToLong(InputFile::size).sum();
    long before = 0;
    for (InputFile file : files) {
      long offset = before;
      file.reportPositionTo(position -> listener.progress(pass, offset + position, total));
      before += file.size();
    }
  }

  private static void requireFit(InputFile file, Schema found, Schema table, ExtraColumns policy) {
    SchemaFit fit = new SchemaFit(policy);
    Schema columns = fit.columns(table, found);
    if (policy == ExtraColumns.REFUSE && !fit.extras().isEmpty()) {
      throw file.refusal(
          "the table has no column %s. Add it, leave it out, or rename it to one of %s."
              .formatted(listed(fit.extras()), listed(table.names())),
          ADD_EXTRA_COLUMNS.suggest(),
          IGNORE_EXTRA_COLUMNS.suggest());
    }
    if (columns.size() == 0) {
      throw file.refusal("there is no column to load. Check the file, and its header or keys.");
    }
    List<String> lacking =
        table.fields().stream()
            .filter(field -> field.nullable() && columns.indexOf(field.name()) < 0)
            .filter(field -> FILLED_BY.stream().noneMatch(field.metadata().keys()::contains))
            .map(Field::name)
            .toList();
    if (!lacking.isEmpty()) {
      file.warn("the file has no column " + listed(lacking) + ", which is left null.");
    }
  }

  /** A file taken from a partitioned table lacks the columns that its folders stand for. */
  private static void warnOfPartitionFolders(InputFile file, Schema found) {
    for (Path folder : file.path()) {
      String name = folder.toString();
      int equals = name.indexOf('=');
      if (equals > 0
          && !folder.equals(file.path().getFileName())
          && NameMatch.find(name.substring(0, equals), found.names()) < 0) {
        file.warn(
            "the value in the folder name "
                + quoted(name)
                + " is not loaded. Name the folder above it to load the value, or if the file belongs to a table, read that table's rows instead.");
      }
    }
  }

  private static void warnOfClashes(InputFile file, Schema found, Schema earlier, Schema table) {
    for (Field field : found.fields()) {
      int at = NameMatch.find(field.name(), earlier.names());
      DataType before = at < 0 ? PrimitiveType.VOID : earlier.field(at).type();
      boolean differs =
          !before.equals(field.type())
              && before != PrimitiveType.VOID
              && field.type() != PrimitiveType.VOID;
      if (differs
          && NameMatch.find(field.name(), table.names()) < 0
          && TypeUnion.union(before, field.type()) == PrimitiveType.STRING) {
        file.warn(
            "column %s is %s here but %s in an earlier file, so it is loaded as text."
                .formatted(quoted(field.name()), field.type(), before),
            SCHEMA.suggest());
      }
    }
  }

  private static String listed(List<String> names) {
    int shown = 20;
    return names.stream()
        .limit(shown)
        .map(BadValue::quoted)
        .collect(Collectors.joining(", ", "", names.size() > shown ? ", …" : ""));
  }

  /** The rows of all the files, of which one is open at a time. */
  private static final class Load implements Iterator<ColumnBatch> {
    private static final SurveyedFile.Reading NONE = new SurveyedFile.Reading(() -> null, () -> {});

    private final Iterator<SurveyedFile> rest;
    private final Schema schema;
    private final InputListener listener;
    private SurveyedFile.Reading reading = NONE;
    private @Nullable ColumnBatch ahead;
    private boolean closed;

    Load(Iterator<SurveyedFile> rest, Schema schema, InputListener listener) {
      this.rest = rest;
      this.schema = schema;
      this.listener = listener;
    }

    @Override
    public boolean hasNext() {
      while (ahead == null && !closed) {
        ahead = reading.next().get();
        if (ahead == null && rest.hasNext()) {
          reading.close().run();
          reading = rest.next().read(schema);
        } else if (ahead == null) {
          close();
        }
      }
      return ahead != null;
    }

    @Override
    public ColumnBatch next() {
      ColumnBatch batch = hasNext() ? ahead : null;
      if (batch == null) {
        throw new NoSuchElementException();
      }
      ahead = null;
      return batch;
    }

    void close() {
      if (!closed) {
        closed = true;
        listener.passEnded();
        reading.close().run();
      }
    }
  }
}
