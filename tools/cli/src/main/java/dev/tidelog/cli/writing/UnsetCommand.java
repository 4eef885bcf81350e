package dev.tidelog.cli.writing;

import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "unset",
    description = "Remove table properties.",
    footer = "  tidelog unset sales owner")
final class UnsetCommand extends TableCommand {
  @Parameters(index = "1..*", arity = "1..*", paramLabel = "K", description = "A property's name.")
  private List<String> keys = new ArrayList<>();

  @Mixin private final UserMetadata note = new UserMetadata();
  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    try (Table table = session.openToChange(location, dryRun)) {
      return new WriteOutput(session, table, note.applyTo(dryRun.write(table)).unset(keys))
          .ofDefinition("unset " + String.join(", ", keys));
    }
  }
}
