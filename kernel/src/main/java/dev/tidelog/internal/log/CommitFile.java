package dev.tidelog.internal.log;

import dev.tidelog.internal.action.Action;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A commit as one request fetched it. Most commits are small and arrive whole, and are then hashed,
 * parsed and copied from memory. A larger one is read again for each of those.
 */
public final class CommitFile {
  private final CommitLog log;
  private final long version;
  private final byte[] start;
  private final Optional<ActionLines> whole;

  private CommitFile(CommitLog log, long version, String path, byte[] start) {
    this.log = log;
    this.version = version;
    this.start = start;
    this.whole = ActionLines.ifWhole(log.root(), path, start);
  }

  /** Fetches a commit, torn or not. The result is empty if it is missing. */
  public static Optional<CommitFile> fetch(CommitLog log, long version) {
    return log.locate(version)
        .flatMap(
            path ->
                log.root()
                    .readStart(path, ActionLines.SMALL_FILE)
                    .map(start -> new CommitFile(log, version, path, start)));
  }

  public long version() {
    return version;
  }

  /** Returns how many bytes this holds in memory. */
  public int heldBytes() {
    return start.length;
  }

  public CommitMark mark() {
    return whole.isPresent()
        ? CommitMark.ofWhole(log, version, start)
        : new CommitMark(log, version, start);
  }

  /** Streams the actions. The result is empty if they have to be read again, and are gone. */
  public Optional<Stream<Action>> actions() {
    return lines().map(lines -> lines.stream(ActionLines.Decoder.ALL));
  }

  /** Opens the bytes, with the same proviso. */
  public Optional<InputStream> open() {
    return whole.isPresent() ? Optional.of(new ByteArrayInputStream(start)) : log.open(version);
  }

  Optional<ActionLines> lines() {
    return whole.or(() -> ActionLines.open(log.root(), log.pathOf(version)));
  }

  Optional<ActionLines> linesInMemory() {
    return whole;
  }
}
