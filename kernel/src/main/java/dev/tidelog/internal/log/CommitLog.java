package dev.tidelog.internal.log;

import dev.tidelog.catalog.CatalogTable;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The only way to a table's commits, and to the files that are derived from them. An implementation
 * says where each one is, which there are, and who gets a version; the ways to read follow from
 * that.
 *
 * <p>A result is empty if the commit is missing. Every method asks the store: only a replay of a
 * {@linkplain LogState#cached cached state} is answered from the {@link #cache}.
 */
public interface CommitLog {
  /** Returns a table's one log, the same for every caller with this root. This makes no request. */
  static CommitLog of(TableRoot root) {
    return root.part(CommitLog.class, StoreCommitLog::new);
  }

  /**
   * Makes a table's log the one that a catalog manages. Call it before anything reads the table.
   */
  static void manage(TableRoot root, CatalogTable table) {
    root.part(CommitLog.class, own -> new CatalogCommitLog(new StoreCommitLog(own), table));
  }

  TableRoot root();

  CommitCache cache();

  /** Returns where a version's commit is, or would be, relative to the table's root. */
  String pathOf(long version);

  /**
   * Returns where to look for a commit that may be newer than any seen so far. A log that a catalog
   * manages asks the catalog, and the result is empty if that has no such version.
   */
  default Optional<String> locate(long version) {
    return Optional.of(pathOf(version));
  }

  /** Returns where a version's classic checkpoint is, or would be. */
  String checkpointPath(long version);

  String checksumPath(long version);

  /** Returns where the {@link CheckpointHint} is. */
  String hintPath();

  /** Makes a commit, whole or not at all, and tells whether its version was free. */
  boolean publish(long version, Content content);

  /** Puts the commits up to a version in their usual places, as a checkpoint of it requires. */
  default void publishUpTo(long version) {}

  /**
   * Visits the files from a version on, in order of name, for as long as the visitor returns true.
   */
  void forEachFile(long first, Predicate<LogFile> visitor);

  /** Tells what an entry of the log's folder is. Anything else there is ignored. */
  Optional<LogFile> identify(Entry entry);

  default LogListing list() {
    return list(0, Long.MAX_VALUE);
  }

  /** Lists the files of the versions from {@code first} to {@code last}. */
  default LogListing list(long first, long last) {
    return LogListing.until(this, first, (listing, file) -> file.version() > last);
  }

  /** Returns the way to the table's state at any version. */
  default StateLoader states() {
    return new StateLoader(this, any -> true);
  }

  default CheckpointHint hint() {
    return new CheckpointHint(this);
  }

  default boolean has(long version) {
    return stat(version).isPresent();
  }

  default Optional<Entry> stat(long version) {
    return locate(version).flatMap(root()::statFile);
  }

  /** Reads the start of a commit, in one small request. */
  default Optional<CommitMark> mark(long version) {
    return locate(version)
        .flatMap(path -> root().readStart(path, CommitMark.LENGTH))
        .map(start -> new CommitMark(this, version, start));
  }

  /**
   * Returns a commit's provenance, or {@link CommitInfo#NONE}. That takes one small read where it
   * comes first, as it should; a commit that was reordered by hand is searched.
   */
  default Optional<CommitInfo> info(long version) {
    return mark(version).flatMap(CommitMark::info);
  }

  /** Streams a commit's actions in order. A torn or empty one fails with {@code CORRUPT_LOG}. */
  default Optional<Stream<Action>> actions(long version) {
    return locate(version)
        .flatMap(path -> ActionLines.open(root(), path))
        .map(lines -> lines.stream(ActionLines.Decoder.ALL));
  }

  /** Does the same for a log compaction, or for a commit that was set aside. */
  default Optional<Stream<Action>> actions(LogFile compaction) {
    return ActionLines.open(root(), compaction.path())
        .map(lines -> lines.stream(ActionLines.Decoder.ALL));
  }

  /** Opens a commit's bytes, for a copy that must not change them. */
  default Optional<InputStream> open(long version) {
    return locate(version).flatMap(root()::open);
  }

  default Optional<String> sha256(long version) {
    return locate(version).flatMap(root()::sha256);
  }
}
