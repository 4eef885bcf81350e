package dev.tidelog.cli.recovery;

import dev.tidelog.Replication;
import dev.tidelog.WarehouseReplication;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Progress;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableReport;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.Units;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.TableResult;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "copy",
    description = "Copy a table with its history, or bring a replica up to date.",
    footer = {
      "  tidelog copy sales s3a://backup/sales",
      "  tidelog copy lake s3a://backup --recursive --follow --append-only --prune-after 30d",
      "  tidelog copy s3a://backup then --recursive --at '2025-06-03 09:00'",
      "  tidelog copy s3a://backup/sales sales --resync   # fail back",
      "  tidelog copy sales backup --force                # past files that the source has lost"
    })
final class CopyCommand extends PairCommand {
  @Option(names = "--follow", description = "Keep up with the source until stopped.")
  private boolean follow;

  @Option(
      names = "--interval",
      paramLabel = "DURATION",
      description = "With --follow, the pause between looks at the source. The default is 1s.")
  private Duration interval = Duration.ofSeconds(1);

  @Option(
      names = "--prune",
      description = "Also delete what the source has cleaned up and vacuumed.")
  private boolean prune;

  @Option(
      names = "--prune-after",
      paramLabel = "DURATION",
      description = "Prune, but only what has been gone from the source for this long.")
  private @Nullable Duration pruneAfter;

  @Option(
      names = "--append-only",
      description = "From now on, let no copy or repair replace a commit or a file in the replica.")
  private boolean appendOnly;

  @Option(
      names = "--at",
      paramLabel = "TIME",
      description = "Make a writable table with the history up to this time, in a new place.")
  private @Nullable String at;

  @Option(
      names = "--resync",
      description =
          "Set a forked replica's own versions aside under _tidelog, and follow the source.")
  private boolean resync;

  @Option(
      names = "--materialize",
      description = "From now on, also copy the files that a shallow clone names elsewhere.")
  private boolean materialize;

  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    if (follow && dryRun.isRequested()) {
      throw new UsageException("--follow and --dry-run do not go together.");
    }
    if (at != null && (follow || prune || pruneAfter != null || resync || appendOnly)) {
      throw new UsageException(
          "--at makes a new table once, so it cannot follow, prune, resync or be append-only.");
    }
    if (!dryRun.isRequested()) {
      session.requirePlausibleNow();
    }
    Replication replication = replication(session);
    replication = prune ? replication.withPrune() : replication;
    replication = pruneAfter != null ? replication.withPruneAfter(pruneAfter) : replication;
    replication = appendOnly ? replication.withAppendOnly() : replication;
    replication = at != null ? replication.asOf(session.time("--at", at)) : replication;
    replication = materialize ? replication.withMaterialize() : replication;
    replication = resync ? replication.withResync() : replication;
    replication = session.isForced() ? replication.withDamagedFilesSkipped() : replication;
    if (follow) {
      return recursive.isRequested()
          ? follow(recursive.each(replication), session)
          : follow(replication, session);
    } else if (recursive.isRequested()) {
      WarehouseReplication each = recursive.each(replication);
      return print(dryRun.isRequested() ? each.plan() : each.copy(), session);
    }
    CopyReport report;
    try (Progress bar = session.progress("Copying", Progress.Unit.BYTES, -1)) {
      Replication watched =
          replication.withProgress(progress -> bar.advanceTo(progress.bytesCopied()));
      report = dryRun.isRequested() ? watched.plan() : watched.copy();
    }
    return report(report).print(session);
  }

  /** Runs until the process is told to stop, and then reports the sum of all passes. */
  private Exit follow(Replication replication, Session session) {
    AtomicReference<@Nullable CopyReport> total = new AtomicReference<>();
    return untilStopped(
        () ->
            replication.follow(
                interval,
                pass -> {
                  CopyReport before =
                      total.getAndUpdate(sum -> sum == null ? pass : plus(sum, pass));
                  if (before == null || pass.filesCopied() > 0 || !pass.pruned().isEmpty()) {
                    tell("", pass, session);
                  }
                  return true;
                }),
        () ->
            Optional.ofNullable(total.get())
                .map(sum -> report(sum).print(session))
                .orElse(Exit.DONE));
  }

  /** Does the same for a warehouse. A table whose last pass failed is reported as failed. */
  private Exit follow(WarehouseReplication each, Session session) {
    Map<String, CopyReport> totals = new HashMap<>();
    Map<String, TableResult<CopyReport>> last = new ConcurrentSkipListMap<>();
    return untilStopped(
        () ->
            each.follow(
                interval,
                news -> {
                  for (TableResult<CopyReport> result : news) {
                    result.value().ifPresent(pass -> tell(result.table() + ": ", pass, session));
                    result
                        .failure()
                        .ifPresent(
                            failure -> Recursive.printFailure(session, result.table(), failure));
                    last.put(
                        result.table(),
                        result.map(pass -> totals.merge(result.table(), pass, CopyCommand::plus)));
                  }
                  return true;
                }),
        () -> print(List.copyOf(last.values()), session));
  }

  private static Exit untilStopped(Runnable following, Supplier<Exit> reporting) {
    Thread reportOnExit =
        new Thread(
            () -> {
              var unused = reporting.get();
            });
    Runtime.getRuntime().addShutdownHook(reportOnExit);
    try {
      following.run();
    } finally {
      Runtime.getRuntime().removeShutdownHook(reportOnExit);
    }
    return reporting.get();
  }

  private void tell(String prefix, CopyReport pass, Session session) {
    FindingsOutput.warnings(pass.warnings()).forEach(warning -> session.warn(prefix + warning));
    session.say(
        text -> text.line(text.time(session.clock().instant()) + "  " + prefix + summary(pass)));
  }

  private Exit print(List<TableResult<CopyReport>> results, Session session) {
    return Recursive.print(
        session, results.stream().map(result -> result.map(this::report)).toList());
  }

  /** Adds up the counts of two passes. The lists stay those of the first, to bound the memory. */
  private static CopyReport plus(CopyReport sum, CopyReport pass) {
    return new CopyReport(
        pass.version(),
        sum.filesCopied() + pass.filesCopied(),
        sum.bytesCopied() + pass.bytesCopied(),
        sum.pruned(),
        sum.setAside(),
        sum.warnings());
  }

  private TableReport report(CopyReport report) {
    return new TableReport(
        Exit.DONE,
        summary(report),
        json -> {
          json.put("version", report.version())
              .put("filesCopied", report.filesCopied())
              .put("bytesCopied", report.bytesCopied())
              .put("deleted", report.pruned())
              .put("setAside", report.setAside());
          FindingsOutput.put(report.warnings(), json);
        },
        text -> {
          text.line(summary(report));
          report.setAside().forEach(path -> text.line("  set aside  " + path));
          if (dryRun.isRequested()) {
            report.pruned().forEach(path -> text.line("  delete  " + path));
          }
        },
        follow ? List.of() : FindingsOutput.warnings(report.warnings()));
  }

  private String summary(CopyReport report) {
    boolean preview = dryRun.isRequested();
    return (preview ? "Would copy " : "Copied ")
        + Units.count(report.filesCopied(), "file")
        + " ("
        + Units.bytes(report.bytesCopied())
        + ")"
        + (prune || pruneAfter != null
            ? (preview ? " and prune " : " and pruned ")
                + Units.count(report.pruned().size(), "file")
            : "")
        + (at == null ? ". The replica " : ". The new table ")
        + (preview ? "would be" : "is")
        + " at version "
        + report.version()
        + ".";
  }
}
