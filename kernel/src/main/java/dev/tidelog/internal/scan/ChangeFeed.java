package dev.tidelog.internal.scan;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.CommitFile;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.FetchedCommits;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.time.CommitTimes;
import dev.tidelog.internal.time.Timeline;
import dev.tidelog.schema.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The rows that a range of versions changed. */
public final class ChangeFeed {

  private static final int COMMITS_AHEAD = 4;

  private final TableLog log;
  private final TableRoot root;
  private final CommitTimes times;
  private final long first;
  private final long last;

  /** The version whose columns the rows have. */
  private final LogState reader;

  /** Prepares the changes from {@code first} to {@code last}. There are none if first is later. */
  public ChangeFeed(TableLog log, Timeline timeline, long first, long last) {
    this.log = log;
    this.root = log.root();
    this.first = first;
    this.last = last;
    LogState end = CatalogRules.requireCurrent(log.at(last).requireReadable());
    LogState head = head(end);
    this.times = timeline.upTo(head);
    // As in Spark, the columns are today's, unless the table maps columns.
    boolean current =
        head.columnMapping() == ColumnMapping.NONE
            && SchemaEvolution.isReadable(end.protocol(), end.metadata(), head);
    this.reader = current ? head : end;
  }

  /** Returns the latest version, or the newest sound one if the log is damaged after the range. */
  private LogState head(LogState end) {
    try {
      return log.latest();
    } catch (TidelogException e) {
      if (!LogErrors.isDamage(e)) {
        throw e;
      }
      return log.newestSound().filter(sound -> sound.version() > last).orElse(end);
    }
  }

  /** Checks the whole range, so that a refusal comes before any row, and then starts to read. */
  public Rows rows() {
    Schema columns = CommitChanges.columns(root, reader.metadata().schema());
    FetchedCommits fetched = new FetchedCommits(CommitLog.of(root));
    if (first <= last) {
      check(fetched);
    }
    ScanShape shape = ScanShape.of(reader.metadata(), reader.columnMapping(), columns, null);
    ReadAhead<Optional<CommitFile>> files = fetched.each(versions().iterator());
    Stream<FileRead> tasks =
        versions()
            .flatMap(version -> tasks(version, changesOf(version, files.next())).stream())
            .onClose(files::close);
    return ScanBatches.open(root, shape, tasks, Long.MAX_VALUE).rows();
  }

  private Stream<Long> versions() {
    return LongStream.rangeClosed(first, last).boxed();
  }

  private void check(FetchedCommits fetched) {
    LogState start = log.at(first).requireReadable();
    Protocol protocol = start.protocol();
    Metadata table = start.metadata();
    requireReadable(protocol, table, first);
    boolean warned = false;
    try (ReadAhead<Optional<CommitFile>> files = fetched.each(versions().iterator());
        ReadAhead<CommitChanges> commits =
            ReadAhead.map(
                root.environment().workers(),
                Iterators.map(versions().iterator(), version -> Map.entry(version, files.next())),
                COMMITS_AHEAD,
                file -> changesOf(file.getKey(), file.getValue()))) {
      for (long version = first; commits.hasNext(); version++) {
        CommitChanges commit = commits.next();
        protocol = commit.protocol().orElse(protocol);
        protocol.requireReadable(root.toString());
        if (commit.metadata().isPresent()) {
          table = commit.metadata().get();
          requireReadable(protocol, table, version);
          if (version == first && commit.readsRemovedFiles() && first > log.earliestVersion()) {
            LogState before = log.at(first - 1);
            requireReadable(before.protocol(), before.metadata(), first - 1);
          }
        }
        if (!warned && commit.mayRepeatRows() && !TableProperties.hasChangeFeed(table)) {
          warned = true;
          Warnings.warn(
              ("Version %d of %s replaced files while %s was off, so any rows that it only carried"
                      + " over show as deleted and inserted.")
                  .formatted(version, root, TableProperties.CHANGE_DATA_FEED));
        }
      }
    }
  }

  private void requireReadable(Protocol protocol, Metadata table, long version) {
    if (!SchemaEvolution.isReadable(protocol, table, reader)) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          ("The files of version %d of %s do not fit the columns of version %d: a column was"
                  + " dropped or retyped, or the partitioning changed. Read the changes before and"
                  + " after that commit apart.")
              .formatted(version, root, last));
    }
  }

  private CommitChanges changesOf(long version, Optional<CommitFile> file) {
    try (Stream<Action> actions =
        file.flatMap(CommitFile::actions).orElseThrow(() -> commitIsGone(version))) {
      return new CommitChanges(actions, root.paths());
    }
  }

  private TidelogException commitIsGone(long version) {
    return version > log.earliestVersion()
        ? LogErrors.missingCommit(root, version)
        : new TidelogException(
            ErrorCode.VERSION_UNAVAILABLE,
            "The commit of version %d of %s was cleaned up. Start from a later version."
                .formatted(version, root));
  }

  private List<FileRead> tasks(long version, CommitChanges commit) {
    CommitTime time = times.find(version, commit.info()).orElseThrow(() -> commitIsGone(version));
    return commit.tasks(time, earlierAdds(log, commit, reader.metadata(), version));
  }

  /**
   * Finds, by plain path, the adds of the tombstones that do not say which partition they were in.
   */
  static Map<String, AddFile> earlierAdds(
      TableLog log, CommitChanges commit, Metadata table, long version) {
    Map<String, AddFile> earlier = new HashMap<>();
    Set<String> unknown = commit.removedFromUnknownPartitions();
    if (!unknown.isEmpty() && !table.partitionColumns().isEmpty()) {
      LogPaths paths = log.root().paths();
      try (Stream<AddFile> files =
          log.at(version - 1).files(FileProjection.FILES_WITHOUT_STATISTICS)) {
        files
            .filter(file -> unknown.contains(paths.plain(file.path())))
            .forEach(file -> earlier.put(paths.plain(file.path()), file));
      }
    }
    return earlier;
  }
}
