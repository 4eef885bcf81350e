package dev.tidelog.cli.frame;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.catalog.Catalog;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.storage.Stores;
import dev.tidelog.unity.UnityCatalog;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a command: its options, its clock, and where its results and warnings go. */
public final class Session {
  private static final Duration MAX_UNFORCED_LEAD = Duration.ofDays(1);

  private final Terminal terminal;
  private final ResultPrinter results;
  private final CommitsMade commits;
  private final CommonOptions options;
  private final Clock clock;
  private final Map<String, String> conf;
  private final @Nullable Catalog catalog;

  Session(Terminal terminal, ResultPrinter results, CommitsMade commits, CommonOptions options) {
    this.commits = commits;
    this.terminal = terminal;
    this.results = results;
    this.options = options;
    this.conf = KeyValues.parse("--conf", options.conf);
    // A flag would show the token to everyone who lists processes.
    this.catalog =
        options.catalog == null
            ? null
            : UnityCatalog.at(options.catalog)
                .withToken(() -> System.getenv().getOrDefault("TIDELOG_CATALOG_TOKEN", ""));
    this.clock =
        options.now == null
            ? terminal.clock()
            : Clock.fixed(
                TimeArgument.parse("--now", options.now, options.zone, terminal.clock()),
                ZoneOffset.UTC);
  }

  public Terminal terminal() {
    return terminal;
  }

  /** The real clock, or the time that {@code --now} fixed. */
  public Clock clock() {
    return clock;
  }

  public ZoneId zone() {
    return options.zone;
  }

  /** The {@code --conf} pairs. */
  public Map<String, String> conf() {
    return conf;
  }

  public boolean isJson() {
    return options.json;
  }

  public boolean isForced() {
    return options.force;
  }

  /** Reads the TIME that was given for an option, such as {@code time("--since", since)}. */
  public Instant time(String option, String text) {
    return TimeArgument.parse(option, text, options.zone, clock);
  }

  /** The clock, the catalog and the {@code --conf} pairs, for the library. */
  public TableOptions tableOptions() {
    TableOptions tableOptions =
        TableOptions.defaults().withClock(clock).withListener(commits.listenerFor("the table"));
    for (Map.Entry<String, String> pair : conf.entrySet()) {
      tableOptions = tableOptions.withConf(pair.getKey(), pair.getValue());
    }
    return catalog == null ? tableOptions : tableOptions.withCatalog(catalog);
  }

  /** Returns the parts of a name in SQL as one, if {@code --catalog} was given and takes it. */
  public Optional<String> inCatalog(List<String> parts) {
    String name = String.join(".", parts);
    // A quoted part with a dot in it, as in csv.`new.csv`, must not pass for two.
    return catalog != null
            && parts.stream().noneMatch(part -> part.contains("."))
            && catalog.isName(name)
        ? Optional.of(name)
        : Optional.empty();
  }

  /** Opens a table to read it. */
  public Table open(String location) {
    return Table.open(location, tableOptions().withListener(commits.listenerFor(location)));
  }

  /** Opens a table to write to it or delete from it. */
  public Table openToChange(String location) {
    requirePlausibleNow();
    return open(location);
  }

  /** As {@link #openToChange(String)}, except that a dry run may look at any time. */
  public Table openToChange(String location, DryRun dryRun) {
    return dryRun.isRequested() ? open(location) : openToChange(location);
  }

  /** Refuses to write or delete by a {@code --now} that is far ahead, unless it is forced. */
  public void requirePlausibleNow() {
    Duration lead = Duration.between(terminal.clock().instant(), clock.instant());
    if (lead.compareTo(MAX_UNFORCED_LEAD) > 0 && !options.force) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "--now is "
              + Units.duration(lead)
              + " ahead of the real clock. A commit stamped then drags every later one with it, and a deletion by it removes what is still needed."
              + " Nothing was changed. Preview with --dry-run, or pass --force.");
    }
  }

  /** Prints the result in the form that the user asked for. With {@code --json}, call it once. */
  public void report(Consumer<JsonMembers> json, Consumer<Text> text) {
    if (options.json) {
      results.json(json);
    } else {
      results.text(options.zone, text);
    }
  }

  /** Prints text at once, as a long-running command does. With {@code --json} it prints nothing. */
  public void say(Consumer<Text> text) {
    if (!options.json) {
      results.text(options.zone, text);
    }
  }

  /** Prints data in a format of its own, such as CSV. */
  public void print(Bytes content) {
    results.bytes(content);
  }

  /** Tells whether something could not be printed, because the other end of the pipe has gone. */
  public boolean isReaderGone() {
    return results.isReaderGone();
  }

  /** Prints a warning on standard error. */
  public void warn(String message) {
    note("warning: " + message);
  }

  /** Prints a remark on standard error. */
  public void note(String message) {
    terminal.err().println(Printable.line(Stores.redact(message)));
  }

  /** Starts a progress bar; the total is -1 if it is not known. Close it before reporting. */
  public Progress progress(String task, Progress.Unit unit, long total) {
    return new Progress(terminal, task, unit, total);
  }

  /** Content for standard output. */
  @FunctionalInterface
  public interface Bytes {
    void writeTo(OutputStream out) throws IOException;
  }
}
