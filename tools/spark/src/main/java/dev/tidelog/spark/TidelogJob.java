package dev.tidelog.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * The {@code spark-submit} application. Its exit statuses are those of the {@code tidelog} command.
 */
@Command(
    name = "spark-submit tidelog-spark.jar",
    description = "Runs Tidelog's file work on Spark's executors.")
public final class TidelogJob {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private TidelogJob() {}

  /** Runs one command in a session of its own, which starts only if the arguments are right. */
  public static void main(String[] arguments) {
    PrintWriter out = new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true);
    List<SparkSession> started = new ArrayList<>();
    Supplier<SparkSession> session =
        () -> {
          started.add(SparkSession.builder().getOrCreate());
          return started.get(0);
        };
    int status;
    try {
      status = run(session, out, arguments);
    } finally {
      started.forEach(SparkSession::stop);
    }
    // Return normally on success: a cluster manager counts any System.exit as a failure.
    if (status != Report.DONE) {
      System.exit(status);
    }
  }

  static int run(Supplier<SparkSession> session, PrintWriter out, String... arguments) {
    return new CommandLine(new TidelogJob())
        .addSubcommand(new CopyStep(session))
        .addSubcommand(new VerifyStep(session))
        .addSubcommand(new VacuumStep(session))
        .addSubcommand(new RetainStep(session))
        .registerConverter(Duration.class, TidelogJob::duration)
        .setExpandAtFiles(false)
        .setOut(out)
        .setErr(out)
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> Report.of(failure).print(out, ""))
        .execute(arguments);
  }

  private static Duration duration(String text) {
    Matcher parts = Pattern.compile("([0-9]{1,7})([smhd])").matcher(text);
    if (!parts.matches()) {
      throw new CommandLine.TypeConversionException(
          "'" + Report.printable(text) + "' is not a duration. Write 90s, 15m, 36h or 7d.");
    }
    ChronoUnit unit =
        switch (parts.group(2)) {
          case "s" -> ChronoUnit.SECONDS;
          case "m" -> ChronoUnit.MINUTES;
          case "h" -> ChronoUnit.HOURS;
          default -> ChronoUnit.DAYS;
        };
    return Duration.of(Long.parseLong(parts.group(1)), unit);
  }
}
