package dev.tidelog.cli.frame;

import dev.tidelog.Replication;
import dev.tidelog.TableOptions;
import dev.tidelog.Warehouse;
import dev.tidelog.WarehouseReplication;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Units;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.recovery.TableResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The options that make a command run on every table beneath a folder, and the report of such a
 * run.
 */
public final class Recursive {
  @Option(
      names = {"--recursive", "-r"},
      description = "Take a folder, and run on every table at any depth beneath it.")
  private boolean requested;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description =
          "With --recursive, the tables at once. Default: one for each 128 MB of heap, up to 16.")
  private @Nullable Integer parallel;

  public boolean isRequested() {
    return requested;
  }

  public Warehouse warehouse(String location, TableOptions options) {
    Warehouse warehouse = Warehouse.at(location, options);
    return parallel == null ? warehouse : warehouse.withParallelism(parallel);
  }

  public WarehouseReplication each(Replication replication) {
    return parallel == null
        ? replication.recursively()
        : replication.recursively().withParallelism(parallel);
  }

  /** Runs work on the table at a location, or on each beneath it, and prints the result. */
  public Exit run(
      Session session, String location, BiFunction<String, TableOptions, TableReport> work) {
    return requested
        ? print(
            session,
            warehouse(location, session.tableOptions())
                .run(table -> work.apply(table.location(), table.options())))
        : work.apply(location, session.tableOptions()).print(session);
  }

  /** Prints one entry for each table, and returns the worst of their statuses. */
  public static Exit print(Session session, List<TableResult<TableReport>> results) {
    return print(session, results, json -> {});
  }

  /** Does the same, with keys about the whole warehouse at the start of the JSON. */
  public static Exit print(
      Session session, List<TableResult<TableReport>> results, Consumer<JsonMembers> facts) {
    List<Map.Entry<String, TableReport>> reports = new ArrayList<>();
    for (TableResult<TableReport> result : results) {
      TableReport report = result.value().orElseGet(() -> failed(result.failure().orElseThrow()));
      report.warnings().forEach(warning -> session.warn(result.table() + ": " + warning));
      result.failure().ifPresent(thrown -> printFailure(session, result.table(), thrown));
      reports.add(Map.entry(result.table(), report));
    }
    List<Exit> exits = reports.stream().map(entry -> entry.getValue().exit()).toList();
    Exit worst = exits.stream().max(Comparator.naturalOrder()).orElse(Exit.DONE);
    String tally = tally(exits);
    session.report(
        json -> {
          facts.accept(json);
          json.put("ok", worst == Exit.DONE)
              .objects(
                  "tables",
                  reports,
                  (entry, item) ->
                      entry.getValue().json().accept(item.put("table", entry.getKey())));
          if (worst == Exit.FAILED) {
            // A table's own report fails only for files that the store would not delete.
            Failure first =
                results.stream()
                    .flatMap(result -> result.failure().stream())
                    .findFirst()
                    .map(Failure::of)
                    .orElse(
                        new Failure(
                            worst, ErrorCode.STORAGE_FAILURE.name(), "See each table's error."));
            json.object(
                "error",
                error ->
                    error.put("code", first.code()).put("message", tally + " " + first.message()));
          }
        },
        text -> {
          text.table(
              List.of("table", "result"),
              reports,
              entry -> List.of(entry.getKey(), entry.getValue().summary()));
          results.forEach(
              result ->
                  result
                      .value()
                      .filter(report -> report.exit() != Exit.DONE)
                      .ifPresent(
                          report ->
                              report.text().accept(text.blankLine().line(result.table() + ":"))));
          text.blankLine().line(tally);
        });
    return worst;
  }

  /** Prints one table's failure on standard error. */
  public static void printFailure(Session session, String table, Throwable thrown) {
    session.note("error: " + table + ": " + Failure.of(thrown).message());
  }

  private static TableReport failed(Throwable thrown) {
    Failure failure = Failure.of(thrown);
    return new TableReport(
        Exit.FAILED,
        "FAILED (" + failure.code() + ")",
        json ->
            json.put("ok", false)
                .object(
                    "error",
                    error -> error.put("code", failure.code()).put("message", failure.message())),
        text -> {},
        List.of());
  }

  private static String tally(List<Exit> exits) {
    int no = Collections.frequency(exits, Exit.NO);
    int failed = Collections.frequency(exits, Exit.FAILED);
    return Units.count(exits.size(), "table")
        + (no == 0 ? "" : ", " + no + " not OK")
        + (failed == 0 ? "" : ", " + failed + " failed")
        + ".";
  }
}
