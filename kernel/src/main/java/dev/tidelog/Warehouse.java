package dev.tidelog;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.warehouse.EachTable;
import dev.tidelog.internal.warehouse.TableSearch;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.storage.Stores;
import java.net.URI;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * A folder with tables at any depth. It is searched anew by each call, and holds nothing open
 * between calls. One table's failure stops no other.
 *
 * <pre>{@code
 * for (TableResult<CheckReport> result :
 *     Warehouse.at("s3a://lake/gold").run((name, table) -> Recovery.at(table).check(Depth.SIZE))) {
 *   System.out.println(result.table() + " " + result.value().map(CheckReport::isOk));
 * }
 * }</pre>
 *
 * <p>The search enters no table and no folder whose name starts with a dot, and follows a link only
 * if that leads straight to a table.
 */
public final class Warehouse {
  private final URI root;
  private final TableOptions options;
  private final int parallelism;

  private Warehouse(URI root, TableOptions options, int parallelism) {
    this.root = root;
    this.options = options;
    this.parallelism = parallelism;
  }

  /** Names a folder by path or URI. */
  public static Warehouse at(String location) {
    return at(location, TableOptions.defaults());
  }

  /** Does the same, with the options under which it and its tables are opened. */
  public static Warehouse at(String location, TableOptions options) {
    try {
      return new Warehouse(Stores.locate(location), options, EachTable.defaultParallelism());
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
    return new Warehouse(root, options, tables);
  }

  /**
   * Returns the tables' paths below the folder, in order, or {@code "."} if the folder is itself a
   * table. It fails with {@code NOT_A_TABLE} if there is none, and if any folder cannot be listed.
   */
  public List<String> tables() {
    return withRoot(folder -> TableSearch.in(folder).requireAny(folder).requireAll());
  }

  /** Returns the URI of a table, given its path below the folder. */
  public String locationOf(String table) {
    return TableSearch.locationOf(root, table);
  }

  /**
   * Runs work on each table, on several threads, and returns the results in order of path. A folder
   * that cannot be listed has a failed result too. It fails with {@code NOT_A_TABLE} if there is no
   * table.
   *
   * @param work gets a table's path below the folder, and its URI
   */
  public <T> List<TableResult<T>> run(BiFunction<String, String, T> work) {
    return withRoot(
        folder ->
            EachTable.run(
                folder.environment(),
                TableSearch.in(folder).requireAny(folder),
                parallelism,
                table -> work.apply(table, locationOf(table))));
  }

  TableOptions options() {
    return options;
  }

  private <T> T withRoot(Function<TableRoot, T> work) {
    try (TableRoot folder = new TableRoot(root, options.environment())) {
      return work.apply(folder);
    }
  }

  @Override
  public String toString() {
    return Stores.redact(root.toString());
  }
}
