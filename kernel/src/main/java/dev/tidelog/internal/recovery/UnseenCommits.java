package dev.tidelog.internal.recovery;

import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.Severity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Finds tables whose newest commits need not be in their own log. */
public final class UnseenCommits {
  /** The table features that allow that, each with the property that brings it into force. */
  private static final List<Map.Entry<String, String>> FEATURES =
      List.of(
          Map.entry(
              "coordinatedCommits-preview", "delta.coordinatedCommits.commitCoordinator-preview"),
          Map.entry("managedCommit-preview", "delta.managedCommit.commitOwner-preview"),
          Map.entry("redirectWriterOnly-preview", "delta.redirectWriterOnly-preview"));

  private UnseenCommits() {}

  /**
   * Returns a finding that names the feature, if one is in force. For a catalog it is always a
   * warning, since writers publish their commits at once, and the catalog can be asked for the
   * rest.
   */
  public static Optional<Finding> in(LogState latest, Severity severity) {
    if (CatalogRules.lacksItsCatalog(latest)) {
      return Optional.of(
          Findings.warning(
              FindingCode.COMMITS_UNSEEN,
              null,
              latest.version(),
              CatalogRules.caveat(latest),
              CatalogRules.remedy()));
    }
    return FEATURES.stream()
        .filter(
            feature ->
                latest.protocol().writerFeatures().contains(feature.getKey())
                    && latest.metadata().configuration().containsKey(feature.getValue()))
        .findFirst()
        .map(
            feature ->
                new Finding(
                    FindingCode.COMMITS_UNSEEN,
                    severity,
                    Optional.empty(),
                    OptionalLong.of(latest.version()),
                    latest.root()
                        + " uses the table feature "
                        + feature.getKey()
                        + ", so it may have commits after version "
                        + latest.version()
                        + " that Tidelog cannot see or copy.",
                    "Drop the feature with the engine that added it."));
  }
}
