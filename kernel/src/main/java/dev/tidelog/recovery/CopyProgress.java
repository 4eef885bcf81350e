package dev.tidelog.recovery;

/**
 * How far a copy has come.
 *
 * @param version the newest version that is published in the replica, or -1
 * @param targetVersion the source's latest version when the copy began
 */
public record CopyProgress(long version, long targetVersion, long filesCopied, long bytesCopied) {}
