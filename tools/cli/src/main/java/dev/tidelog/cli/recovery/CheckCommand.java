package dev.tidelog.cli.recovery;

import dev.tidelog.Recovery;
import dev.tidelog.cli.frame.Exit;
import dev.tidelog.cli.frame.Recursive;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.TableCommand;
import dev.tidelog.cli.frame.TableReport;
import dev.tidelog.cli.text.CommandWords;
import dev.tidelog.recovery.CheckReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "check",
    description = "Find all damage in one table, and the versions that still read.",
    footer = {"  tidelog check sales", "  tidelog check sales --deep --html report.html"})
final class CheckCommand extends TableCommand {
  @Mixin private AuditOptions options = new AuditOptions();

  @Mixin private Recursive recursive = new Recursive();

  @Override
  protected Exit run(Session session) {
    options.requireNoPageFor(recursive);
    return recursive.run(
        session,
        location,
        table -> report(Recovery.at(table, session.tableOptions()).check(options.depth())));
  }

  private TableReport report(CheckReport report) {
    options.writePage(
        () ->
            new CheckReport(
                    report.table(),
                    report.checkedAt(),
                    report.depth(),
                    report.readableVersions(),
                    CommandWords.of(report.findings()))
                .toHtml());
    return new TableReport(
        report.isOk() ? Exit.DONE : Exit.NO,
        AuditOptions.verdict(report.findings()) + ", version " + report.table().latestVersion(),
        json -> {
          json.put("ok", report.isOk())
              .put("version", report.table().latestVersion())
              .put("readableVersions", AuditOptions.pairs(report.readableVersions()));
          FindingsOutput.put(report.findings(), json);
        },
        text -> {
          Map<String, String> pairs = new LinkedHashMap<>();
          pairs.put("Verdict", AuditOptions.verdict(report.findings()));
          pairs.put("Latest version", Long.toString(report.table().latestVersion()));
          pairs.put("Readable versions", AuditOptions.words(report.readableVersions()));
          FindingsOutput.print(report.findings(), text.pairs(pairs));
        },
        List.of());
  }
}
