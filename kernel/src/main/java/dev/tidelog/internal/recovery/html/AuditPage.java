package dev.tidelog.internal.recovery.html;

import dev.tidelog.history.VersionRange;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.TableSummary;
import dev.tidelog.recovery.VerifyReport;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A report as one self-contained page. */
public final class AuditPage {

  private final StringBuilder page = new StringBuilder(Html.HEAD);

  /** Says which table a finding is about, on a page that has two. */
  private Function<Finding, String> side = finding -> "";

  private AuditPage(String title, List<Finding> findings) {
    long errors = findings.stream().filter(Finding::isError).count();
    long warnings = findings.size() - errors;
    page.append("<title>")
        .append(title)
        .append("</title></head><body><h1>")
        .append(title)
        .append("</h1>\n");
    page.append(errors == 0 ? "<p class='verdict ok'>OK: " : "<p class='verdict error'>NOT OK: ")
        .append(errors)
        .append(errors == 1 ? " error, " : " errors, ")
        .append(warnings)
        .append(warnings == 1 ? " warning" : " warnings")
        .append("</p>\n");
  }

  public static String of(CheckReport report) {
    AuditPage page = new AuditPage("Tidelog table check", report.findings());
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("Table", report.table().location());
    facts.put("Latest version", report.table().latestVersion());
    page.facts(facts, report.checkedAt(), report.depth());
    return page.rest(
        List.of(Map.entry("Table", report.table())), report.readableVersions(), report.findings());
  }

  public static String of(VerifyReport report) {
    AuditPage page = new AuditPage("Tidelog replica verification", report.findings());
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put(
        "Source",
        report.source().location() + " (version " + report.source().latestVersion() + ")");
    facts.put(
        "Replica",
        report.replica().location() + " (version " + report.replica().latestVersion() + ")");
    facts.put(
        "Safe version",
        report.safeVersion().isPresent() ? report.safeVersion().getAsLong() : "none");
    facts.put("Lag in versions", report.lagVersions());
    facts.put("Lag in time", seconds(report.lag()));
    facts.put("Recovery point (age of the oldest commit not copied)", seconds(report.rpo()));
    page.side = finding -> "<br>side: " + report.sideOf(finding);
    page.facts(facts, report.checkedAt(), report.depth());
    return page.rest(
        List.of(Map.entry("Source", report.source()), Map.entry("Replica", report.replica())),
        report.readableVersions(),
        report.findings());
  }

  private static String seconds(Duration duration) {
    return BigDecimal.valueOf(duration.toMillis(), 3).toPlainString() + " s";
  }

  private void facts(Map<String, Object> facts, Instant checkedAt, Depth depth) {
    facts.put("Checked at", checkedAt.truncatedTo(ChronoUnit.SECONDS));
    facts.put(
        "Data files",
        switch (depth) {
          case CONTENT -> "read in full";
          case SIZE -> "looked at by size, not read";
          case LOG -> "not looked at";
        });
    pairs(facts);
  }

  private String rest(
      List<Map.Entry<String, TableSummary>> sides,
      List<VersionRange> readable,
      List<Finding> findings) {
    LongSummaryStatistics known = new LongSummaryStatistics();
    for (Map.Entry<String, TableSummary> side : sides) {
      known.accept(side.getValue().latestVersion());
      side.getValue().versions().forEach(version -> known.accept(version.version()));
    }
    readable.forEach(range -> known.accept(range.first()));
    VersionRange versions = new VersionRange(known.getMin(), known.getMax());
    readable(readable, versions);
    page.append(
            "<h2>Commit time and file time</h2><p><span class='key-commit'>&#9679; commit time</span>, by which a version is found, and ")
        .append(
            "<span class='key-file'>&#9675; file time</span>, which a plain copy resets. Times are in UTC.</p>\n");
    sides.forEach(
        side ->
            page.append("<h3>")
                .append(side.getKey())
                .append("</h3>")
                .append(TimePlot.of(side.getValue(), versions))
                .append('\n'));
    findings(findings);
    for (Map.Entry<String, TableSummary> side : sides) {
      page.append("<h2>").append(side.getKey()).append(" properties</h2>");
      pairs(Map.of("Table id", side.getValue().id().orElse("unknown")));
      pairs(new TreeMap<>(side.getValue().properties()));
    }
    return page.append("</body></html>\n").toString();
  }

  private void readable(List<VersionRange> ranges, VersionRange all) {
    page.append("<h2>Readable versions</h2><p>")
        .append(
            ranges.isEmpty()
                ? "None"
                : ranges.stream().map(VersionRange::toString).collect(Collectors.joining(", ")))
        .append(", of versions ")
        .append(all)
        .append(
            "</p><svg viewBox='0 0 900 14' aria-hidden='true'><rect class='all' width='900' height='14'/>");
    double unit = 900.0 / (double) (all.last() - all.first() + 1);
    for (VersionRange range : ranges) {
      page.append(
          String.format(
              Locale.ROOT,
              "<rect class='readable' x='%.1f' width='%.1f' height='14'/>",
              (double) (range.first() - all.first()) * unit,
              Math.max(1, (double) (range.last() - range.first() + 1) * unit)));
    }
    page.append("</svg>\n");
  }

  private void findings(List<Finding> findings) {
    page.append("<h2>Findings</h2>");
    if (findings.isEmpty()) {
      page.append("<p>None.</p>\n");
      return;
    }
    page.append("<table><tr><th>Kind</th><th>Version</th><th>Finding</th></tr>\n");
    for (Finding finding : findings) {
      page.append("<tr><td><b class='")
          .append(finding.severity())
          .append("'>")
          .append(finding.severity())
          .append("</b><br><code>")
          .append(finding.code())
          .append("</code>")
          .append(side.apply(finding))
          .append("</td><td>");
      finding.version().ifPresent(page::append);
      page.append("</td><td>");
      finding
          .path()
          .ifPresent(
              path -> page.append("<p><code>").append(Html.text(path)).append("</code></p>"));
      page.append("<p>")
          .append(Html.text(finding.message()))
          .append("</p><p><b>Remedy:</b> ")
          .append(Html.text(finding.remedy()))
          .append("</p></td></tr>\n");
    }
    page.append("</table>\n");
  }

  private void pairs(Map<String, ?> pairs) {
    page.append("<dl>");
    pairs.forEach(
        (name, value) ->
            page.append("<dt>")
                .append(Html.text(name))
                .append("</dt><dd>")
                .append(Html.text(value))
                .append("</dd>"));
    page.append("</dl>\n");
  }
}
