package dev.tidelog.internal.log;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A log that is a folder of files, in which creating a commit's file decides who has its version.
 */
final class StoreCommitLog implements CommitLog {
  private static final int DIGITS = 20;
  private static final Pattern PART =
      Pattern.compile("\\.checkpoint\\.(\\d{10})\\.(\\d{10})\\.parquet");
  private static final Pattern UNIQUE = Pattern.compile("\\.checkpoint\\.[^.]+\\.(json|parquet)");
  private static final Pattern COMPACTED = Pattern.compile("\\.(00\\d{18})\\.compacted\\.json");

  private final TableRoot root;
  private final CommitCache cache = new CommitCache(this);

  StoreCommitLog(TableRoot root) {
    this.root = root;
  }

  @Override
  public TableRoot root() {
    return root;
  }

  @Override
  public CommitCache cache() {
    return cache;
  }

  @Override
  public String pathOf(long version) {
    return inLog(version, ".json");
  }

  @Override
  public String checkpointPath(long version) {
    return inLog(version, ".checkpoint.parquet");
  }

  @Override
  public String checksumPath(long version) {
    return inLog(version, ".crc");
  }

  @Override
  public String hintPath() {
    return TableRoot.LOG + "/_last_checkpoint";
  }

  @Override
  public boolean publish(long version, Content content) {
    return root.createIfAbsent(pathOf(version), content);
  }

  @Override
  public void forEachFile(long first, Predicate<LogFile> visitor) {
    // Names that start with a version sort before all others.
    root.list(
        TableRoot.LOG,
        prefix(first),
        entry -> identify(entry).map(visitor::test).orElse(entry.name().charAt(0) <= '9'));
  }

  @Override
  public Optional<LogFile> identify(Entry entry) {
    String name = entry.name();
    if (entry.kind() == Entry.Kind.FOLDER || !startsWithVersion(name)) {
      return Optional.empty();
    }
    long version = Long.parseLong(name, 0, DIGITS, 10);
    String rest = name.substring(DIGITS);
    if (rest.equals(".json") || rest.equals(".crc")) {
      return Optional.of(
          new LogFile(
              rest.equals(".json") ? LogFile.Kind.COMMIT : LogFile.Kind.CHECKSUM,
              version,
              1,
              entry));
    }
    if (rest.equals(".checkpoint.parquet") || UNIQUE.matcher(rest).matches()) {
      return Optional.of(new LogFile(LogFile.Kind.CHECKPOINT, version, 1, entry));
    }
    Matcher part = PART.matcher(rest);
    if (part.matches()) {
      long index = Long.parseLong(part.group(1));
      long parts = Long.parseLong(part.group(2));
      return Optional.of(new LogFile(LogFile.Kind.CHECKPOINT_PART, version, parts, entry))
          .filter(file -> index >= 1 && index <= parts);
    }
    Matcher compacted = COMPACTED.matcher(rest);
    return compacted.matches()
        ? Optional.of(
            new LogFile(
                LogFile.Kind.COMPACTION, version, Long.parseLong(compacted.group(1)), entry))
        : Optional.empty();
  }

  private static String inLog(long version, String suffix) {
    return TableRoot.LOG + "/" + prefix(version) + suffix;
  }

  /** Returns the start of every name of a version, which sorts just before all of them. */
  private static String prefix(long version) {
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
