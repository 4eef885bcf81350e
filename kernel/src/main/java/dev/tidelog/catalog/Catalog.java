package dev.tidelog.catalog;

/**
 * Finds tables by name. Pass one to {@code TableOptions.withCatalog}. It must be thread-safe, and
 * fail only with a {@code TidelogException} that holds no credential.
 */
public interface Catalog {
  /** Tells a table's name from a path or a URI, by its spelling alone. */
  boolean isName(String text);

  /** Returns the table that has a name, or fails with {@code NOT_A_TABLE}. */
  CatalogTable open(String name);

  /**
   * Chooses the location of a new table, or fails with {@code TABLE_EXISTS}. The table takes the
   * name when its version 0 is ratified.
   */
  CatalogTable reserve(String name);
}
