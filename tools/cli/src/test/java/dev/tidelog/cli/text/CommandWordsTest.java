package dev.tidelog.cli.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.TableOptions;
import dev.tidelog.cli.Cli;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.retention.RetentionPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Holds every string in the libraries' sources, since few of their messages are easy to provoke.
 */
class CommandWordsTest {
  private static final Pattern STRING = Pattern.compile("\"(?:[^\"\\\\\\n]++|\\\\.)*+\"");
  private static final Pattern CALL =
      Pattern.compile(
          "\\b(Recovery|Replication|Maintenance|VacuumWindow|RetentionPolicy|TableOptions)\\.(?:\\w+\\([\\w, ]*\\)\\.)*(\\w+)");

  @TempDir Path folder;

  @Test
  void theLibrariesNameNoFlagAndNoCommand() throws IOException {
    // The name of an S3 directory bucket ends in --x-s3 or --xa-s3, and those are no flags.
    Pattern flagOrCommand =
        Pattern.compile(
            "(?<!-)--(?!xa?-s3\\b)[a-z]|\\btidelog (?!version \")[a-z]|\\b[Rr]un (check|repair|copy|verify|adopt|promote)\\b");
    assertThat(libraryStrings())
        .hasSizeGreaterThan(1000)
        .filteredOn(flagOrCommand.asPredicate())
        .isEmpty();
  }

  @Test
  void everyCallThatTheLibrariesAdviseExistsAndHasItsCommandOrFlag() throws IOException {
    List<Class<?>> api =
        List.of(
            Recovery.class,
            Replication.class,
            Maintenance.class,
            VacuumWindow.class,
            RetentionPolicy.class,
            TableOptions.class);
    List<String> methods =
        api.stream()
            .flatMap(
                type ->
                    Stream.of(type.getMethods())
                        .map(method -> type.getSimpleName() + "." + method.getName()))
            .toList();
    List<String> advice = libraryStrings().stream().filter(CALL.asPredicate()).toList();
    assertThat(advice).hasSizeGreaterThan(30);
    for (String string : advice) {
      assertThat(methods)
          .containsAll(
              CALL.matcher(string)
                  .results()
                  .map(call -> call.group(1) + "." + call.group(2))
                  .toList());
      assertThat(CommandWords.of(string.replace("\"", "").replace("%d", "7")))
          .doesNotContainPattern(CALL)
          .doesNotContainPattern("depth\\)|\\(\\)|SealFrom|Depth\\.");
    }
  }

  @Test
  void aPathThatLooksLikeACallIsKept() {
    assertThat(CommandWords.of("/data/Recovery.check is damaged. Run Recovery.check on it."))
        .isEqualTo("/data/Recovery.check is damaged. Run 'tidelog check' on it.");
  }

  @Test
  void errorsFindingsAndPagesNameCommands() throws IOException {
    Path table = folder.resolve("t");
    Path page = folder.resolve("page.html");
    Cli.ok("create", table, "--schema", "id long");
    assertThat(Cli.refused("TIME_AFTER_LATEST", "read", table, "--at", "2999-01-01"))
        .contains("(--or-latest)");
    assertThat(Cli.refused("UNSAFE_OPERATION", "vacuum", table, "--retain", "1h"))
        .contains("(--force)");

    Cli.ok("set", table, "a=1");
    Cli.ok("set", table, "a=2");
    Files.delete(table.resolve("_delta_log/00000000000000000001.json"));
    assertThat(Cli.run("check", table, "--html", page).out())
        .contains("'tidelog repair ")
        .doesNotContain("Recovery.");
    assertThat(Cli.run("check", table, "--json").out())
        .contains("'tidelog repair ")
        .doesNotContain("Recovery.");
    assertThat(page).content().contains("tidelog repair ").doesNotContain("Recovery.");
  }

  private static List<String> libraryStrings() throws IOException {
    List<String> strings = new ArrayList<>();
    for (String module : List.of("storage", "sql", "parquet", "kernel", "ingest")) {
      try (Stream<Path> files = Files.walk(Path.of("../..", module, "src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          STRING
              .matcher(Files.readString(file))
              .results()
              .map(MatchResult::group)
              .forEach(strings::add);
        }
      }
    }
    return strings;
  }
}
