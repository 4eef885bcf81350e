package dev.tidelog.cli.writing;

import dev.tidelog.ErasureReport;
import dev.tidelog.Table;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.frame.Where;
import dev.tidelog.cli.text.CommandWords;
import dev.tidelog.cli.text.Text;
import dev.tidelog.cli.text.Units;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "erase",
    description = "Remove rows from every file, giving up the history that holds them.",
    footer = {
      "  tidelog erase customers --where \"email = 'a@example.com'\" --dry-run",
      "  tidelog erase customers --where \"email = 'a@example.com'\" --force"
    })
final class EraseCommand extends TableCommand {
  @Mixin private final Where where = new Where();
  @Mixin private final ApplicationOptions application = new ApplicationOptions();
  @Mixin private final DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    Filter filter =
        where
            .filter(session)
            .orElseThrow(() -> new UsageException("Say which rows to erase with --where."));
    if (!dryRun.isRequested() && !session.isForced()) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "Erasing gives up the table's history for good. Nothing was changed. See what would go with --dry-run, stop other engines' writers, and then pass --force.");
    }
    try (Table table = session.openToChange(location, dryRun)) {
      ErasureReport report = application.applyTo(dryRun.write(table)).erasing(filter).commit();
      List<String> atReplicas = report.atReplicas().stream().map(CommandWords::of).toList();
      Optional<String> failure =
          report.failed().stream()
              .findFirst()
              .map(
                  first ->
                      "The erasure is not complete: "
                          + Units.count(report.failed().size(), "file")
                          + " may still hold the rows, first "
                          + first.path()
                          + " ("
                          + first.reason()
                          + "). Run this again.");
      report
          .unexamined()
          .forEach(
              path ->
                  session.warn(
                      path + " is not the table's own, and stays. See whether it holds the rows."));
      session.report(
          json -> {
            json.put("version", report.version())
                .put("outcome", report.outcome().name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .put("rowsDeleted", report.rowsDeleted())
                .put("earliestVersion", report.earliestVersion())
                .put("givenUp", report.givenUp().map(range -> List.of(range.first(), range.last())))
                .put("deleted", report.deleted())
                .put("unexamined", report.unexamined())
                .put("atReplicas", atReplicas)
                .objects(
                    "failed",
                    report.failed(),
                    (file, object) -> object.put("path", file.path()).put("reason", file.reason()));
            failure.ifPresent(
                message ->
                    json.object(
                        "error",
                        error ->
                            error
                                .put("code", ErrorCode.STORAGE_FAILURE.name())
                                .put("message", message)));
          },
          text -> print(report, atReplicas, text));
      failure.ifPresent(message -> session.note("error: " + message));
      return failure.isPresent() ? Exit.FAILED : Exit.DONE;
    }
  }

  private void print(ErasureReport report, List<String> atReplicas, Text text) {
    text.line(
        switch (report.outcome()) {
          case ALREADY_WRITTEN ->
              "Skipped: the application has already written this version or a later one.";
          case NOTHING_TO_DO -> "Nothing to do: no file of the table holds such a row.";
          case PREVIEW -> "Dry run: would remove " + counts(report);
          case COMMITTED -> "Removed " + counts(report);
        });
    text.line(
        report
            .givenUp()
            .map(
                range ->
                    (range.first() == range.last()
                            ? "Version " + range.first()
                            : "Versions " + range.first() + " to " + range.last())
                        + (dryRun.isRequested()
                            ? " would be given up, with time travel and the change feed. The log would start"
                            : " can no longer be read. The log starts")
                        + " at version "
                        + report.earliestVersion()
                        + ".")
            .orElse("No version is given up."));
    text.line("Copies of the table keep the rows until you act there:");
    atReplicas.forEach(step -> text.line("  " + step));
  }

  private static String counts(ErasureReport report) {
    return Units.count(report.rowsDeleted(), "live row")
        + " and "
        + Units.count(report.deleted().size(), "file")
        + ".";
  }
}
