package dev.tidelog.cli.writing;

import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.Write;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.WriteResult;
import dev.tidelog.ingest.InputFiles;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Stores;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What append and overwrite share: the files, and creating the table if there is none. */
abstract class LoadCommand extends TableCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "CSV, JSON Lines, Parquet or a folder of Parquet; text may be gzipped. - is standard input.")
  private List<String> arguments = new ArrayList<>();

  @Mixin final DefinitionOptions definition = new DefinitionOptions();

  @Mixin private final ApplicationOptions application = new ApplicationOptions();

  @Mixin private final UserMetadata note = new UserMetadata();
  @Mixin private final InputFlags input = new InputFlags();

  abstract boolean isDryRun();

  /** Whether a missing table is created, rather than an error. */
  abstract boolean mayCreate();

  /** Writes the files to a table that exists. */
  abstract WriteResult load(InputFiles files, Snapshot table, Write write, Session session);

  @Override
  protected final Exit run(Session session) {
    var unused = application.areGiven();
    if (!isDryRun()) {
      session.requirePlausibleNow();
    }
    try (InputFiles files = input.open(arguments, session)) {
      Optional<Table> existing = openIfThere(session);
      if (existing.isEmpty() && created(files, session)) {
        return Exit.DONE;
      }
      try (Table table = existing.orElseGet(() -> session.open(location))) {
        WriteResult result = load(files, table.latest(), configured(table.write()), session);
        return new WriteOutput(session, table, result).ofData(result.rowsAdded());
      }
    }
  }

  private Optional<Table> openIfThere(Session session) {
    try {
      return Optional.of(session.open(location));
    } catch (TidelogException e) {
      if (e.code() == ErrorCode.NOT_A_TABLE && mayCreate()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** Creates the table with its rows, and reports it. False if another writer was first. */
  private boolean created(InputFiles files, Session session) {
    try (Rows rows = rowsOfNewTable(files)) {
      Schema columns = schemaOfNewTable(rows);
      Write.NewTable table =
          Write.toNewTable(location, definition.definition(columns), session.tableOptions());
      WriteResult result = application.applyTo(note.applyTo(table)).append(rows);
      session.say(
          text ->
              text.line(
                  "Created "
                      + Stores.redact(location)
                      + " with the columns "
                      + columns.fields().stream()
                          .map(Field::toString)
                          .collect(Collectors.joining(", "))
                      + "."));
      new WriteOutput(session, result, result.commit().orElseThrow().timestamp())
          .ofData(result.rowsAdded());
      return true;
    } catch (TidelogException e) {
      if (e.code() == ErrorCode.TABLE_EXISTS) {
        return false;
      }
      throw e;
    }
  }

  final Rows rowsOfNewTable(InputFiles files) {
    return definition.schema().map(files::into).orElseGet(files::inferred);
  }

  /** The declared columns, with whatever the rows add to them. */
  final Schema schemaOfNewTable(Rows rows) {
    Map<String, Field> fields = new LinkedHashMap<>();
    definition
        .schema()
        .ifPresent(declared -> declared.fields().forEach(field -> fields.put(field.name(), field)));
    rows.schema().fields().forEach(field -> fields.put(field.name(), field));
    return new Schema(List.copyOf(fields.values()));
  }

  private Write configured(Write plain) {
    Write write = application.applyTo(note.applyTo(plain));
    write = input.mergeSchema ? write.mergeSchema() : write;
    return isDryRun() ? write.dryRun() : write;
  }
}
