package dev.tidelog.spark;

import static java.util.Objects.requireNonNull;

import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Warehouse;
import dev.tidelog.WarehouseReplication;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.work.TaskRunner;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** One command of the application, on one table or on each beneath a folder. */
abstract class Step implements Callable<Integer> {
  private final Supplier<SparkSession> session;

  @Option(
      names = {"--recursive", "-r"},
      description = "Take a folder, and run on every table at any depth beneath it.")
  boolean recursive;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description =
          "With --recursive, the tables at once. Default: one for each 128 MB of the driver's heap, up to 16.")
  private @Nullable Integer parallel;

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

  final int print(Report report) {
    return report.print(out(), "");
  }

  /** Prints each table's report under its name, and returns the worst of their statuses. */
  final <T> int print(List<TableResult<T>> results, Function<T, Report> describe) {
    List<Integer> statuses = new ArrayList<>();
    for (TableResult<T> result : results) {
      out().println("table: " + Report.printable(result.table()));
      statuses.add(
          result
              .value()
              .map(describe)
              .orElseGet(() -> Report.of(result.failure().orElseThrow()))
              .print(out(), "  "));
    }
    return print(
        new Report(statuses.stream().reduce(Report.DONE, Math::max))
            .add("tables", statuses.size())
            .add("tablesNotOk", Collections.frequency(statuses, Report.NO))
            .add("tablesFailed", Collections.frequency(statuses, Report.FAILED)));
  }

  /** Runs work on the table at a path, or on each beneath it, and prints the result. */
  final int onTables(SparkSession spark, String path, BiFunction<Table, TaskRunner, Report> work) {
    TaskRunner runner = SparkRunner.on(spark);
    BiFunction<String, TableOptions, Report> onOne =
        (location, options) -> {
          try (Table table = Table.open(location, options)) {
            return work.apply(table, runner);
          }
        };
    String location = SparkTables.location(spark, path);
    if (!recursive) {
      return print(onOne.apply(location, SparkTables.options(spark)));
    }
    Warehouse warehouse = Warehouse.at(location, SparkTables.options(spark)).withRunner(runner);
    return print(
        (parallel == null ? warehouse : warehouse.withParallelism(parallel))
            .run(table -> onOne.apply(table.location(), table.options())),
        report -> report);
  }

  final WarehouseReplication each(Replication replication) {
    return parallel == null
        ? replication.recursively()
        : replication.recursively().withParallelism(parallel);
  }

  final ParameterException wrongUsage(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }

  static Replication replication(SparkSession spark, String source, String replica) {
    return Replication.between(
            SparkTables.location(spark, source),
            SparkTables.location(spark, replica),
            SparkTables.options(spark))
        .withRunner(SparkRunner.on(spark));
  }

  private PrintWriter out() {
    return requireNonNull(spec).commandLine().getOut();
  }
}
