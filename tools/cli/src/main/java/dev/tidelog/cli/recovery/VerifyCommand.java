package dev.tidelog.cli.recovery;

import dev.tidelog.Replication;
import dev.tidelog.WarehouseReplication;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableReport;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.CommandWords;
import dev.tidelog.cli.text.Units;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.VerifyReport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Prove that a replica, made by any tool, reads as its source does.",
    footer = {
      "  tidelog verify sales s3a://backup/sales --max-rpo 15m",
      "  tidelog verify sales backup --deep --html report.html"
    })
final class VerifyCommand extends PairCommand {
  @Option(
      names = "--max-rpo",
      paramLabel = "DURATION",
      description = "Fail if the oldest commit that the replica lacks is older than this.")
  private @Nullable Duration maxRpo;

  @Option(names = "--log-only", description = "Judge the logs alone, and look at no data file.")
  private boolean logOnly;

  @Option(
      names = "--max-lag",
      paramLabel = "DURATION",
      description =
          "Fail if the replica's latest commit is older than the source's by more than this. For an alarm, use --max-rpo.")
  private @Nullable Duration maxLag;

  @Mixin private AuditOptions options = new AuditOptions();

  @Override
  protected Exit run(Session session) {
    if (logOnly && options.depth() == Depth.CONTENT) {
      throw new UsageException("--log-only and --deep do not go together.");
    }
    Depth depth = logOnly ? Depth.LOG : options.depth();
    Replication replication = replication(session);
    replication = maxRpo == null ? replication : replication.withMaxRpo(maxRpo);
    options.page.requireNoneFor(recursive);
    if (recursive.isRequested()) {
      WarehouseReplication each = recursive.each(replication);
      return Recursive.print(
          session,
          (maxLag == null ? each.verify(depth) : each.verify(depth, maxLag))
              .stream().map(result -> result.map(VerifyCommand::report)).toList());
    }
    VerifyReport report =
        maxLag == null ? replication.verify(depth) : replication.verify(depth, maxLag);
    options.page.write(() -> inCommandWords(report).toHtml());
    return report(report).print(session);
  }

  private static TableReport report(VerifyReport report) {
    return new TableReport(
        report.isOk() ? Exit.DONE : Exit.NO,
        AuditOptions.verdict(report.findings())
            + ", "
            + Units.count(report.lagVersions(), "version")
            + " behind",
        json -> {
          json.put("ok", report.isOk())
              .put("safeVersion", report.safeVersion())
              .put("readableVersions", AuditOptions.pairs(report.readableVersions()))
              .put("lagVersions", report.lagVersions())
              .put("lagMillis", report.lag().toMillis())
              .put("rpoMillis", report.rpo().toMillis());
          FindingsOutput.put(
              report.findings(),
              json,
              (finding, item) -> item.put("side", report.sideOf(finding).toString()));
        },
        text -> {
          Map<String, String> pairs = new LinkedHashMap<>();
          pairs.put("Verdict", AuditOptions.verdict(report.findings()));
          pairs.put(
              "Safe version",
              report.safeVersion().isPresent()
                  ? Long.toString(report.safeVersion().getAsLong())
                  : "none");
          pairs.put("Readable versions", AuditOptions.words(report.readableVersions()));
          pairs.put(
              "Lag",
              Units.count(report.lagVersions(), "version") + ", " + Units.duration(report.lag()));
          pairs.put(
              "Recovery point",
              report.rpo().isZero() ? "now" : Units.duration(report.rpo()) + " ago");
          FindingsOutput.print(
              report.findings(), text.pairs(pairs), finding -> " (" + report.sideOf(finding) + ")");
        },
        List.of());
  }

  private static VerifyReport inCommandWords(VerifyReport report) {
    return new VerifyReport(
        report.source(),
        report.replica(),
        report.checkedAt(),
        report.depth(),
        report.safeVersion(),
        report.readableVersions(),
        report.lagVersions(),
        report.lag(),
        CommandWords.of(report.findings()));
  }
}
