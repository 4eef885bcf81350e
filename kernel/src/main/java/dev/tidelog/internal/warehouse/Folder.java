package dev.tidelog.internal.warehouse;

import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.table.TableContext;
import java.util.function.Function;

/**
 * A warehouse's folder for the length of one call, and the way to its tables.
 *
 * @param opener opens a table by its URI
 */
public record Folder(TableRoot root, Function<String, TableContext> opener)
    implements AutoCloseable {
  public Environment environment() {
    return root.environment();
  }

  public TableSearch search() {
    return TableSearch.in(root);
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
