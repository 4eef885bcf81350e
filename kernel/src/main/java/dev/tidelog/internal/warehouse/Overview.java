package dev.tidelog.internal.warehouse;

import dev.tidelog.internal.recovery.html.StatusPage;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.recovery.TableStatus;
import dev.tidelog.recovery.WarehouseStatus;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse's status, and its gauges.
 *
 * @param location the folder, as a message would name it
 */
public record Overview(
    String location,
    Instant checkedAt,
    @Nullable Duration maxRpo,
    List<TableResult<TableStatus>> tables)
    implements WarehouseStatus {
  @Override
  public String toHtml(UnaryOperator<String> wording) {
    return StatusPage.of(location, checkedAt, maxRpo, tables, wording);
  }

  @Override
  public String toPrometheus() {
    StringBuilder text = new StringBuilder();
    // A table that cannot be read may be a replica, and an alarm on this gauge must not miss it.
    gauge(
        text,
        "rpo_seconds",
        "Time since the replica was last known to be current.",
        Optional.of("+Inf"),
        status ->
            status
                .replicaOf()
                .map(source -> status.rpo().map(age -> seconds(age.toMillis())).orElse("+Inf")));
    gauge(
        text,
        "ok",
        "1 if the table can be read and nothing is found against it.",
        Optional.of("0"),
        status -> Optional.of(status.isOk() ? "1" : "0"));
    gauge(
        text,
        "replica",
        "1 for a replica, and 0 for a table of its own.",
        Optional.empty(),
        status -> Optional.of(status.replicaOf().isPresent() ? "1" : "0"));
    gauge(
        text,
        "version",
        "The latest version.",
        Optional.empty(),
        status -> Optional.of(Long.toString(status.latest().version())));
    gauge(
        text,
        "commit_timestamp_seconds",
        "When the latest version was committed.",
        Optional.empty(),
        status -> Optional.of(seconds(status.latest().timestamp().toEpochMilli())));
    return text.toString();
  }

  private void gauge(
      StringBuilder text,
      String name,
      String help,
      Optional<String> ifUnreadable,
      Function<TableStatus, Optional<String>> value) {
    text.append("# HELP tidelog_")
        .append(name)
        .append(' ')
        .append(help)
        .append("\n# TYPE tidelog_")
        .append(name)
        .append(" gauge\n");
    for (TableResult<TableStatus> table : tables) {
      table
          .value()
          .map(value)
          .orElse(ifUnreadable)
          .ifPresent(
              number ->
                  text.append("tidelog_")
                      .append(name)
                      .append("{table=\"")
                      .append(label(table.table()))
                      .append("\"} ")
                      .append(number)
                      .append('\n'));
    }
  }

  /** A table that was named alone goes by its folder's name. */
  private String label(String table) {
    String name =
        table.equals(TableSearch.ITSELF)
            ? location.substring(location.lastIndexOf('/') + 1)
            : table;
    return name.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
  }

  private static String seconds(long millis) {
    return BigDecimal.valueOf(millis, 3).toPlainString();
  }
}
