package dev.tidelog.cli;

import dev.tidelog.cli.frame.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs the everyday commands once on a scratch table. The start script records the classes that
 * this loads in a class-data archive, from which later commands start faster.
 */
public final class TrainingRun {
  private static final String CSV =
      "id,city,amount,at\n1,Oslo,1.5,2025-06-01T08:00:00Z\n2,Bergen,2,2025-06-01T09:00:00Z\n";

  private TrainingRun() {}

  /** Takes no arguments. */
  public static void main(String[] arguments) throws IOException {
    Main.configureLibraries();
    Path folder = Files.createTempDirectory("tidelog-training-");
    try {
      for (List<String> command : script(folder)) {
        Main.run(command, Terminal.ofProcess());
      }
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  static List<List<String>> script(Path folder) throws IOException {
    String table = folder.resolve("table").toString();
    String csv = Files.writeString(folder.resolve("rows.csv"), CSV).toString();
    String jsonl = folder.resolve("rows.jsonl").toString();
    String replica = folder.resolve("replica").toString();
    return List.of(
        List.of("append", table, csv, "--partition-by", "city"),
        List.of("read", table, "--output", jsonl),
        List.of("checkpoint", table),
        List.of("append", table, jsonl, "--json"),
        List.of("describe", table),
        List.of("describe", table, "--version", "0", "--json"),
        List.of("files", table, "--where", "city = 'Oslo'", "--json"),
        List.of("history", table, "--json"),
        List.of("resolve", table, "--at", "2999-01-01T00:00:00Z", "--or-latest", "--json"),
        List.of("read", table, "--where", "id > 1", "--format", "csv"),
        List.of("changes", table, "--from", "0"),
        List.of("set", table, "owner=training"),
        List.of("copy", table, replica, "--json"),
        List.of("verify", table, replica, "--deep", "--json"),
        List.of("cleanup", table, "--json"),
        List.of("vacuum", table, "--json"),
        List.of("demo", folder.resolve("demo").toString()));
  }
}
