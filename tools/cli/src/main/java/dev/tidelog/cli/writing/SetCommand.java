package dev.tidelog.cli.writing;

import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.KeyValues;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "set",
    description = "Set table properties.",
    footer = {
      "  tidelog set sales delta.enableInCommitTimestamps=true",
      "  tidelog set sales 'delta.logRetentionDuration=interval 90 days' owner=finance"
    })
final class SetCommand extends TableCommand {
  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "K=V",
      description = "A property and its value.")
  private List<String> pairs = new ArrayList<>();

  @Mixin private final UserMetadata note = new UserMetadata();
  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    Map<String, String> properties = KeyValues.parse("property", pairs);
    try (Table table = session.openToChange(location, dryRun)) {
      return new WriteOutput(session, table, note.applyTo(dryRun.write(table)).set(properties))
          .ofDefinition("set " + String.join(", ", properties.keySet()));
    }
  }
}
