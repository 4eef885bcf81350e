package dev.tidelog.internal.log;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.replica.ReplicaManifest;
import org.jspecify.annotations.Nullable;

/**
 * What may be done to a table with the feature {@code catalogManaged}. A replica of one has the
 * feature too, but no catalog knows its folder, so these rules leave it alone.
 */
public final class CatalogRules {
  private static final String REMEDY =
      "Name it through its catalog, with TableOptions.withCatalog.";

  private CatalogRules() {}

  /** Tells whether a catalog decides the table's versions, whether or not this handle has it. */
  public static boolean isManaged(LogState state) {
    return state.log() instanceof CatalogCommitLog
        || (hasFeature(state) && state.replicaOf().isEmpty());
  }

  /** Does the same for a log that may be damaged or empty, by its newest sound version. */
  public static boolean isManaged(CommitLog log, LogListing listing) {
    return log instanceof CatalogCommitLog
        || (listing.latestVersion() >= 0
            && log.states().newestSound().filter(CatalogRules::isManaged).isPresent());
  }

  /** Tells whether the table may have ratified commits that this handle cannot see. */
  public static boolean lacksItsCatalog(LogState latest) {
    return !(latest.log() instanceof CatalogCommitLog) && isManaged(latest);
  }

  /**
   * Returns the words that go with anything that is worked out from the published commits alone.
   */
  public static String caveat(LogState latest) {
    return latest.root()
        + " is managed by a catalog (catalogManaged), which may hold commits after version "
        + latest.version()
        + ", the last that is published.";
  }

  /** Returns what to do about the {@link #caveat}. */
  public static String remedy() {
    return REMEDY;
  }

  /**
   * Returns a state for reading, or refuses because the answer could be stale. The earlier versions
   * of a table that has left its catalog are read like any others.
   */
  public static LogState requireCurrent(LogState state) {
    if (lacksItsCatalog(state) && hasFeature(state.log().states().latest())) {
      throw needsCatalog(state.root(), "read");
    }
    return state;
  }

  /** Refuses to write to a table past its catalog. */
  public static void requireCatalog(LogState latest) {
    if (lacksItsCatalog(latest)) {
      throw needsCatalog(latest.root(), "change");
    }
  }

  /** Refuses a commit that would pass the catalog by, or take a table into or out of one. */
  public static void checkCommit(
      CommitLog log, @Nullable LogState head, Protocol protocol, Metadata metadata) {
    boolean keepsFeature = protocol.supports(TableFeature.CATALOG_MANAGED);
    if (log instanceof CatalogCommitLog) {
      if (!keepsFeature || !metadata.isEnabled(TableProperties.IN_COMMIT_TIMESTAMPS)) {
        throw new TidelogException(
            ErrorCode.UNSUPPORTED_FEATURE,
            log.root()
                + " is managed by a catalog, so it must keep the table feature catalogManaged and in-commit timestamps. Nothing was committed. For a table without them, promote a copy.");
      }
    } else if (head != null && hasFeature(head)) {
      if (keepsFeature || !wasPromoted(head)) {
        requireCatalog(head);
      }
    } else if (keepsFeature) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "Tidelog cannot add the table feature catalogManaged to "
              + log.root()
              + ", since no catalog would know of it. Create a table by name, with TableOptions.withCatalog.");
    }
  }

  /**
   * Refuses maintenance that the protocol leaves to the catalog: all of it but checkpoints.
   *
   * @param verb such as "vacuum"
   */
  public static void requireOwnMaintenance(LogState latest, String verb) {
    if (isManaged(latest)) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "Tidelog cannot "
              + verb
              + " "
              + latest.root()
              + ": it has the table feature catalogManaged, which leaves that to its catalog. Nothing was changed. Use the catalog's own maintenance.");
    }
  }

  private static boolean hasFeature(LogState state) {
    return state.protocol().supports(TableFeature.CATALOG_MANAGED);
  }

  private static boolean wasPromoted(LogState state) {
    return ReplicaManifest.read(state.root(), state.metadata().id())
        .map(ReplicaManifest::promotedMillis)
        .isPresent();
  }

  private static TidelogException needsCatalog(TableRoot root, String verb) {
    return new TidelogException(
        ErrorCode.UNSUPPORTED_FEATURE,
        "Tidelog cannot "
            + verb
            + " "
            + root
            + " by its location: it has the table feature catalogManaged, so only its catalog knows its newest commits. "
            + REMEDY
            + " If the catalog is lost, run Replication.copy and then Recovery.promote on the copy.");
  }
}
