package dev.tidelog.cli.reading;

import dev.tidelog.Changes;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.output.RowOutput;
import dev.tidelog.data.Rows;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "changes",
    description = "Print the rows that a range of versions inserted, updated or deleted.",
    footer = {
      "  tidelog changes sales --from 12 --to 15",
      "  tidelog changes sales --since '1d ago' --format jsonl"
    })
final class ChangesCommand extends TableCommand {
  @Option(names = "--from", paramLabel = "VERSION", description = "Start with this version.")
  private @Nullable Long from;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Start with the first commit at or after this time.")
  private @Nullable String since;

  @Option(
      names = "--to",
      paramLabel = "VERSION",
      description = "End with this version. Default: the latest.")
  private @Nullable Long to;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "End with the last commit at or before this time.")
  private @Nullable String until;

  @Mixin private final RowOutput output = new RowOutput();

  @Override
  protected Exit run(Session session) {
    if ((from == null) == (since == null)) {
      throw new UsageException("Say where to start, with either --from VERSION or --since TIME.");
    }
    if (to != null && until != null) {
      throw new UsageException("Pass either --to or --until, not both.");
    }
    try (Table table = session.open(location);
        Rows rows = bounded(Changes.of(table), session).rows()) {
      output.deliver(rows, session, json -> {});
    }
    return Exit.DONE;
  }

  private Changes bounded(Changes all, Session session) {
    Changes changes = from == null ? all : all.fromVersion(from);
    changes = since == null ? changes : changes.since(session.time("--since", since));
    changes = to == null ? changes : changes.toVersion(to);
    return until == null ? changes : changes.until(session.time("--until", until));
  }
}
