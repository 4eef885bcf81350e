package dev.tidelog.internal.action;

/** The configuration of a named domain, or its tombstone. */
public record DomainMetadata(String domain, String configuration, boolean removed)
    implements Action {
  public static final String ROW_TRACKING = "delta.rowTracking";
  public static final String CLUSTERING = "delta.clustering";
}
