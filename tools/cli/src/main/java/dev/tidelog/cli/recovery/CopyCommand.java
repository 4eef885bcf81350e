package dev.tidelog.cli.recovery;

import static java.util.Objects.requireNonNull;

import dev.tidelog.Replication;
import dev.tidelog.cli.frame.DryRun;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Progress;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.Units;
import dev.tidelog.recovery.CopyReport;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "copy",
    description = "Copy a table with its history, or bring a replica up to date.",
    footer = {
      "  tidelog copy sales s3a://backup/sales",
      "  tidelog copy sales s3a://backup/sales --follow --prune",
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
      names = "--resync",
      description =
          "Set a forked replica's own versions aside under _tidelog, and follow the source.")
  private boolean resync;

  @Mixin private DryRun dryRun = new DryRun();

  @Override
  protected Exit run(Session session) {
    if (follow && dryRun.isRequested()) {
      throw new UsageException("--follow and --dry-run do not go together.");
    }
    if (!dryRun.isRequested()) {
      session.requirePlausibleNow();
    }
    Replication replication = replication(session);
    replication = prune ? replication.withPrune() : replication;
    replication = resync ? replication.withResync() : replication;
    replication = session.isForced() ? replication.withDamagedFilesSkipped() : replication;
    if (follow) {
      follow(replication, session);
      return Exit.DONE;
    }
    CopyReport report;
    try (Progress bar = session.progress("Copying", Progress.Unit.BYTES, -1)) {
      Replication watched =
          replication.withProgress(progress -> bar.advanceTo(progress.bytesCopied()));
      report = dryRun.isRequested() ? watched.plan() : watched.copy();
    }
    FindingsOutput.warn(report.warnings(), session);
    report(report, session);
    return Exit.DONE;
  }

  /** Runs until the process is told to stop, and then reports the sum of all passes. */
  private void follow(Replication replication, Session session) {
    AtomicReference<@Nullable CopyReport> total = new AtomicReference<>();
    Thread reportOnExit =
        new Thread(() -> Optional.ofNullable(total.get()).ifPresent(sum -> report(sum, session)));
    Runtime.getRuntime().addShutdownHook(reportOnExit);
    try {
      replication.follow(
          interval,
          pass -> {
            CopyReport before = total.getAndUpdate(sum -> sum == null ? pass : plus(sum, pass));
            if (before == null || pass.filesCopied() > 0 || !pass.pruned().isEmpty()) {
              FindingsOutput.warn(pass.warnings(), session);
              session.say(
                  text -> text.line(text.time(session.clock().instant()) + "  " + summary(pass)));
            }
            return true;
          });
    } finally {
      Runtime.getRuntime().removeShutdownHook(reportOnExit);
    }
    report(requireNonNull(total.get()), session);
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

  private void report(CopyReport report, Session session) {
    session.report(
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
        });
  }

  private String summary(CopyReport report) {
    boolean preview = dryRun.isRequested();
    return (preview ? "Would copy " : "Copied ")
        + Units.count(report.filesCopied(), "file")
        + " ("
        + Units.bytes(report.bytesCopied())
        + ")"
        + (prune
            ? (preview ? " and prune " : " and pruned ")
                + Units.count(report.pruned().size(), "file")
            : "")
        + ". The replica "
        + (preview ? "would be" : "is")
        + " at version "
        + report.version()
        + ".";
  }
}
