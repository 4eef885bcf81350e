package dev.tidelog.cli.frame;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.cli.text.Printable;
import dev.tidelog.error.TidelogException;
import dev.tidelog.storage.Stores;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/**
 * Runs one command line: finds the command, parses its options, and turns failure into a status.
 */
public final class Dispatcher {
  private static final Set<String> COMMON_WITH_VALUE =
      Set.of("--zone", "--now", "--conf", "--catalog");

  private final CommandIndex commands;
  private final Terminal terminal;
  private final ResultPrinter results;
  private final CommitsMade commits = new CommitsMade();
  private ZoneId zone = ZoneOffset.UTC;

  public Dispatcher(List<CommandGroup> groups, Terminal terminal) {
    this.commands = new CommandIndex(groups);
    this.terminal = terminal;
    this.results = new ResultPrinter(terminal);
  }

  /** Runs the command, and never throws. */
  public Exit run(List<String> arguments) {
    List<String> rest = new ArrayList<>(arguments);
    String name = takeCommandName(rest);
    try {
      return name == null ? withoutCommand(rest) : dispatch(name, rest);
    } catch (RuntimeException | VirtualMachineError | LinkageError thrown) {
      return fail(thrown, name, arguments);
    }
  }

  /** Common options may come before the command's name as well as after it. */
  private static @Nullable String takeCommandName(List<String> arguments) {
    int at = 0;
    while (at < arguments.size() && arguments.get(at).startsWith("-")) {
      at += COMMON_WITH_VALUE.contains(arguments.get(at)) ? 2 : 1;
    }
    return at < arguments.size() ? arguments.remove(at) : null;
  }

  private Exit withoutCommand(List<String> options) {
    if (options.contains("--version") || options.contains("-V")) {
      String version =
          Objects.requireNonNullElse(
              Dispatcher.class.getPackage().getImplementationVersion(), "unpackaged");
      return print(
          options, "version", options.contains("--json") ? version : "tidelog " + version + "\n");
    }
    if (options.contains("--help") || options.contains("-h")) {
      return print(options, "help", commands.overview());
    }
    if (options.isEmpty()) {
      terminal.err().print(commands.overview());
      return Exit.USAGE;
    }
    throw new UsageException("Name a command.");
  }

  private Exit dispatch(String name, List<String> arguments) {
    if (name.equals("help")) {
      String topic = takeCommandName(arguments);
      return print(
          arguments,
          "help",
          topic == null ? commands.overview() : helpOf(commands.parserFor(topic)));
    }
    if (name.equals("completion")) {
      return print(arguments, "script", commands.completionScript());
    }
    CommandLine parser = commands.parserFor(name);
    if (parser.parseArgs(arguments.toArray(new String[0])).isUsageHelpRequested()) {
      return print(arguments, "help", helpOf(parser));
    }
    Subcommand command = parser.getCommand();
    zone = command.common.zone;
    Session session = new Session(terminal, results, commits, command.common);

    Exit exit = command.run(session);
    if (results.isReaderGone()) {
      commits
          .summary()
          .ifPresent(made -> session.note("tidelog: Standard output is closed. " + made));
    }
    return exit;
  }

  private static String helpOf(CommandLine parser) {
    return parser.getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  private Exit print(List<String> options, String key, String text) {
    if (options.contains("--json")) {
      results.json(json -> json.put(key, text));
    } else {
      results.bytes(out -> out.write(text.getBytes(UTF_8)));
    }
    return Exit.DONE;
  }

  private Exit fail(Throwable thrown, @Nullable String name, List<String> arguments) {
    Failure failure = Failure.of(thrown).in(zone).followedBy(commits.summary());
    PrintStream err = terminal.err();
    boolean json = arguments.contains("--json");
    if (!json || !printedAsJson(failure)) {
      err.println("tidelog: " + Printable.lines(failure.message()));
    }
    if (failure.exit() == Exit.USAGE && !json) {
      String topic = name != null && commands.has(name) ? " " + name : "";
      err.println("See 'tidelog help" + topic + "'.");
    }
    if (arguments.contains("--verbose")) {
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace, true));
      err.println(Printable.lines(Stores.redact(trace.toString()).replace("\t", "    ")));
    }
    return failure.exit();
  }

  private boolean printedAsJson(Failure failure) {
    try {
      return results.error(failure) && !results.isReaderGone();
    } catch (TidelogException | UncheckedIOException outputIsBroken) {
      return false;
    }
  }
}
