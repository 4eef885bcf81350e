package dev.tidelog;

import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.recovery.copy.CopySettings.Option;
import dev.tidelog.internal.warehouse.FolderPair;
import dev.tidelog.internal.warehouse.WarehouseFollower;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Cut;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.recovery.VerifyReport;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse and its replica, from {@link Replication#recursively}. Each table is copied to the
 * same path below the replica's folder, with the options of that replication. Immutable.
 *
 * <pre>{@code
 * List<TableResult<CopyReport>> copied = Replication.between("/data", "s3a://backup/data").recursively().copy();
 * }</pre>
 *
 * <p>One table's failure stops no other. A replica whose table has vanished at the source is kept,
 * and has a result that failed with {@code NOT_A_TABLE}.
 */
public final class WarehouseReplication {
  private final Replication each;
  private final Warehouse source;
  private final Warehouse replica;
  private final @Nullable Cut cut;

  WarehouseReplication(Replication each, Warehouse source, Warehouse replica, @Nullable Cut cut) {
    this.each = each;
    this.source = source;
    this.replica = replica;
    this.cut = cut;
  }

  /** Sets how many tables are worked on at once; see {@link Warehouse#withParallelism}. */
  public WarehouseReplication withParallelism(int tables) {
    return new WarehouseReplication(each, source.withParallelism(tables), replica, cut);
  }

  /**
   * Makes {@link #copy} produce writable tables of exactly a cut's versions, as {@link
   * Replication#asOf} does for an instant.
   */
  public WarehouseReplication asOf(Cut versions) {
    return new WarehouseReplication(each.asOf(versions.instant()), source, replica, versions);
  }

  /** Reports what {@link #copy} would do, and changes nothing. */
  public List<TableResult<CopyReport>> plan() {
    return copy(each.with(Option.PREVIEW));
  }

  /**
   * Copies each table. One that has nothing new costs four requests. A copy as of a time has no
   * result for a table that did not exist yet, and fails with {@code TIME_BEFORE_EARLIEST} if none
   * did.
   */
  public List<TableResult<CopyReport>> copy() {
    return copy(each);
  }

  private List<TableResult<CopyReport>> copy(Replication how) {
    Cut versions = cut;
    if (versions != null) {
      Map<String, Cut.Entry> entries = new TreeMap<>();
      versions.tables().forEach(entry -> entries.put(entry.table(), entry));
      return withBoth(
          folders ->
              folders.restore(
                  entries.keySet(),
                  table ->
                      (from, to) -> how.restore(from, requireNonNull(entries.get(table)), to)));
    }
    List<TableResult<CopyReport>> results =
        withBoth(folders -> folders.copy(how.restores(), how.with(Option.GLANCE)::copy)).stream()
            .filter(result -> result.value().map(Optional::isPresent).orElse(true))
            .map(result -> result.map(Optional::orElseThrow))
            .toList();
    if (results.isEmpty()) {
      throw how.tooEarly("No table in " + source + " existed");
    }
    return results;
  }

  /**
   * Keeps copying, new tables too, until {@code carryOn} returns false or the thread is
   * interrupted. A table that fails is tried again, after up to a minute.
   *
   * @param carryOn is asked after each pause, with what is new: each table's first result, each
   *     copy that changed something, and each failure that differs from the last
   */
  public void follow(Duration pause, Predicate<List<TableResult<CopyReport>>> carryOn) {
    each.requireLatest("follow");
    var unused =
        withBoth(
            folders -> {
              new WarehouseFollower(folders, each.with(Option.GLANCE)::settings, pause)
                  .run(carryOn);
              return true;
            });
  }

  /**
   * Judges each table's replica. A table that was never copied is not OK. At any depth but {@link
   * Depth#LOG} that includes a table inside another, which {@link #copy} leaves out.
   */
  public List<TableResult<VerifyReport>> verify(Depth depth) {
    return verifyEach(depth, null);
  }

  /** Does the same with a limit; see {@link Replication#verify(Depth, Duration)}. */
  public List<TableResult<VerifyReport>> verify(Depth depth, Duration maxLag) {
    return verifyEach(depth, maxLag);
  }

  private List<TableResult<VerifyReport>> verifyEach(Depth depth, @Nullable Duration maxLag) {
    return withBoth(
        folders -> folders.verify(depth, (from, to) -> each.verify(from, to, depth, maxLag)));
  }

  private <T> T withBoth(Function<FolderPair, T> work) {
    return source.withFolder(
        from ->
            replica.withFolder(to -> work.apply(new FolderPair(from, to, source.parallelism()))));
  }
}
