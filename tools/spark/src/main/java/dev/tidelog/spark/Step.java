package dev.tidelog.spark;

import static java.util.Objects.requireNonNull;

import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.recovery.Finding;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/**
 * One command of the application. It prints a line of the form {@code key: value} for each fact.
 */
abstract class Step implements Callable<Integer> {
  static final int DONE = 0;
  static final int NO = 1;
  static final int FAILED = 3;

  private final Supplier<SparkSession> session;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  @Spec private @Nullable CommandSpec spec;

  Step(Supplier<SparkSession> session) {
    this.session = session;
  }

  /** Does the work, and returns the exit status. */
  abstract int run(SparkSession spark);

  @Override
  public final Integer call() {
    return run(session.get());
  }

  final void print(String key, Object value) {
    requireNonNull(spec).commandLine().getOut().println(key + ": " + printable(value.toString()));
  }

  final void print(Finding finding) {
    print(
        finding.severity().toString(),
        finding.code()
            + finding.path().map(path -> " " + path).orElse("")
            + ": "
            + finding.message()
            + " "
            + finding.remedy());
  }

  final ParameterException wrongUsage(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }

  static Table open(SparkSession spark, String path) {
    return Table.open(SparkTables.location(spark, path), SparkTables.options(spark));
  }

  static Replication replication(SparkSession spark, String source, String replica) {
    return Replication.between(
            SparkTables.location(spark, source),
            SparkTables.location(spark, replica),
            SparkTables.options(spark))
        .withRunner(SparkRunner.on(spark));
  }

  /** A file's name must not forge a line of the output, or steer a terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }
}
