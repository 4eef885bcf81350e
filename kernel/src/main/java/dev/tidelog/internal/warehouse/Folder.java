package dev.tidelog.internal.warehouse;

import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.work.TaskRunner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A warehouse's folder for the length of one call, and the way to its tables.
 *
 * @param opener opens a table by its URI
 * @param runner lists the folders, unless this process does
 */
public record Folder(
    TableRoot root, Function<String, TableContext> opener, @Nullable TaskRunner runner)
    implements AutoCloseable {
  public Environment environment() {
    return root.environment();
  }

  public TableSearch search() {
    return TableSearch.in(root, runner);
  }

  /** Returns where a table is, for a message. */
  String describe(String table) {
    return table.equals(TableSearch.ITSELF) ? root.toString() : root.describe(table);
  }

  /** Opens a table by its path below the folder, for as long as some work takes. */
  public <T> T with(String table, Function<TableContext, T> work) {
    try (TableContext opened = opener.apply(TableSearch.locationOf(root.store().root(), table))) {
      return work.apply(opened);
    }
  }

  @Override
  public void close() {
    root.close();
  }
}
