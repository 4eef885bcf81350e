package dev.tidelog.internal.log;

import dev.tidelog.storage.Entry;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file of {@code _delta_log} whose name starts with a version.
 *
 * @param version for a compaction, the first version that it covers
 * @param extent for a compaction, the last version; for a checkpoint, its number of parts
 */
public record LogFile(Kind kind, long version, long extent, Entry entry) {
  public static final String FOLDER = "_delta_log";

  private static final int DIGITS = 20;
  private static final Pattern PART =
      Pattern.compile("\\.checkpoint\\.(\\d{10})\\.(\\d{10})\\.parquet");
  private static final Pattern UNIQUE = Pattern.compile("\\.checkpoint\\.[^.]+\\.(json|parquet)");
  private static final Pattern COMPACTED = Pattern.compile("\\.(00\\d{18})\\.compacted\\.json");

  /** What a log file holds. */
  public enum Kind {
    COMMIT,
    CHECKSUM,
    COMPACTION,
    /** A classic or V2 checkpoint. */
    CHECKPOINT,
    /** One part of a multi-part checkpoint. */
    CHECKPOINT_PART
  }

  /** Recognises a log file by its name. Anything else in the folder is ignored. */
  public static Optional<LogFile> of(Entry entry) {
    String name = entry.name();
    if (entry.kind() == Entry.Kind.FOLDER || !startsWithVersion(name)) {
      return Optional.empty();
    }
    long version = Long.parseLong(name, 0, DIGITS, 10);
    String rest = name.substring(DIGITS);
    if (rest.equals(".json") || rest.equals(".crc")) {
      return Optional.of(
          new LogFile(rest.equals(".json") ? Kind.COMMIT : Kind.CHECKSUM, version, 1, entry));
    }
    if (rest.equals(".checkpoint.parquet") || UNIQUE.matcher(rest).matches()) {
      return Optional.of(new LogFile(Kind.CHECKPOINT, version, 1, entry));
    }
    Matcher part = PART.matcher(rest);
    if (part.matches()) {
      long index = Long.parseLong(part.group(1));
      long parts = Long.parseLong(part.group(2));
      return Optional.of(new LogFile(Kind.CHECKPOINT_PART, version, parts, entry))
          .filter(file -> index >= 1 && index <= parts);
    }
    Matcher compacted = COMPACTED.matcher(rest);
    return compacted.matches()
        ? Optional.of(
            new LogFile(Kind.COMPACTION, version, Long.parseLong(compacted.group(1)), entry))
        : Optional.empty();
  }

  public String path() {
    return entry.path();
  }

  public static String commitPath(long version) {
    return FOLDER + "/" + prefix(version) + ".json";
  }

  public static String checkpointPath(long version) {
    return FOLDER + "/" + prefix(version) + ".checkpoint.parquet";
  }

  public static String checksumPath(long version) {
    return FOLDER + "/" + prefix(version) + ".crc";
  }

  /** Returns the start of every name of a version, which sorts just before all of them. */
  public static String prefix(long version) {
    String digits = Long.toString(version);
    return "0".repeat(DIGITS - digits.length()) + digits;
  }

  /** Two leading zeros keep a version, and arithmetic on it, inside a long. */
  private static boolean startsWithVersion(String name) {
    if (name.length() <= DIGITS || !name.startsWith("00")) {
      return false;
    }
    for (int i = 2; i < DIGITS; i++) {
      if (name.charAt(i) < '0' || name.charAt(i) > '9') {
        return false;
      }
    }
    return true;
  }
}
