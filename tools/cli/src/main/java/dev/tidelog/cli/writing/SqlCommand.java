package dev.tidelog.cli.writing;

import dev.tidelog.ChangeResult;
import dev.tidelog.Retention;
import dev.tidelog.Statement;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.ingest.InputFiles;
import dev.tidelog.ingest.InputFormat;
import dev.tidelog.retention.PolicyStatement;
import dev.tidelog.retention.RetentionPolicy;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Run UPDATE, DELETE, MERGE or ALTER TABLE, in Spark's SQL.",
    footer = {
      "  tidelog sql 'UPDATE delta.`sales` SET price = price * 2 WHERE id < 100' --dry-run",
      "  tidelog sql 'MERGE INTO delta.`sales` t USING csv.`new.csv` s ON t.id = s.id",
      "      WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *'",
      "  tidelog sql 'ALTER TABLE delta.`/data/t` SET POLICY (RETENTION=30D)'",
      "  tidelog sql --conf tidelog.retention.timeZone.enabled=true \\",
      "    \"ALTER TABLE delta.\\`/data/t\\` SET POLICY (RETENTION=30D AT TIME ZONE 'Asia/Tokyo')\"",
      "  tidelog sql 'ALTER TABLE delta.`/data/t` UNSET POLICY (RETENTION)'"
    })
final class SqlCommand extends Subcommand {
  private static final Map<String, InputFormat> FILE_FORMATS =
      Map.of("csv", InputFormat.CSV, "json", InputFormat.JSONL, "parquet", InputFormat.PARQUET);

  @Parameters(
      paramLabel = "STATEMENT",
      description =
          "A table is delta.`PATH`, or with --catalog its name. A source can also be csv.`FILE`, json.`FILE` or parquet.`FILE`.")
  private String sql = "";

  @Mixin private final ApplicationOptions application = new ApplicationOptions();
  @Mixin private final UserMetadata note = new UserMetadata();
  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    if (PolicyStatement.matches(sql)) {
      return setPolicy(PolicyStatement.parse(sql), session);
    }
    Statement statement = Statement.parse(sql, session.zone());
    String path = locate(statement.path(), statement.table(), session);
    List<String> source = statement.source().orElse(List.of());
    InputFormat format =
        source.size() == 2 ? FILE_FORMATS.get(source.get(0).toLowerCase(Locale.ROOT)) : null;
    try (Table table = session.openToChange(path, dryRun)) {
      Optional<String> sourceName = session.inCatalog(source);
      if (sourceName.isPresent()) {
        try (Table other = session.open(sourceName.get())) {
          return execute(statement.using(() -> other.latest().scan().rows()), table, session);
        }
      } else if (format == null) {
        return execute(statement, table, session);
      }
      InputFlags input = new InputFlags();
      input.format = format;

      try (InputFiles files = input.openWithAllColumns(List.of(source.get(1)), session)) {
        return execute(
            statement.using(() -> files.into(InputFlags.ofSource(table.latest().schema()))),
            table,
            session);
      }
    }
  }

  private Exit execute(Statement statement, Table table, Session session) {
    ChangeResult result =
        application.applyTo(note.applyTo(dryRun.write(table))).executing(statement).commit();
    return new WriteOutput(session, table, result.write()).ofChange(result);
  }

  private Exit setPolicy(PolicyStatement statement, Session session) {
    if (dryRun.isRequested() || application.areGiven() || note.isGiven()) {
      throw new UsageException(
          "A policy statement takes none of --dry-run, --app-id and --user-metadata. To preview a policy, run 'tidelog retain --dry-run'.");
    }
    try (Table table = session.openToChange(locate(statement.path(), statement.table(), session))) {
      Retention retention = Retention.of(table);
      long version = statement.policy().map(retention::set).orElseGet(retention::unset);
      Optional<RetentionPolicy> policy = Retention.policyIn(table.atVersion(version).properties());
      String state = policy.map(it -> "the policy " + it).orElse("no retention policy");
      session.report(
          json ->
              json.put("version", version)
                  .put("policy", policy.map(RetentionPolicy::toString))
                  .put("column", policy.flatMap(RetentionPolicy::column)),
          text -> text.line("Version " + version + " has " + state + "."));
      return Exit.DONE;
    }
  }

  private static String locate(Optional<String> path, List<String> name, Session session) {
    return path.or(() -> session.inCatalog(name)).orElseThrow(() -> noCatalog(name));
  }

  private static RuntimeException noCatalog(List<String> name) {
    return CommandErrors.invalid(
        "There is no catalog here in which to look up "
            + String.join(".", name)
            + ". Write the table as delta.`PATH`, in quotes that keep the shell from the backquotes, or as catalog.schema.table with --catalog.");
  }
}
