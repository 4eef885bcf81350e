package dev.tidelog.recovery;

import java.util.List;

/**
 * What a copy did, or would do. Paths are relative to the replica's root.
 *
 * @param version the replica's version afterwards
 * @param filesCopied data and log files alike
 * @param pruned what was deleted because the source has cleaned or vacuumed it
 * @param setAside where forked or amended files are kept, under {@code _tidelog}
 * @param warnings such as a hole in the history, or a file that stays at the source
 */
public record CopyReport(
    long version,
    long filesCopied,
    long bytesCopied,
    List<String> pruned,
    List<String> setAside,
    List<Finding> warnings) {}
