package dev.tidelog.cli.writing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.cli.Cli;
import dev.tidelog.cli.frame.CommandGroup;
import dev.tidelog.cli.frame.Dispatcher;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.output.ValueText;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.ingest.InputFiles;
import dev.tidelog.schema.Schema;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Loads files and prints their rows, with no table in between. */
@Command(name = "load", description = "Prints the rows of files.")
final class Load extends Subcommand {
  @Parameters List<String> files;

  @Option(names = "--into")
  String into;

  @Option(names = "--types")
  boolean types;

  @Mixin InputFlags input = new InputFlags();

  @Override
  protected Exit run(Session session) {
    try (InputFiles opened = input.open(files, session);
        Rows rows = into == null ? opened.inferred() : opened.into(Schema.parse(into))) {
      session.say(
          text ->
              text.line(
                  types
                      ? rows.schema().toString()
                      : rows.toList().stream().map(Load::text).collect(Collectors.joining(" / "))));
    }
    return Exit.DONE;
  }

  private static String text(Row row) {
    return IntStream.range(0, row.schema().size())
        .mapToObj(
            i -> row.isNull(i) ? "null" : ValueText.of(row.get(i), row.schema().field(i).type()))
        .collect(Collectors.joining("|"));
  }

  static Cli.Run run(byte[] content, String... arguments) {
    List<String> all = Stream.concat(Stream.of("load", "-"), Arrays.stream(arguments)).toList();
    List<CommandGroup> groups = List.of(new CommandGroup("Tests", List.of(Load.class)));
    return Cli.capture(content, Set.of(), terminal -> new Dispatcher(groups, terminal).run(all));
  }

  /** The rows, as "a|b / c|d". */
  static String rows(byte[] content, String... arguments) {
    Cli.Run run = run(content, arguments);
    assertThat(run.status()).as(run.err()).isZero();
    return run.out().substring(0, run.out().length() - 1);
  }

  static String rows(String content, String... arguments) {
    return rows(content.getBytes(UTF_8), arguments);
  }

  static String refusal(byte[] content, String... arguments) {
    Cli.Run run = run(content, arguments);
    assertThat(run.status()).as(run.out()).isEqualTo(3);
    assertThat(run.err()).doesNotContain("fault in Tidelog");
    return run.err();
  }

  static String refusal(String content, String... arguments) {
    return refusal(content.getBytes(UTF_8), arguments);
  }
}
