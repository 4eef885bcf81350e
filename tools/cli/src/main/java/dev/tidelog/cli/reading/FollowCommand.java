package dev.tidelog.cli.reading;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.output.RowStream;
import dev.tidelog.data.Rows;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Cursor;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "follow",
    description = "Print a table's rows, and then each change as it is committed.",
    footer = {
      "  tidelog follow sales --cursor sales.cursor --format jsonl",
      "  tidelog follow sales --cursor billing.cursor --once --hold billing",
      "  tidelog follow sales --cursor today.cursor --since today"
    })
final class FollowCommand extends TableCommand {
  private static final Duration DEFAULT_HOLD = Duration.ofDays(7);

  /** How many commits are printed together, and so may be printed again after a crash. */
  private static final int MAX_GROUP = 64;

  @Option(
      names = "--cursor",
      paramLabel = "FILE",
      required = true,
      description = "Go on from the place in this local file, and keep it current.")
  private String cursorName = "";

  @Option(names = "--once", description = "Stop at the version that is the latest now.")
  private boolean once;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "With no cursor yet, start at this time and not with a snapshot.")
  private @Nullable String since;

  @Option(
      names = "--hold",
      paramLabel = "NAME",
      description = "Keep what has not been read from cleanup and vacuum.")
  private @Nullable String hold;

  @Option(
      names = "--hold-for",
      paramLabel = "DURATION",
      description = "How long the hold outlasts this command. Default: 7d.")
  private @Nullable Duration holdFor;

  @Mixin private final RowStream output = new RowStream();

  @Override
  protected Exit run(Session session) {
    if (session.isJson() && !once) {
      throw new UsageException(
          "One JSON document needs --once. For a stream, pass --format jsonl.");
    } else if (holdFor != null && hold == null) {
      throw new UsageException("--hold-for needs --hold NAME.");
    }
    output.check(session);
    CursorFile file = new CursorFile(cursorName);
    Optional<Cursor> saved = file.read();
    Optional<Instant> start = Optional.ofNullable(since).map(text -> session.time("--since", text));
    try (Table table = session.open(location)) {
      TableFollower follower =
          saved
              .map(cursor -> TableFollower.after(table, cursor))
              .or(() -> start.map(time -> TableFollower.since(table, time)))
              .orElseGet(() -> TableFollower.of(table));
      if (hold != null) {
        follower.holding(hold, holdFor == null ? DEFAULT_HOLD : holdFor);
      }
      Feed feed = new Feed(follower, once ? table.latest().version() : Long.MAX_VALUE, session);
      // A cursor is saved only after its rows are out, so that a crash repeats rows and loses none.
      Runnable save =
          () ->
              feed.printedUpTo()
                  .filter(unused -> !session.isReaderGone())
                  .ifPresent(
                      cursor -> {
                        if (!file.read().equals(Optional.of(cursor))) {
                          file.write(cursor);
                        }
                        follower.acknowledge(cursor);
                      });
      if (session.isJson()) {
        session.report(
            json ->
                json.member("rows", feed::writeAll)
                    .put("version", follower.cursor().map(Cursor::version))
                    .put("cursor", follower.cursor().map(Cursor::toString)),
            text -> {});
        save.run();
      } else {
        do {
          feed.printNext();
          save.run();
        } while (!feed.hasEnded && !session.isReaderGone());
      }
    }
    return Exit.DONE;
  }

  /** Takes batches in groups of the same columns. */
  private final class Feed {
    private final TableFollower follower;
    private final long last;
    private final Session session;
    private final Deque<TableFollower.Batch> waiting = new ArrayDeque<>();
    private @Nullable Cursor printed;
    private long polled = -1;
    private boolean hasEnded;

    Feed(TableFollower follower, long last, Session session) {
      this.follower = follower;
      this.last = last;
      this.session = session;
    }

    Optional<Cursor> printedUpTo() {
      return waiting.isEmpty() ? follower.cursor() : Optional.ofNullable(printed);
    }

    void printNext() {
      nextGroup()
          .forEach(
              piece -> {
                try (Rows rows = piece.get()) {
                  output.print(rows, session);
                }
              });
    }

    void writeAll(JsonGenerator json) throws IOException {
      json.writeStartArray();
      while (!hasEnded) {
        for (Supplier<Rows> piece : nextGroup()) {
          try (Rows rows = piece.get()) {
            RowStream.writeItems(rows, json);
          }
        }
      }
      json.writeEndArray();
    }

    private List<Supplier<Rows>> nextGroup() {
      boolean isCaughtUp = fill();
      List<TableFollower.Batch> group = new ArrayList<>();
      while (!waiting.isEmpty()
          && (group.isEmpty()
              || !(waiting.element().changesSchema() || waiting.element().isSnapshot()))) {
        group.add(waiting.remove());
      }
      hasEnded = once && isCaughtUp && waiting.isEmpty();
      if (group.isEmpty()) {
        return List.of();
      }
      TableFollower.Batch first = group.get(0);
      if (first.changesSchema()) {
        session.note(
            "Version "
                + first.commit().version()
                + " has the columns "
                + first.schema().fields().stream()
                    .map(Field::toString)
                    .collect(Collectors.joining(", "))
                + ".");
      }
      printed = group.get(group.size() - 1).cursor();
      return List.of(
          () -> first.replacedRows().orElseGet(() -> Rows.of(Schema.of(), List.of())),
          () -> new JoinedRows(group).rows());
    }

    /** Takes what has been committed, and tells whether that was all. */
    private boolean fill() {
      while (waiting.size() < MAX_GROUP) {
        if (polled >= last) {
          return true;
        }
        Optional<TableFollower.Batch> batch;
        try {
          batch = follower.poll(waiting.isEmpty() && !once ? Duration.ofSeconds(1) : Duration.ZERO);
        } catch (TidelogException failure) {
          if (waiting.isEmpty()) {
            throw failure;
          }
          // The commits before it are printed first, and the next poll fails again.
          return false;
        }
        if (batch.isEmpty()) {
          return true;
        }
        waiting.add(batch.get());
        polled = batch.get().commit().version();
      }
      return false;
    }
  }
}
