package dev.tidelog.cli;

import dev.tidelog.cli.demo.DemoCommand;
import dev.tidelog.cli.frame.CommandGroup;
import dev.tidelog.cli.frame.Dispatcher;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Terminal;
import dev.tidelog.cli.housekeeping.HousekeepingCommands;
import dev.tidelog.cli.reading.ReadingCommands;
import dev.tidelog.cli.recovery.RecoveryCommands;
import dev.tidelog.cli.text.EscapingStream;
import dev.tidelog.cli.writing.WritingCommands;
import java.util.List;

/** The {@code tidelog} command. */
public final class Main {
  private Main() {}

  /** Runs a command and exits with its status. */
  public static void main(String[] arguments) {
    configureLibraries();
    if (List.of(arguments).contains("--verbose")) {
      System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "warn");
    } else {
      // Google's connector logs through java.util.logging. A class that sets nothing up silences
      // it.
      System.setProperty("java.util.logging.config.class", "java.lang.Object");
    }
    System.exit(run(List.of(arguments), Terminal.ofProcess()).status());
  }

  static void configureLibraries() {
    System.setErr(new EscapingStream(System.err));
    // For a faster start, name SLF4J's provider and leave out picocli's unused converters.
    System.setProperty("slf4j.provider", "org.slf4j.simple.SimpleServiceProvider");
    System.setProperty("slf4j.internal.verbosity", "WARN");
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    System.setProperty("picocli.disable.closures", "true");
  }

  /** Runs a command inside this process. */
  public static Exit run(List<String> arguments, Terminal terminal) {
    List<CommandGroup> groups =
        List.of(
            DemoCommand.GROUP,
            ReadingCommands.GROUP,
            WritingCommands.GROUP,
            HousekeepingCommands.GROUP,
            RecoveryCommands.GROUP);
    return new Dispatcher(groups, terminal).run(arguments);
  }
}
