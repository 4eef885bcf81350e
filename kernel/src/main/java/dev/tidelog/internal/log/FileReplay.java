package dev.tidelog.internal.log;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.checkpoint.CheckpointFile;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.storage.Entry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles a version's file actions, newest first: the first action seen for a logical file wins.
 * Only the keys of the commits after the checkpoint are held, never the checkpoint's own.
 *
 * <p>Since whatever was handed out is final, a replay that meets a damaged or cleaned-up file can
 * carry on from other files without repeating or losing anything.
 */
final class FileReplay implements Iterator<List<FileAction>>, AutoCloseable {
  private static final int GROUPS_AHEAD = 3;

  /** A handle that moved this far past its listing looks for a newer checkpoint. */
  private static final int RELIST_AFTER = 200;

  /** Lets a new checkpoint take over row groups of the old one that nothing has touched. */
  interface Reuse {
    Reuse NEVER =
        new Reuse() {
          @Override
          public boolean fits(CheckpointFile file, int group) {
            return false;
          }

          @Override
          public boolean canTake(
              CheckpointReader.RowGroup group, Predicate<FileAction> superseded) {
            return false;
          }

          @Override
          public void take(CheckpointReader.RowGroup group) {
            throw new IllegalStateException("No row group was offered");
          }
        };

    /** Tells whether a group has the new checkpoint's layout. */
    boolean fits(CheckpointFile file, int group);

    /** Tells whether a group that fits is still true as it stands. Runs on any thread. */
    boolean canTake(CheckpointReader.RowGroup group, Predicate<FileAction> superseded);

    /** Runs on the consumer's thread, in place of handing out the group's actions. */
    void take(CheckpointReader.RowGroup group);
  }

  private record Decoded(CheckpointReader.Piece piece, @Nullable List<FileAction> actions) {}

  private final LogState state;
  private final CommitLog log;
  private final TableRoot root;
  private final FileProjection projection;
  private final Reuse reuse;
  private CommitCache.Replay cached;
  private KeySet seen = new KeySet();
  private LogSegment segment;
  private long top;
  private int piecesDone;
  private boolean finished;
  private @Nullable JsonBlocks commits;
  private @Nullable CheckpointReader checkpoint;
  private @Nullable ReadAhead<Decoded> pieces;

  FileReplay(LogState state, FileProjection projection, Reuse reuse) {
    this.state = state;
    this.log = state.log();
    this.root = state.root();
    this.projection = projection;
    this.reuse = reuse;
    this.segment = state.segment();
    this.top = state.version();
    this.cached = state.isCached() ? log.cache().replayOf(state) : CommitCache.Replay.NONE;
    requireSameTable();
    if (segment.version() - segment.listedAt() > RELIST_AFTER) {
      LogSegment newer =
          LogSegment.choose(log.list(segment.base() + 1, top), top, segment.usable());
      segment = newer.checkpoint() == null ? segment : newer;
    }
  }

  @Override
  public boolean hasNext() {
    return !finished;
  }

  /** Returns the next actions, which may be none. */
  @Override
  public List<FileAction> next() {
    try {
      return advance();
    } catch (TidelogException failure) {
      if (!LogErrors.isDamage(failure)) {
        throw failure;
      }
      goRound(failure);
      return List.of();
    }
  }

  private List<FileAction> advance() {
    if (commits == null) {
      commits =
          new JsonBlocks(
              root,
              segment.foot(log),
              segment.newestFirst(log, top),
              JsonBlocks.Order.BACKWARD,
              ActionLines.Decoder.files(projection),
              cached);
    }
    if (commits.hasNext()) {
      JsonBlocks.Block block = commits.next();
      top = block.source().last();
      return unseen(block.actions());
    }
    Checkpoint base = segment.checkpoint();
    if (base != null && pieces == null) {
      top = Math.min(top, base.version());
      checkpoint = cached.open(root, base);
      KeySet superseded = seen;
      pieces =
          ReadAhead.map(
              root.environment().workers(),
              checkpoint.pieces(projection, reuse::fits),
              GROUPS_AHEAD,
              piece -> decode(piece, superseded));
    }
    if (pieces != null && pieces.hasNext()) {
      return handOut(pieces.next());
    }
    finished = true;
    close();
    requireSameTable();
    cached.keep();
    return List.of();
  }

  /** Inside one commit the later of two actions for a file wins, as it does in Spark. */
  private List<FileAction> unseen(List<Action> actions) {
    List<FileAction> newest = new ArrayList<>(actions.size());
    for (int i = actions.size() - 1; i >= 0; i--) {
      FileAction action = (FileAction) actions.get(i);
      if (seen.add(action.key(root.paths())) && isWanted(action)) {
        newest.add(action);
      }
    }
    Collections.reverse(newest);
    return newest;
  }

  private Decoded decode(CheckpointReader.Piece piece, KeySet keys) {
    Predicate<FileAction> superseded =
        action -> !keys.isEmpty() && keys.contains(action.key(root.paths()));
    if (piece instanceof CheckpointReader.RowGroup group
        && group.copyable()
        && reuse.canTake(group, superseded)) {
      return new Decoded(piece, null);
    }
    List<? extends Action> actions = piece.read();
    List<FileAction> kept = new ArrayList<>(actions.size());
    for (Action action : actions) {
      if (action instanceof FileAction file && isWanted(file) && !superseded.test(file)) {
        kept.add(file);
      }
    }
    return new Decoded(piece, kept);
  }

  private List<FileAction> handOut(Decoded decoded) {
    List<FileAction> actions = decoded.actions();
    if (actions == null) {
      reuse.take((CheckpointReader.RowGroup) decoded.piece());
    }
    piecesDone++;
    requireNonNull(checkpoint).finished(decoded.piece());
    return actions == null ? List.of() : actions;
  }

  private boolean isWanted(FileAction action) {
    return action instanceof AddFile add
        ? projection.partitions().test(add.partitionValues())
        : projection.tombstones();
  }

  /** Switches to a segment that avoids the failed file, or fails if there is none. */
  private void goRound(TidelogException failure) {
    boolean inCheckpoint = checkpoint != null;
    cached = CommitCache.Replay.NONE;
    close();
    requireSameTable();
    LogListing listing = log.list(0, state.version());
    LogSegment other =
        LogSegment.choose(
                listing, state.version(), inCheckpoint ? segment.others() : segment.usable())
            .withoutCompactions();
    boolean helps =
        inCheckpoint
            || !other.foot(log).equals(segment.foot(log))
            || !segment.compactions().isEmpty();
    if (!helps || (other.checkpoint() == null && !listing.commits().containsKey(0L))) {
      throw state.explain(failure);
    }
    if (inCheckpoint) {
      rememberWhatTheCheckpointGave();
    }
    Warnings.warn(
        "Other log files are read instead of a damaged or deleted one. " + failure.getMessage());
    segment = other;
  }

  private void rememberWhatTheCheckpointGave() {
    // A copy, since a worker may still be reading the old set.
    seen = seen.copy();
    try (CheckpointReader again =
        new CheckpointReader(root, requireNonNull(segment.checkpoint()))) {
      for (Iterator<CheckpointReader.Piece> all =
              piecesDone == 0
                  ? Collections.emptyIterator()
                  : again.pieces(projection, (file, group) -> false);
          piecesDone > 0;
          piecesDone--) {
        all.next().read().forEach(action -> seen.add(((FileAction) action).key(root.paths())));
      }
    }
  }

  /** A snapshot must never be completed from the log of a table that took its place. */
  private void requireSameTable() {
    if (cached.holdsEveryCommitOf(segment)
        && (cached.holds(segment.checkpoint()) || isCheckpointUnchanged())) {
      return;
    }
    Optional<CommitMark> then = state.mark();
    Optional<CommitMark> now = then.flatMap(mark -> log.mark(mark.version()));
    if (now.isPresent()
        && !now.get().matches(then.orElseThrow())
        && !log.states().at(state.version()).metadata().id().equals(state.metadata().id())) {
      throw LogErrors.replaced(root);
    }
    if (then.isPresent()
        && now.isEmpty()
        && finished
        && log.states().latest().version() < state.version()) {
      throw LogErrors.replaced(root);
    }
  }

  /** A listing and a look at one file may give its time with different precision. */
  private boolean isCheckpointUnchanged() {
    Checkpoint base = segment.checkpoint();
    if (base == null) {
      return true;
    }
    Entry then = base.parts().get(0);
    return root.stat(then.path())
        .filter(
            now ->
                now.size() == then.size()
                    && now.modified().getEpochSecond() == then.modified().getEpochSecond())
        .isPresent();
  }

  @Override
  public void close() {
    if (commits != null) {
      commits.close();
    }
    if (pieces != null) {
      pieces.close();
    }
    if (checkpoint != null) {
      checkpoint.close();
    }
    commits = null;
    pieces = null;
    checkpoint = null;
  }
}
