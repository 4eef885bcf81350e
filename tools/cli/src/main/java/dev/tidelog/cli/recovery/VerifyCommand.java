package dev.tidelog.cli.recovery;

import dev.tidelog.Replication;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.text.Units;
import dev.tidelog.recovery.VerifyReport;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Prove that a replica, made by any tool, reads as its source does.",
    footer = {
      "  tidelog verify sales s3a://backup/sales --max-lag 15m",
      "  tidelog verify sales backup --deep --html report.html"
    })
final class VerifyCommand extends PairCommand {
  @Option(
      names = "--max-lag",
      paramLabel = "DURATION",
      description =
          "Fail if the replica's latest commit is older than the source's by more than this.")
  private @Nullable Duration maxLag;

  @Mixin private AuditOptions options = new AuditOptions();

  @Override
  protected Exit run(Session session) {
    Replication replication = replication(session);
    VerifyReport report =
        maxLag == null
            ? replication.verify(options.depth())
            : replication.verify(options.depth(), maxLag);
    options.writePage(report::toHtml);
    session.report(
        json -> {
          json.put("ok", report.isOk())
              .put("safeVersion", report.safeVersion())
              .put("readableVersions", AuditOptions.pairs(report.readableVersions()))
              .put("lagVersions", report.lagVersions())
              .put("lagMillis", report.lag().toMillis());
          FindingsOutput.put(report.findings(), json);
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
          FindingsOutput.print(report.findings(), text.pairs(pairs));
        });
    return report.isOk() ? Exit.DONE : Exit.NO;
  }
}
