package dev.tidelog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.CheckpointMetadata;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.checkpoint.CheckpointFile;
import dev.tidelog.internal.checkpoint.CheckpointWriter;
import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.TableRoot;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes a version's checkpoint as one Parquet file under the classic name, which every engine
 * finds. On a table with V2 checkpoints it follows the V2 specification, without sidecars.
 */
public final class Checkpointer {
  /** Smaller row groups are decoded and merged, so that they do not pile up. */
  private static final int MIN_ROWS_TO_REUSE = 5000;

  private final LogState state;
  private final boolean dropsTombstones;
  private final TableRoot root;

  private final long tombstonesAfter;
  private final long transactionsAfter;
  private final LongSummaryStatistics sizes = new LongSummaryStatistics();
  private long actions;

  private Checkpointer(LogState state) {
    this.state = state;
    this.root = state.root();
    // The paths of tombstones could spell erased values.
    this.dropsTombstones = ErasureMark.isIn(state.commitInfo());

    state.protocol().requireKnownToWriters(root.toString());
    // A fast clock must not expire anything early, whether it is ours or the committer's.
    Long committed = state.hasInCommitTimestamps() ? state.commitInfo().inCommitTimestamp() : null;
    long now =
        Math.min(
            root.environment().clock().millis(), committed == null ? Long.MAX_VALUE : committed);
    this.tombstonesAfter =
        cutoff(now, () -> Optional.of(TableProperties.fileRetention(state.metadata())));
    this.transactionsAfter =
        cutoff(
            now,
            () ->
                TableProperties.interval(state.metadata(), TableProperties.TRANSACTION_RETENTION));
  }

  /** Writes the checkpoint and the checksum file unless they exist, and moves the hint forward. */
  public static Checkpoint write(LogState state) {
    TableRoot root = state.root();
    Checkpointer writer = new Checkpointer(state);
    Checkpoint existing = state.segment().checkpoint();
    if (existing != null && existing.version() == state.version()) {
      return existing;
    }
    state.log().publishUpTo(state.version());
    String path = state.log().checkpointPath(state.version());
    boolean created = root.statFile(path).isEmpty() && root.createIfAbsent(path, writer::writeTo);
    Checkpoint checkpoint = writer.written();
    if (created) {
      VersionChecksum.of(state, writer.sizes.getCount(), writer.sizes.getSum()).write(state);
    } else {
      try (CheckpointReader other = new CheckpointReader(root, checkpoint)) {
        writer.actions = other.actionCount();
      }
    }
    state
        .log()
        .hint()
        .advance(checkpoint, writer.actions, TableProperties.checkpointInterval(state.metadata()));
    return checkpoint;
  }

  /** Writes the checkpoint over any under its name. The state must not rest on that one. */
  public static Checkpoint rewrite(LogState state, SetAsideFolder kept) {
    Checkpointer writer = new Checkpointer(state);
    state
        .root()
        .deleter()
        .replace(state.log().checkpointPath(state.version()), writer::writeTo, kept);
    return writer.written();
  }

  private Checkpoint written() {
    return state
        .log()
        .hint()
        .classic(state.version())
        .orElseThrow(
            () ->
                new TidelogException(
                    ErrorCode.VERSION_UNAVAILABLE,
                    "The checkpoint of version "
                        + state.version()
                        + " of "
                        + root
                        + " was cleaned up as soon as it was written. Write one of the latest version."));
  }

  /** An interval that cannot be read expires nothing. */
  private static long cutoff(long now, Supplier<Optional<Duration>> retention) {
    try {
      return retention.get().map(length -> now - length.toMillis()).orElse(Long.MIN_VALUE);
    } catch (TidelogException invalid) {
      return Long.MIN_VALUE;
    }
  }

  private void writeTo(OutputStream out) {
    try (CheckpointWriter parquet =
            new CheckpointWriter(out, state.metadata(), root.environment().workers());
        FileReplay replay =
            new FileReplay(state, FileProjection.EVERYTHING, new RowGroupReuse(parquet))) {
      for (Action action : tableActions()) {
        parquet.write(action);
        actions++;
      }
      while (replay.hasNext()) {
        for (FileAction action : replay.next()) {
          if (!isExpired(action)) {
            parquet.write(action);
            count(action);
          }
        }
      }
      parquet.finish();
    }
  }

  private List<Action> tableActions() {
    List<Action> table = new ArrayList<>(List.of(state.protocol(), state.metadata()));
    if (state.protocol().supports(TableFeature.V2_CHECKPOINT)) {
      table.add(new CheckpointMetadata(state.version()));
    }
    for (AppTransaction transaction : state.transactions().values()) {
      if (!isBefore(transaction.lastUpdated(), transactionsAfter)) {
        table.add(transaction);
      }
    }
    table.addAll(state.domains().values());
    return table;
  }

  private boolean isExpired(FileAction action) {
    return action instanceof RemoveFile remove
        && (dropsTombstones || isBefore(remove.deletionTimestamp(), tombstonesAfter));
  }

  private static boolean isBefore(@Nullable Long time, long cutoff) {
    return time != null && time < cutoff;
  }

  private void count(FileAction action) {
    actions++;
    if (action instanceof AddFile add) {
      sizes.accept(add.size());
    }
  }

  private final class RowGroupReuse implements FileReplay.Reuse {
    private final CheckpointWriter parquet;
    private final Map<CheckpointReader.RowGroup, List<FileAction>> offered =
        new ConcurrentHashMap<>();

    RowGroupReuse(CheckpointWriter parquet) {
      this.parquet = parquet;
    }

    @Override
    public boolean fits(CheckpointFile file, int group) {
      return file.rowCount(group) >= MIN_ROWS_TO_REUSE && parquet.canCopy(file, group);
    }

    @Override
    public boolean canTake(CheckpointReader.RowGroup group, Predicate<FileAction> superseded) {
      List<FileAction> keys = group.file().keys(group.index());
      if (keys.stream().anyMatch(superseded.or(Checkpointer.this::isExpired))) {
        return false;
      }
      offered.put(group, keys);
      return true;
    }

    @Override
    public void take(CheckpointReader.RowGroup group) {
      parquet.copy(group.file(), group.index());
      requireNonNull(offered.remove(group)).forEach(Checkpointer.this::count);
    }
  }
}
