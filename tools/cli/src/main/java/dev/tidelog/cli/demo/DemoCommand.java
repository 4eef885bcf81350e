package dev.tidelog.cli.demo;

import dev.tidelog.cli.frame.CommandGroup;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Subcommand;
import dev.tidelog.cli.text.CommandErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Shows the problem that Tidelog solves, and checks each claim that it makes. */
@Command(
    name = "demo",
    description = "Write a table, copy it with scrambled mtimes, and travel in time on the copy.",
    footer = {"  tidelog demo", "  tidelog demo ./playground"})
public final class DemoCommand extends Subcommand {
  public static final CommandGroup GROUP =
      new CommandGroup("Start here", List.of(DemoCommand.class));

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "Where to leave the tables. Default: a temporary folder.")
  private @Nullable Path directory;

  @Override
  protected Exit run(Session session) {
    session.requirePlausibleNow();
    Path folder = emptyFolder();
    DemoScript script =
        new DemoScript(folder, new DemoRunner(session, folder), session.clock().instant());
    try {
      boolean sameRows = script.travelOnACopy();
      boolean repaired = script.recoveryDrill();
      boolean restored = script.warehouseDrill();
      session.report(
          json ->
              json.put("folder", folder)
                  .put("sameRows", sameRows)
                  .put("repaired", repaired)
                  .put("restored", restored),
          text ->
              text.blankLine()
                  .line("The tables are in " + folder + ". Try the commands above there,")
                  .line("or load a file of your own: tidelog append TABLE FILE.csv"));
      return sameRows && repaired && restored ? Exit.DONE : Exit.NO;
    } catch (IOException e) {
      throw CommandErrors.unwritable(folder, e);
    }
  }

  /** The demo damages files on purpose, so it never works among files that were there before. */
  private Path emptyFolder() {
    Path parent =
        directory != null
            ? directory.toAbsolutePath().normalize()
            : Path.of(System.getProperty("java.io.tmpdir"));
    try (Stream<Path> entries =
        Files.list(Files.isDirectory(parent) ? parent : Files.createDirectories(parent))) {
      return directory != null && entries.findAny().isEmpty()
          ? parent
          : Files.createTempDirectory(parent, "tidelog-demo-");
    } catch (IOException e) {
      throw CommandErrors.unwritable(parent, e);
    }
  }
}
