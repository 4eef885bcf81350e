package dev.tidelog.catalog;

import dev.tidelog.storage.Entry;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One table of a {@link Catalog}. If its name passes to another table, the methods that ask the
 * catalog fail with {@code TABLE_REPLACED}.
 */
public interface CatalogTable {
  /**
   * What the catalog had ratified at one moment.
   *
   * @param latestVersion -1 for a table that is only reserved
   * @param staged by version, the staged file of every commit that may not be published yet
   */
  record Ratified(long latestVersion, Map<Long, Entry> staged) {
    /** Copies the map. */
    public Ratified {
      staged = Map.copyOf(staged);
    }
  }

  /** A commit that asks for its version. */
  interface Proposal {
    /** Returns the version that it asks for. */
    long version();

    /** Returns its in-commit timestamp. */
    Instant timestamp();

    /** Returns its staged file. Version 0 is not staged, and lies in its place already. */
    Entry file();

    /** Returns its {@code protocol}, {@code metaData} and {@code domainMetadata} lines. */
    List<String> tableActions();

    /** Returns the {@code metaData} line that holds before it, except for version 0. */
    Optional<String> previousMetadata();
  }

  /** Returns the table's root folder, as a path or URI. */
  String location();

  /** Tells whether the catalog ratifies the table's commits. If not, only the location is used. */
  boolean isManaged();

  /** Returns what a reserved table must be created with, {@code delta.feature.*} included. */
  Map<String, String> requiredProperties();

  /** Asks the catalog for the table's newest commits. */
  Ratified ratified();

  /**
   * Asks for a version, once. The same proposal may be sent again, and a version is never given
   * twice. A request that may have taken effect fails with {@code OUTCOME_UNKNOWN}; any other
   * failure means that this request took none.
   *
   * @return false if the version is taken, if the catalog is busy, or if it first wants earlier
   *     commits published
   */
  boolean ratify(Proposal proposal);

  /** Tells the catalog that the commits up to a version are durably published. */
  void published(long version);
}
