package dev.tidelog.recovery;

import java.util.List;
import java.util.Optional;

/**
 * What promoting one table of a warehouse did, or would do.
 *
 * @param promotedFrom the source that it followed, or empty if it was a table of its own already
 * @param findings what the replica lacks
 */
public record PromotionReport(
    long version, Optional<String> promotedFrom, List<Finding> findings) {}
