package dev.tidelog.cli.reading;

import dev.tidelog.Table;
import dev.tidelog.cli.frame.Count;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Text;
import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "history",
    description = "List the commits with their times, newest first.",
    footer = {
      "  tidelog history sales --limit 10",
      "  tidelog history sales --since 2025-06-01 --until '1d ago' --json"
    })
final class HistoryCommand extends TableCommand {
  @Option(
      names = "--limit",
      paramLabel = "N",
      converter = Count.class,
      description = "At most this many commits. Default: all.")
  private long limit = Long.MAX_VALUE;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Only commits at or after this time.")
  private @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "Only commits at or before this time.")
  private @Nullable String until;

  private boolean sawFileTime;

  @Override
  protected Exit run(Session session) {
    Instant from = since == null ? Instant.MIN : session.time("--since", since);
    Instant to = until == null ? Instant.MAX : session.time("--until", until);
    if (from.isAfter(to)) {
      throw new UsageException("--since is later than --until.");
    }
    try (Table table = session.open(location);
        Stream<Commit> history = table.history()) {
      Iterator<Commit> chosen =
          history
              .takeWhile(commit -> !commit.timestamp().isBefore(from))
              .filter(commit -> !commit.timestamp().isAfter(to))
              .limit(limit)
              .iterator();
      session.report(
          json -> json.objects("commits", () -> chosen, HistoryCommand::put),
          text -> print(() -> chosen, text));
    }
    return Exit.DONE;
  }

  private static void put(Commit commit, JsonMembers json) {
    TimeJson.put(
            new CommitTime(commit.version(), commit.timestamp(), commit.timestampSource()), json)
        .put("operation", commit.operation())
        .put("parameters", commit.parameters())
        .put("metrics", commit.metrics());
    commit.userMetadata().ifPresent(note -> json.put("userMetadata", note));
  }

  private void print(Iterable<Commit> commits, Text text) {
    text.table(
        List.of(
            "version",
            "committed",
            "time source",
            "operation",
            "rows written",
            "deleted",
            "user metadata"),
        commits,
        commit -> {
          sawFileTime |= commit.timestampSource() == TimestampSource.FILE_TIME;
          return List.of(
              Long.toString(commit.version()),
              text.time(commit.timestamp()),
              commit.timestampSource().toString(),
              commit.operation(),
              commit.metrics().getOrDefault("numOutputRows", ""),
              commit.metrics().getOrDefault("numDeletedRows", ""),
              commit.userMetadata().orElse(""));
        });
    if (sawFileTime) {
      text.blankLine()
          .line(
              "A file-time is a file's mtime, which a plain copy changes. 'tidelog adopt' seals these times.");
    }
  }
}
