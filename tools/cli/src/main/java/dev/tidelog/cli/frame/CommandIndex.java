package dev.tidelog.cli.frame;

import dev.tidelog.cli.text.Printable;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.TypeConversionException;

/** The commands by name, with the help and the completion script that list them all. */
final class CommandIndex {
  private static final int MAX_TYPOS = 2;

  private final List<CommandGroup> groups;

  CommandIndex(List<CommandGroup> groups) {
    this.groups = groups;
  }

  /** Builds the parser of one command. Building them all would double the start-up time. */
  CommandLine parserFor(String name) {
    for (CommandGroup group : groups) {
      for (Class<? extends Subcommand> type : group.commands()) {
        if (nameOf(type).equals(name)) {
          CommandLine parser = parser(type);
          parser.setCommandName("tidelog " + name);
          return parser;
        }
      }
    }
    String hint =
        all()
            .map(CommandIndex::nameOf)
            .filter(known -> isClose(name, known))
            .collect(Collectors.joining(" or "));
    throw new UsageException(
        "There is no command "
            + Printable.quoted(name)
            + "."
            + (hint.isEmpty() ? "" : " Did you mean " + hint + "?"));
  }

  boolean has(String name) {
    return all().anyMatch(type -> nameOf(type).equals(name));
  }

  String overview() {
    StringBuilder help =
        new StringBuilder(
            """
        Usage: tidelog COMMAND [OPTIONS] [ARGUMENTS]

        Delta Lake tables whose history stays true.
        """);
    for (CommandGroup group : groups) {
      help.append(group.commands().isEmpty() ? "" : "\n" + group.title() + ":\n");
      for (Class<? extends Subcommand> type : group.commands()) {
        help.append(
            String.format(
                Locale.ROOT,
                "  %-14s%s\n",
                nameOf(type),
                type.getAnnotation(Command.class).description()[0]));
      }
    }
    return help.append(
            """

        More:
          help          Show a command's options and examples: tidelog help read
          completion    Print the completion script for bash and zsh: source <(tidelog completion)
          --version     Print the version.
          --install-s3, --install-azure, --install-gcs
                        Fetch the connector for s3a:, abfs: or gs: tables, once.

        Examples:
          tidelog demo
          tidelog append sales sales.csv
          tidelog read sales --at '2025-06-03 09:00' --zone Europe/Oslo

        Exit status: 0 done or holds, 1 a verdict of no, 2 wrong usage, 3 refused or failed.
        """)
        .toString();
  }

  String completionScript() {
    CommandLine root =
        new CommandLine(CommandSpec.create().name("tidelog").mixinStandardHelpOptions(true));
    all().forEach(type -> root.addSubcommand(parser(type)));
    return AutoComplete.bash("tidelog", root);
  }

  private Stream<Class<? extends Subcommand>> all() {
    return groups.stream().flatMap(group -> group.commands().stream());
  }

  private static CommandLine parser(Class<? extends Subcommand> type) {
    return new CommandLine(type)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, DurationArgument::parse)
        .registerConverter(ZoneId.class, ZoneArgument::parse)
        .registerConverter(
            Charset.class,
            explained(Charset::forName, "an encoding such as UTF-8 or windows-1252"));
  }

  private static <T> CommandLine.ITypeConverter<T> explained(
      Function<String, T> parser, String expected) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(Printable.quoted(text) + " is not " + expected + ".");
      }
    };
  }

  private static String nameOf(Class<? extends Subcommand> type) {
    return type.getAnnotation(Command.class).name();
  }

  /** Whether the word starts the name, or starts as it does and has nearly the same letters. */
  private static boolean isClose(String word, String name) {
    String typed = word.toLowerCase(Locale.ROOT);
    long strangers =
        typed.chars().filter(c -> name.indexOf(c) < 0).count()
            + name.chars().filter(c -> typed.indexOf(c) < 0).count();
    return typed.length() > 1
        && typed.charAt(0) == name.charAt(0)
        && (name.startsWith(typed) || strangers <= MAX_TYPOS);
  }
}
