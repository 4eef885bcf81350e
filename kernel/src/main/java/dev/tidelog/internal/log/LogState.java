package dev.tidelog.internal.log;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.replica.ReplicaManifest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table at one version. The few table actions are held; the file actions are streamed from the
 * log whenever they are asked for, so a state costs the same for a table of any size.
 */
public final class LogState {
  private final CommitLog log;
  private final TableRoot root;
  private final LogSegment segment;
  private final TableActions actions;
  private final Protocol protocol;
  private final Metadata metadata;
  private final @Nullable CommitMark mark;
  private final boolean isCached;

  LogState(CommitLog log, LogSegment segment, TableActions actions, @Nullable CommitMark mark) {
    this(log, segment, actions, mark, false);
  }

  private LogState(
      CommitLog log,
      LogSegment segment,
      TableActions actions,
      @Nullable CommitMark mark,
      boolean isCached) {
    this.log = log;
    this.root = log.root();
    this.isCached = isCached;
    this.segment = segment;
    this.actions = actions;
    this.mark = mark;
    Protocol foundProtocol = actions.protocol();
    Metadata foundMetadata = actions.metadata();
    if (foundProtocol == null || foundMetadata == null) {
      throw LogErrors.incomplete(
          root, segment.version(), foundProtocol == null ? "protocol" : "metaData");
    }
    this.protocol = foundProtocol;
    this.metadata = foundMetadata;
  }

  /** Returns the state that a table's first commit makes. */
  public static LogState first(CommitLog log, List<Action> commit, CommitMark mark) {
    return new LogState(
        log,
        new LogSegment(null, 0, List.of(), 0, any -> true),
        TableActions.NONE.after(commit),
        mark);
  }

  /**
   * Returns a state that is only a protocol and metadata, for reading files that no version is left
   * of.
   */
  public static LogState withoutFiles(CommitLog log, List<Action> actions) {
    return new LogState(
        log,
        new LogSegment(null, -1, List.of(), -1, any -> true),
        TableActions.NONE.after(actions),
        null);
  }

  /** Returns the state that the next commit makes of this one. */
  public LogState next(List<Action> commit, CommitMark nextMark) {
    return new LogState(log, segment.upTo(version() + 1), actions.after(commit), nextMark);
  }

  /** Returns this state, to be replayed from a checkpoint at or before it if that is newer. */
  public LogState from(Checkpoint checkpoint) {
    if (checkpoint.version() > version() || checkpoint.version() <= segment.base()) {
      return this;
    }
    return new LogState(
        log,
        new LogSegment(checkpoint, version(), List.of(), version(), segment.usable()),
        actions,
        mark);
  }

  /**
   * Returns this state for scans, which replay commits from the handle's cache. Whatever deletes,
   * judges or writes from a state must not use it, since a fix by hand takes a while to show there.
   */
  public LogState cached() {
    return new LogState(log, segment, actions, mark, true);
  }

  boolean isCached() {
    return isCached;
  }

  public CommitLog log() {
    return log;
  }

  public TableRoot root() {
    return root;
  }

  public long version() {
    return segment.version();
  }

  public Protocol protocol() {
    return protocol;
  }

  public Metadata metadata() {
    return metadata;
  }

  public ColumnMapping columnMapping() {
    return metadata.columnMapping(protocol);
  }

  /** Returns the newest transaction of each application, by its id. */
  public Map<String, AppTransaction> transactions() {
    return actions.transactions();
  }

  /** Returns the domains that are not removed, by name. */
  public Map<String, DomainMetadata> domains() {
    return actions.domains();
  }

  /** Returns this version's commit as it was seen, or empty if only a checkpoint is left of it. */
  public Optional<CommitMark> mark() {
    return Optional.ofNullable(mark);
  }

  /** Tells, without a request, whether both states are one version of one history. */
  public boolean isSameCommitAs(LogState other) {
    if (version() != other.version()) {
      return false;
    }
    return (mark != null && other.mark != null)
        ? mark.matches(other.mark)
        : metadata.id().equals(other.metadata.id());
  }

  /** Tells, by one small request, whether the log still has this version as it was seen. */
  public boolean stillHolds() {
    Checkpoint checkpoint = segment.checkpoint();
    if (mark != null) {
      return mark.stillHolds();
    }
    return checkpoint != null && root.stat(checkpoint.path()).isPresent();
  }

  /**
   * Returns {@code VERSION_UNAVAILABLE} in place of what looks like damage, if a cleanup has passed
   * this version. One under way takes what a version rests on before it takes the version's commit.
   */
  public TidelogException explain(TidelogException failure) {
    if (!LogErrors.isDamage(failure)
        || (stillHolds() && log.list().start().orElse(0L) <= version())) {
      return failure;
    }
    return new TidelogException(
        ErrorCode.VERSION_UNAVAILABLE,
        "Version "
            + version()
            + " of "
            + root
            + " left the log after its snapshot was taken. Take a newer snapshot, or pin the version.",
        failure);
  }

  /** Returns this version's provenance, or {@link CommitInfo#NONE}. */
  public CommitInfo commitInfo() {
    return mark().flatMap(seen -> seen.info()).orElse(CommitInfo.NONE);
  }

  /**
   * Asks the store which location the table is a replica of. It is empty for a table of its own.
   */
  public Optional<String> replicaOf() {
    return ReplicaManifest.read(root, metadata.id()).map(ReplicaManifest::source);
  }

  /** Tells whether commits must carry an in-commit timestamp. */
  public boolean hasInCommitTimestamps() {
    return metadata.isEnabled(TableProperties.IN_COMMIT_TIMESTAMPS)
        && protocol.supports(TableFeature.IN_COMMIT_TIMESTAMP);
  }

  /** Returns this state, or fails with {@code UNSUPPORTED_FEATURE}. */
  public LogState requireReadable() {
    protocol.requireReadable(root.toString());
    if (!metadata.formatProvider().equalsIgnoreCase("parquet")) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "The data files of "
              + root
              + " have the format '"
              + metadata.formatProvider()
              + "', and Tidelog reads only Parquet. Use an engine that supports it.");
    }
    return this;
  }

  /** Streams the live files, newest first, with their statistics. Close the stream. */
  public Stream<AddFile> files() {
    return files(FileProjection.FILES);
  }

  /** Streams the live files that a projection keeps. Close the stream. */
  public Stream<AddFile> files(FileProjection projection) {
    return fileActions(projection).filter(AddFile.class::isInstance).map(AddFile.class::cast);
  }

  /** Streams the newest action for each logical file, tombstones too if asked. Close the stream. */
  public Stream<FileAction> fileActions(FileProjection projection) {
    FileReplay replay = new FileReplay(this, projection, FileReplay.Reuse.NEVER);
    return Iterators.stream(replay).flatMap(List::stream).onClose(replay::close);
  }

  LogSegment segment() {
    return segment;
  }
}
