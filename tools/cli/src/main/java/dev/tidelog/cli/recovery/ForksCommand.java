package dev.tidelog.cli.recovery;

import dev.tidelog.Forks;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.output.RowOutput;
import dev.tidelog.data.Rows;
import dev.tidelog.history.VersionRange;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "forks",
    description = "List the versions that a fail-back set aside, or print their rows.",
    footer = {
      "  tidelog forks sales",
      "  tidelog forks sales --show 20250131T080000Z-1f3cd85a --output unsent.parquet"
    })
final class ForksCommand extends TableCommand {
  @Option(names = "--show", paramLabel = "ID", description = "Print this fork's changes.")
  private @Nullable String id;

  @Option(
      names = "--from",
      paramLabel = "VERSION",
      description = "Start with this version of the fork.")
  private @Nullable Long from;

  @Option(
      names = "--to",
      paramLabel = "VERSION",
      description = "End with this version of the fork.")
  private @Nullable Long to;

  @Mixin private final RowOutput output = new RowOutput();

  @Override
  protected Exit run(Session session) {
    if (id == null && (from != null || to != null || output.isGiven())) {
      throw new UsageException("Name the fork whose rows you want with --show ID.");
    }
    try (Table table = session.open(location)) {
      if (id == null) {
        list(Forks.of(table).list(), session);
      } else {
        show(Forks.of(table).get(id), session);
      }
    }
    return Exit.DONE;
  }

  private void show(Forks.Tail fork, Session session) {
    VersionRange all = fork.versions();
    try (Rows rows =
        fork.changes(
            new VersionRange(from == null ? all.first() : from, to == null ? all.last() : to))) {
      output.deliver(rows, session, json -> {});
    }
  }

  private static void list(List<Forks.Tail> forks, Session session) {
    session.report(
        json ->
            json.objects(
                "forks",
                forks,
                (fork, item) ->
                    item.put("id", fork.id())
                        .put("firstVersion", fork.versions().first())
                        .put("lastVersion", fork.versions().last())
                        .put("setAsideMillis", fork.setAsideAt().map(Instant::toEpochMilli))),
        text -> {
          if (forks.isEmpty()) {
            text.line("Nothing was set aside.");
          } else {
            text.table(
                List.of("id", "versions", "set aside"),
                forks,
                fork ->
                    List.of(
                        fork.id(),
                        fork.versions().toString(),
                        fork.setAsideAt().map(text::time).orElse("")));
          }
        });
  }
}
