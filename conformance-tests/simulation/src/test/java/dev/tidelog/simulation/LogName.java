package dev.tidelog.simulation;

import java.util.Optional;

/** The name of a commit or a checkpoint. */
record LogName(long version, boolean isCommit) {
  static final String FOLDER = "_delta_log/";
  private static final String COMMIT = ".json";
  private static final String CHECKPOINT = ".checkpoint.parquet";
  private static final int DIGITS = 20;

  static Optional<LogName> of(String path) {
    int end = FOLDER.length() + DIGITS;
    String suffix = path.startsWith(FOLDER) && path.length() > end ? path.substring(end) : "";
    return suffix.equals(COMMIT) || suffix.equals(CHECKPOINT)
        ? Optional.of(
            new LogName(Long.parseLong(path, FOLDER.length(), end, 10), suffix.equals(COMMIT)))
        : Optional.empty();
  }

  static String commit(long version) {
    return stem(version) + COMMIT;
  }

  static String checkpoint(long version) {
    return stem(version) + CHECKPOINT;
  }

  private static String stem(long version) {
    String digits = Long.toString(version);
    return FOLDER + "0".repeat(DIGITS - digits.length()) + digits;
  }
}
