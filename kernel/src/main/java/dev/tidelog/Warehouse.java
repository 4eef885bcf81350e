package dev.tidelog;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.recovery.CutEntries;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.warehouse.EachTable;
import dev.tidelog.internal.warehouse.Folder;
import dev.tidelog.internal.warehouse.Overview;
import dev.tidelog.internal.warehouse.Standing;
import dev.tidelog.internal.warehouse.TableSearch;
import dev.tidelog.internal.warehouse.WarehousePromotion;
import dev.tidelog.recovery.Cut;
import dev.tidelog.recovery.PromotionReport;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.recovery.WarehouseStatus;
import dev.tidelog.storage.Stores;
import dev.tidelog.work.TaskRunner;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder with tables at any depth. It is searched anew by each call, and holds nothing open
 * between calls. One table's failure stops no other.
 *
 * <pre>{@code
 * for (TableResult<CheckReport> result :
 *     Warehouse.at("s3a://lake/gold")
 *         .run(table -> Recovery.at(table.location(), table.options()).check(Depth.SIZE))) {
 *   System.out.println(result.table() + " " + result.value().map(CheckReport::isOk));
 * }
 * }</pre>
 *
 * <p>The search enters no table and no folder whose name starts with a dot, and follows a link only
 * if that leads straight to a table.
 */
public final class Warehouse {
  /**
   * One table, for the length of a {@link #run}.
   *
   * @param name its path below the folder
   * @param options to open it with, so that all tables share their connections and one limit on
   *     requests
   */
  public record Member(String name, String location, TableOptions options) {}

  private final URI root;
  private final TableOptions options;
  private final int parallelism;
  private final @Nullable TaskRunner runner;

  private Warehouse(URI root, TableOptions options, int parallelism, @Nullable TaskRunner runner) {
    this.root = root;
    this.options = options;
    this.parallelism = parallelism;
    this.runner = runner;
  }

  /** Names a folder by path or URI. */
  public static Warehouse at(String location) {
    return at(location, TableOptions.defaults());
  }

  /** Does the same, with the options under which it and its tables are opened. */
  public static Warehouse at(String location, TableOptions options) {
    try {
      return new Warehouse(Stores.locate(location), options, EachTable.defaultParallelism(), null);
    } catch (IllegalArgumentException e) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT, Stores.redact(String.valueOf(e.getMessage())));
    }
  }

  /**
   * Sets how many tables are worked on at once. The default is one for each 128 MB of heap, up to
   * 16.
   */
  public Warehouse withParallelism(int tables) {
    if (tables < 1) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "At least 1 table must be worked on at once, not " + tables + ".");
    }
    return new Warehouse(root, options, tables, runner);
  }

  /** Hands the search for tables to a runner. The work on each table still runs in this process. */
  public Warehouse withRunner(TaskRunner newRunner) {
    return new Warehouse(root, options, parallelism, newRunner);
  }

  /**
   * Returns the tables' paths below the folder, in order, or {@code "."} if the folder is itself a
   * table. It fails with {@code NOT_A_TABLE} if there is none, and if any folder cannot be listed.
   */
  public List<String> tables() {
    return withFolder(folder -> folder.search().requireAny(folder.root()).requireAll());
  }

  /** Returns the URI of a table, given its path below the folder. */
  public String locationOf(String table) {
    return TableSearch.locationOf(root, table);
  }

  /**
   * Runs work on each table, on several threads, and returns the results in order of path. A folder
   * that cannot be listed has a failed result too. It fails with {@code NOT_A_TABLE} if there is no
   * table.
   */
  public <T> List<TableResult<T>> run(Function<Member, T> work) {
    return withFolder(
        (folder, shared) ->
            EachTable.run(
                folder.environment(),
                folder.search().requireAny(folder.root()),
                parallelism,
                name -> work.apply(new Member(name, locationOf(name), shared))));
  }

  TableOptions options() {
    return options;
  }

  /**
   * Returns how each table stands. It needs no source, so it works on a replica after a disaster.
   */
  public WarehouseStatus status() {
    return overview(null);
  }

  /**
   * Does the same. A table is not OK unless it is a replica that was known to be current within
   * {@code maxRpo}.
   */
  public WarehouseStatus status(Duration maxRpo) {
    return overview(maxRpo);
  }

  private WarehouseStatus overview(@Nullable Duration maxRpo) {
    return withFolder(
        folder ->
            new Overview(
                folder.root().toString(),
                folder.environment().clock().instant(),
                maxRpo,
                each(folder, (name, table) -> Standing.of(table, maxRpo))));
  }

  /** Reports what {@link #promote} would do, and changes nothing. */
  public List<TableResult<PromotionReport>> planPromotion() {
    return withFolder(folder -> WarehousePromotion.run(folder, parallelism, false, true));
  }

  /**
   * Checks every replica by sizes, and then makes each a table of its own. If any is damaged or
   * cannot be read, none is promoted and all fail. Tables that are no replicas stay as they are, so
   * it can be run again.
   */
  public List<TableResult<PromotionReport>> promote() {
    return withFolder(folder -> WarehousePromotion.run(folder, parallelism, false, false));
  }

  /** Does the same, but promotes every replica that can be read, and reports what each lacks. */
  public List<TableResult<PromotionReport>> promoteDespiteDamage() {
    return withFolder(folder -> WarehousePromotion.run(folder, parallelism, true, false));
  }

  /**
   * Returns the version that each table had at an instant, without the tables that did not exist
   * yet. It changes nothing, and fails if any table cannot answer: with {@code TIME_AFTER_LATEST}
   * for a replica that was not known to be current then.
   */
  public Cut cut(Instant instant) {
    return withFolder(
        folder ->
            Cut.of(
                instant,
                values(each(folder, (name, table) -> CutEntries.at(table, name, instant))).stream()
                    .flatMap(Optional::stream)
                    .toList()));
  }

  /**
   * Returns a final cut of the same tables at the same instant. Each table that has no commit since
   * then gets an empty one. A version is newer than in {@code cut} if a slow writer's commit has
   * come in between.
   */
  public Cut makeFinal(Cut cut) {
    List<String> open =
        cut.tables().stream().filter(entry -> !entry.isFinal()).map(Cut.Entry::table).toList();
    List<Cut.Entry> closed =
        withFolder(
            folder ->
                values(
                    EachTable.run(
                        folder.environment(),
                        open,
                        parallelism,
                        name ->
                            folder.with(
                                name, table -> CutEntries.madeFinal(table, name, cut.instant())))));
    return Cut.of(
        cut.instant(),
        Stream.concat(cut.tables().stream().filter(Cut.Entry::isFinal), closed.stream()).toList());
  }

  private <T> List<TableResult<T>> each(Folder folder, BiFunction<String, TableContext, T> work) {
    return EachTable.run(
        folder.environment(),
        folder.search().requireAny(folder.root()),
        parallelism,
        name -> folder.with(name, table -> work.apply(name, table)));
  }

  private static <T> List<T> values(List<TableResult<T>> results) {
    return results.stream().map(TableResult::orElseThrow).toList();
  }

  int parallelism() {
    return parallelism;
  }

  <T> T withFolder(Function<Folder, T> work) {
    return withFolder((folder, shared) -> work.apply(folder));
  }

  private <T> T withFolder(BiFunction<Folder, TableOptions, T> work) {
    return options.sharingStoreAt(
        root,
        shared -> {
          try (Folder folder =
              new Folder(new TableRoot(root, shared.environment()), shared::context, runner)) {
            return work.apply(folder, shared);
          }
        });
  }

  @Override
  public String toString() {
    return Stores.redact(root.toString());
  }
}
