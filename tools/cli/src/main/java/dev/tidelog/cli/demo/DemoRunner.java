package dev.tidelog.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.cli.frame.CommandGroup;
import dev.tidelog.cli.frame.Dispatcher;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Terminal;
import dev.tidelog.cli.reading.ReadingCommands;
import dev.tidelog.cli.recovery.RecoveryCommands;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.writing.WritingCommands;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs real commands in the demo's folder, and shows each with what it prints. */
final class DemoRunner {
  private static final List<CommandGroup> COMMANDS =
      List.of(ReadingCommands.GROUP, WritingCommands.GROUP, RecoveryCommands.GROUP);
  private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w./:=,+-]+");

  private final Session session;
  private final Path folder;

  DemoRunner(Session session, Path folder) {
    this.session = session;
    this.folder = folder;
  }

  void heading(String title) {
    session.say(text -> text.blankLine().line("== " + title));
  }

  void explain(String... lines) {
    session.say(
        text -> {
          text.blankLine();
          Arrays.stream(lines).forEach(text::line);
        });
  }

  void show(Consumer<Text> content) {
    session.say(text -> content.accept(text.blankLine()));
  }

  /** Runs a command that must succeed, and returns the lines that it printed. */
  List<String> run(Object... arguments) {
    return run(Exit.DONE, arguments);
  }

  List<String> run(Exit expected, Object... arguments) {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            printed,
            new PrintStream(printed, true, UTF_8),
            Set.of(),
            session.clock());
    Exit exit =
        new Dispatcher(COMMANDS, terminal)
            .run(Arrays.stream(arguments).map(Object::toString).toList());
    List<String> lines = printed.toString(UTF_8).lines().map(this::shortened).toList();
    String command =
        Arrays.stream(arguments)
            .map(argument -> quoted(shortened(argument.toString())))
            .collect(Collectors.joining(" ", "tidelog ", ""));
    show(
        text -> {
          text.line("$ " + command);
          lines.forEach(text::line);
        });
    if (exit != expected) {
      throw new TidelogException(
          ErrorCode.STORAGE_FAILURE,
          "The demo stopped, because `%s` ended with status %d: %s"
              .formatted(command, exit.status(), String.join(" ", lines)));
    }
    return lines;
  }

  /** Paths are shown as someone inside the folder would type them. */
  private String shortened(String text) {
    return text.replace(folder + folder.getFileSystem().getSeparator(), "");
  }

  private static String quoted(String argument) {
    return NEEDS_NO_QUOTES.matcher(argument).matches() ? argument : '"' + argument + '"';
  }
}
