package dev.tidelog.cli.retention;

import dev.tidelog.Retention;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.retention.PolicyStatement;
import dev.tidelog.retention.RetentionPolicy;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Set or unset a table's retention policy.",
    footer = {
      "  tidelog sql 'ALTER TABLE delta.`/data/t` SET POLICY (RETENTION=30D)'",
      "  tidelog sql --conf tidelog.retention.timeZone.enabled=true \\",
      "    \"ALTER TABLE delta.\\`/data/t\\` SET POLICY (RETENTION=30D AT TIME ZONE 'Asia/Tokyo')\"",
      "  tidelog sql 'ALTER TABLE delta.`/data/t` UNSET POLICY (RETENTION)'"
    })
final class SqlCommand extends Subcommand {
  @Parameters(paramLabel = "STATEMENT", description = "A SET POLICY or UNSET POLICY statement.")
  private String sql = "";

  @Override
  protected Exit run(Session session) {
    PolicyStatement statement = PolicyStatement.parse(sql);
    String path =
        statement
            .path()
            .orElseThrow(
                () ->
                    CommandErrors.invalid(
                        "There is no catalog here in which to look up "
                            + String.join(".", statement.table())
                            + ". Write the table as delta.`PATH`, in quotes that keep the shell from the backquotes."));
    try (Table table = session.openToChange(path)) {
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
}
