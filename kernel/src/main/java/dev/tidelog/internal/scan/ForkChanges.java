package dev.tidelog.internal.scan;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The rows that some commits changed, where the log before them is gone. Unlike {@link ChangeFeed}
 * it rebuilds no version. It is there to rescue rows, so it reads on past a missing file, with a
 * warning.
 */
public final class ForkChanges {
  private final CommitLog log;
  private final TableRoot root;
  private final BiFunction<Long, CommitInfo, CommitTime> times;
  private final Supplier<Stream<AddFile>> earlierAdds;

  /**
   * @param earlierAdds where to look for the partition of a tombstone that does not name it
   */
  public ForkChanges(
      CommitLog log,
      BiFunction<Long, CommitInfo, CommitTime> times,
      Supplier<Stream<AddFile>> earlierAdds) {
    this.log = log;
    this.root = log.root();
    this.times = times;
    this.earlierAdds = earlierAdds;
  }

  /**
   * Checks the commits, and then starts to read.
   *
   * @param before the table's protocol and metadata before the first of them
   * @param inserted files to show first, as inserted by {@code insertedAt}
   * @param onClose runs after the rows' files are closed
   */
  public Rows rows(
      List<Action> before,
      List<AddFile> inserted,
      long insertedAt,
      List<Long> versions,
      Runnable onClose) {
    LogState reader = definitionAfter(before, !inserted.isEmpty(), versions);
    ScanShape shape =
        ScanShape.of(
            reader.metadata(),
            reader.columnMapping(),
            CommitChanges.columns(root, reader.metadata().schema()),
            null);
    Stream<FileRead> first =
        inserted.isEmpty()
            ? Stream.empty()
            : new CommitChanges(
                    inserted.stream().map(add -> add.withDataChange(true)), root.paths())
                    .tasks(
                        times.apply(insertedAt, log.info(insertedAt).orElse(CommitInfo.NONE)),
                        Map.of())
                    .stream();
    Stream<FileRead> tasks =
        Stream.concat(first, versions.stream().flatMap(version -> tasks(version).stream()));
    Rows rows = ScanBatches.open(root, shape, tasks.filter(this::isThere), Long.MAX_VALUE).rows();
    return Rows.of(
        rows.schema(),
        rows.iterator(),
        () -> {
          try {
            rows.close();
          } finally {
            onClose.run();
          }
        });
  }

  /** Returns the columns of the last version, once all files before it are known to fit them. */
  private LogState definitionAfter(List<Action> before, boolean readsBefore, List<Long> versions) {
    List<Action> actions = new ArrayList<>(before);
    List<LogState> used = new ArrayList<>();
    if (readsBefore) {
      used.add(definition(actions));
    }
    for (long version : versions) {
      CommitChanges commit = commit(version);
      if (used.isEmpty() && commit.readsRemovedFiles() && !actions.isEmpty()) {
        used.add(definition(actions));
      }
      commit.protocol().ifPresent(actions::add);
      commit.metadata().ifPresent(actions::add);
      if (used.isEmpty() || commit.metadata().isPresent()) {
        used.add(definition(actions));
      }
    }
    LogState reader = definition(actions).requireReadable();
    if (!used.stream()
        .allMatch(old -> SchemaEvolution.isReadable(old.protocol(), old.metadata(), reader))) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "Among these versions of the fork of %s, a column was dropped or retyped, or the partitioning changed. Read the changes before and after that commit apart."
              .formatted(root));
    }
    return reader;
  }

  private LogState definition(List<Action> actions) {
    return LogState.withoutFiles(log, actions);
  }

  private CommitChanges commit(long version) {
    try (Stream<Action> actions =
        log.actions(version).orElseThrow(() -> LogErrors.missingCommit(root, version))) {
      return new CommitChanges(actions, root.paths());
    }
  }

  private List<FileRead> tasks(long version) {
    CommitChanges commit = commit(version);
    Map<String, AddFile> earlier = new HashMap<>();
    Set<String> unknown = commit.removedFromUnknownPartitions();
    if (!unknown.isEmpty()) {
      try (Stream<AddFile> files = earlierAdds.get()) {
        files
            .filter(file -> unknown.contains(root.paths().plain(file.path())))
            .forEach(file -> earlier.put(root.paths().plain(file.path()), file));
      }
    }
    return commit.tasks(times.apply(version, commit.info()), earlier);
  }

  private boolean isThere(FileRead read) {
    Stream<String> vectors =
        Stream.of(read.hidden(), read.only())
            .filter(Objects::nonNull)
            .flatMap(vector -> vector.path().stream());
    String file = root.paths().plain(read.path());
    long size = root.sizeOf(file);
    // Another engine may have given the name of a vacuumed file to a new one.
    boolean isGone = size < 0 || (read.size() != null && read.size() != size);
    Optional<String> missing =
        isGone
            ? Optional.of(file)
            : vectors.map(root.paths()::plain).filter(path -> root.sizeOf(path) < 0).findFirst();
    missing.ifPresent(
        path ->
            Warnings.warn(
                "The changes of version %s are incomplete, since %s is gone, as after a vacuum. Rows that the version only carried over from that file may show as inserted."
                    .formatted(
                        read.constants().get(CommitChanges.VERSION.name()), root.describe(path))));
    return missing.isEmpty();
  }
}
