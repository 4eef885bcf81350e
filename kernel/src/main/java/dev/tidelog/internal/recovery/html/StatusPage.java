package dev.tidelog.internal.recovery.html;

import dev.tidelog.recovery.TableResult;
import dev.tidelog.recovery.TableStatus;
import dev.tidelog.storage.Stores;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A warehouse's status as one self-contained page, with the worst table first. */
public final class StatusPage {
  private static final Comparator<TableResult<TableStatus>> WORST_FIRST =
      Comparator.<TableResult<TableStatus>, Boolean>comparing(table -> table.value().isPresent())
          .thenComparing(StatusPage::isOk)
          .thenComparing(StatusPage::ageMillis, Comparator.reverseOrder());

  private StatusPage() {}

  public static String of(
      String location,
      Instant checkedAt,
      @Nullable Duration maxRpo,
      List<TableResult<TableStatus>> tables,
      UnaryOperator<String> wording) {
    List<TableResult<TableStatus>> sorted = tables.stream().sorted(WORST_FIRST).toList();
    long bad = sorted.stream().filter(table -> !isOk(table)).count();
    StringBuilder page =
        new StringBuilder(Html.HEAD)
            .append("<title>Tidelog status</title></head><body><h1>Tidelog status</h1>\n")
            .append(
                bad == 0
                    ? "<p class='verdict ok'>OK: "
                    : "<p class='verdict error'>NOT OK: " + bad + " of ")
            .append(tables.size())
            .append(tables.size() == 1 ? " table" : " tables")
            .append("</p>\n<dl><dt>Folder</dt><dd>")
            .append(Html.text(location))
            .append("</dd><dt>Checked at</dt><dd>")
            .append(checkedAt.truncatedTo(ChronoUnit.SECONDS))
            .append("</dd><dt>Recovery point allowed</dt><dd>")
            .append(maxRpo == null ? "no limit given" : RpoPlot.words(maxRpo.toMillis()))
            .append("</dd></dl>\n");
    List<Map.Entry<String, Long>> ages =
        sorted.stream()
            .filter(table -> ageMillis(table) >= 0)
            .map(table -> Map.entry(table.table(), ageMillis(table)))
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .toList();
    if (!ages.isEmpty()) {
      page.append(
              "<h2>Recovery points</h2><p>The time since each replica was last known to be current: the most that the loss of its source would cost.</p>")
          .append(RpoPlot.of(ages, maxRpo));
    }
    page.append(
        "\n<h2>Tables</h2><table class='status'><tr><th>Table</th><th>Role</th><th>Version</th><th>Committed (UTC)</th><th>Recovery point</th></tr>\n");
    sorted.forEach(table -> row(table, wording, page));
    return page.append("</table></body></html>\n").toString();
  }

  private static void row(
      TableResult<TableStatus> table, UnaryOperator<String> wording, StringBuilder page) {
    page.append("<tr><td><b")
        .append(isOk(table) ? ">" : " class='error'>")
        .append(Html.text(table.table()))
        .append("</b></td>");
    table
        .failure()
        .ifPresent(
            failure ->
                page.append("<td colspan='4' class='error'>Cannot be read. ")
                    .append(
                        Html.text(
                            wording.apply(Stores.redact(String.valueOf(failure.getMessage()))))));
    table
        .value()
        .ifPresent(
            status -> {
              page.append("<td>")
                  .append(
                      status.replicaOf().isEmpty()
                          ? "primary"
                          : status.isAppendOnly() ? "replica, append-only" : "replica")
                  .append("</td><td>")
                  .append(status.latest().version())
                  .append("</td><td>")
                  .append(TimePlot.TIME.format(status.latest().timestamp()))
                  .append("</td><td>")
                  .append(
                      status
                          .rpo()
                          .map(age -> RpoPlot.words(age.toMillis()) + " ago")
                          .orElse(status.replicaOf().isEmpty() ? "none" : "not known"));
              status
                  .findings()
                  .forEach(
                      finding ->
                          page.append(
                                  "</td></tr><tr class='why'><td></td><td colspan='4' class='error'>")
                              .append(
                                  finding
                                      .path()
                                      .map(path -> "<code>" + Html.text(path) + "</code> ")
                                      .orElse(""))
                              .append(
                                  Html.text(
                                      wording.apply(finding.message() + " " + finding.remedy()))));
            });
    page.append("</td></tr>\n");
  }

  private static boolean isOk(TableResult<TableStatus> table) {
    return table.value().filter(TableStatus::isOk).isPresent();
  }

  /** Returns -1 for a table that is no replica. */
  private static long ageMillis(TableResult<TableStatus> table) {
    return table.value().filter(status -> status.replicaOf().isEmpty()).isPresent()
        ? -1
        : table.value().flatMap(TableStatus::rpo).map(Duration::toMillis).orElse(RpoPlot.UNKNOWN);
  }
}
