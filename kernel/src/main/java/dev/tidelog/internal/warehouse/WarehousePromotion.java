package dev.tidelog.internal.warehouse;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.recovery.Promotion;
import dev.tidelog.internal.recovery.audit.Checker;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.PromotionReport;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.storage.Stores;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Fails a warehouse over: it checks every table, and only then promotes the first. A table that is
 * no replica stays as it is, so a run that died is simply run again.
 */
public final class WarehousePromotion {
  private WarehousePromotion() {}

  /**
   * Returns a result for each table. If {@code forced}, it promotes what can be although some table
   * is damaged.
   */
  public static List<TableResult<PromotionReport>> run(
      Folder folder, int parallelism, boolean forced, boolean preview) {
    TableSearch search = folder.search().requireAny(folder.root());
    List<TableResult<PromotionReport>> checked =
        EachTable.run(
            folder.environment(),
            search,
            parallelism,
            name -> folder.with(name, table -> check(table, forced, preview)));
    List<String> failed =
        checked.stream()
            .filter(result -> result.failure().isPresent())
            .map(TableResult::table)
            .toList();
    if (!failed.isEmpty() && !forced) {
      TidelogException held =
          new TidelogException(
              ErrorCode.UNSAFE_OPERATION,
              "No table was promoted, because "
                  + failed.get(0)
                  + (failed.size() > 1 ? " and " + (failed.size() - 1) + " more" : "")
                  + " did not pass the check. Repair that first, or promote what can be with Warehouse.promoteDespiteDamage.");
      return checked.stream()
          .map(
              result ->
                  result.value().flatMap(PromotionReport::promotedFrom).isPresent()
                      ? TableResult.<PromotionReport>failed(result.table(), held)
                      : result)
          .toList();
    } else if (preview) {
      return checked;
    }
    Map<String, TableResult<PromotionReport>> results = new TreeMap<>();
    checked.forEach(result -> results.put(result.table(), result));
    List<String> passed =
        checked.stream()
            .filter(result -> result.value().isPresent())
            .map(TableResult::table)
            .toList();
    EachTable.run(
            folder.environment(), passed, parallelism, name -> folder.with(name, Promotion::run))
        .forEach(
            promoted -> {
              PromotionReport before =
                  requireNonNull(results.get(promoted.table())).value().orElseThrow();
              results.put(
                  promoted.table(),
                  promoted.map(
                      version ->
                          new PromotionReport(version, before.promotedFrom(), before.findings())));
            });
    return List.copyOf(results.values());
  }

  private static PromotionReport check(TableContext table, boolean forced, boolean preview) {
    LogState head = table.log().latest().requireReadable();
    Optional<String> source = head.replicaOf().map(Stores::redact);
    if (source.isEmpty()) {
      return new PromotionReport(head.version(), source, List.of());
    }
    if (!preview) {
      table.root().requireWritable();
    }
    List<Finding> faults = Checker.beforePromotion(table);
    Optional<Finding> error = faults.stream().filter(Finding::isError).findFirst();
    if (error.isPresent() && !forced) {
      throw new TidelogException(
          error.get().code().name().startsWith("FILE_")
              ? ErrorCode.CORRUPT_DATA
              : ErrorCode.CORRUPT_LOG,
          table.root()
              + " is damaged. "
              + error.get().path().map(path -> path + ": ").orElse("")
              + error.get().message()
              + " "
              + error.get().remedy());
    }
    return new PromotionReport(head.version(), source, faults);
  }
}
