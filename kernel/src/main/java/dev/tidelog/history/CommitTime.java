package dev.tidelog.history;

import java.time.Instant;

/** A version, and when it was committed. */
public record CommitTime(long version, Instant timestamp, TimestampSource timestampSource) {}
