package dev.tidelog.recovery;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * How all tables beneath a folder stand. Only Tidelog implements this, and later releases may add
 * methods.
 */
public interface WarehouseStatus {
  /** Returns each table's status, or why it could not be read, in order of path. */
  List<TableResult<TableStatus>> tables();

  /** Tells whether every table could be read, and is OK. */
  default boolean isOk() {
    return tables().stream().allMatch(table -> table.value().filter(TableStatus::isOk).isPresent());
  }

  /**
   * Returns gauges in Prometheus's text format. A recovery point that is not known is {@code +Inf}.
   */
  String toPrometheus();

  /**
   * Returns one self-contained page, with the worst table first.
   *
   * @param wording changes each message and remedy before it is shown
   */
  String toHtml(UnaryOperator<String> wording);

  default String toHtml() {
    return toHtml(UnaryOperator.identity());
  }
}
