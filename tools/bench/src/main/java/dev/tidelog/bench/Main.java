package dev.tidelog.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the chosen workloads and prints a Markdown table. */
@Command(
    name = "tools/bench/run",
    description = "Measures Tidelog beside Delta Kernel and DuckDB.",
    mixinStandardHelpOptions = true)
public final class Main implements Callable<Integer> {
  @Parameters(
      paramLabel = "WORKLOAD",
      description = "Any of ${COMPLETION-CANDIDATES}. The default is all.")
  private List<Workload> workloads = List.of(Workload.values());

  @Option(
      names = "--runs",
      description =
          "Counted runs after one warm-up; a slow side makes fewer (default: ${DEFAULT-VALUE}).")
  private int runs = 5;

  @Option(names = "--shrink", description = "Divides every size by this, for a quick trial.")
  private int shrink = 1;

  @Option(
      names = "--dir",
      description = "Where tables are made, and kept for later runs (default: ${DEFAULT-VALUE}).")
  private Path folder = Path.of("target", "bench");

  @Option(names = "--tidelog", hidden = true)
  private Path launcher = Path.of("tidelog");

  private Main() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() {
    Bench bench =
        new Bench(new Fixtures(folder.toAbsolutePath(), shrink), launcher.toAbsolutePath(), runs);
    System.out.printf(
        Locale.ROOT,
        "%d processors, JDK %s. Medians of up to %d runs, with their range.%n%n",
        Runtime.getRuntime().availableProcessors(),
        Runtime.version(),
        runs);
    System.out.println(Result.HEADER);
    int failed = 0;
    for (Workload workload : workloads) {
      try {
        double millis = Probe.millis(() -> workload.run(bench).forEach(System.out::println));
        System.err.printf(Locale.ROOT, "%s took %.0f s.%n", workload, millis / 1000);
      } catch (IOException | RuntimeException failure) {
        // The other workloads are still worth having.
        System.out.println("| " + workload + " | | | | | **failed** |");
        failure.printStackTrace(System.err);
        failed++;
      }
    }
    return failed == 0 ? 0 : 1;
  }
}
