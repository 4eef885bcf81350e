package dev.tidelog.cli.writing;

import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Stores;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "create",
    description = "Create an empty table.",
    footer = {
      "  tidelog create sales --schema 'id long not null, city string, amount decimal(10,2)'",
      "  tidelog create events --schema 'id long, at timestamp' --partition-by 'day(at)'"
    })
final class CreateCommand extends TableCommand {
  @Mixin private final DefinitionOptions definition = new DefinitionOptions();

  @Override
  protected Exit run(Session session) {
    Schema schema =
        definition
            .schema()
            .orElseThrow(
                () ->
                    new UsageException(
                        "Give the columns, as in --schema 'id long, at timestamp'."));
    session.requirePlausibleNow();
    try (Table table =
        Table.create(location, definition.definition(schema), session.tableOptions())) {
      CommitTime created = table.timeOf(0);
      session.report(
          json ->
              json.put("version", created.version())
                  .put("timestampMillis", created.timestamp().toEpochMilli()),
          text ->
              text.line(
                  "Created "
                      + Stores.redact(location)
                      + " at "
                      + text.time(created.timestamp())
                      + "."));
    }
    return Exit.DONE;
  }
}
