package dev.tidelog.internal.log;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.CheckpointMetadata;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.Sidecar;
import dev.tidelog.internal.checkpoint.CheckpointFile;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Entry;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a checkpoint of any kind: classic, multi-part, or V2 with or without sidecars. */
public final class CheckpointReader implements AutoCloseable {
  /** A larger row group, as other engines write, is streamed instead of decoded whole. */
  private static final int MAX_GROUP_ROWS = 60_000;

  /** A part of the file actions that can be decoded on its own, on any thread. */
  sealed interface Piece {
    List<? extends Action> read();
  }

  record RowGroup(CheckpointFile file, int index, FileProjection projection, boolean copyable)
      implements Piece {
    @Override
    public List<? extends Action> read() {
      return file.fileActions(index, projection);
    }
  }

  private record Batch(List<FileAction> read) implements Piece {}

  private record Lines(ActionLines lines, int block, FileProjection projection) implements Piece {
    @Override
    public List<? extends Action> read() {
      return lines.block(block, ActionLines.Decoder.files(projection));
    }
  }

  private final TableRoot root;
  private final Checkpoint checkpoint;
  private final byte @Nullable [] bytes;
  private final Map<String, CheckpointFile> open = new LinkedHashMap<>();
  private @Nullable List<Action> tableActions;

  public CheckpointReader(TableRoot root, Checkpoint checkpoint) {
    this(root, checkpoint, null);
  }

  /** Takes the bytes of a checkpoint of one Parquet file, if they are at hand. */
  CheckpointReader(TableRoot root, Checkpoint checkpoint, byte @Nullable [] bytes) {
    this.bytes = bytes;
    this.root = root;
    this.checkpoint = checkpoint;
  }

  /** Returns the actions other than adds and removes, or fails with {@code CORRUPT_LOG}. */
  public List<Action> tableActions() {
    if (tableActions == null) {
      List<Action> actions = new ArrayList<>();
      for (Entry part : checkpoint.parts()) {
        if (isJson(part)) {
          lines(part).stream(ActionLines.Decoder.TABLE_ACTIONS)
              .filter(action -> !(action instanceof FileAction))
              .forEach(actions::add);
        } else {
          actions.addAll(file(part).tableActions());
          if (checkpoint.parts().size() > 1) {
            release(file(part));
          }
        }
      }
      requireWhole(actions);
      tableActions = actions;
    }
    return tableActions;
  }

  public List<Sidecar> sidecars() {
    // A multi-part checkpoint is never V2.
    return checkpoint.parts().size() > 1
        ? List.of()
        : tableActions().stream()
            .filter(Sidecar.class::isInstance)
            .map(Sidecar.class::cast)
            .toList();
  }

  /** Returns the size of the checkpoint with its sidecars. */
  public long sizeBytes() {
    return checkpoint.parts().stream().mapToLong(Entry::size).sum()
        + sidecars().stream().mapToLong(Sidecar::sizeInBytes).sum();
  }

  /** Decodes every action with no fallback, and counts them. Damage fails with its file's name. */
  public long actionCount() {
    long[] count = {tableActions().size()};
    forEachFileAction(action -> count[0]++);
    return count[0];
  }

  /** Visits the checkpoint's own adds and removes, with no fallback. */
  public void forEachFileAction(Consumer<FileAction> visitor) {
    for (Iterator<Piece> pieces = pieces(FileProjection.EVERYTHING, (file, group) -> false);
        pieces.hasNext(); ) {
      Piece piece = pieces.next();
      for (Action action : piece.read()) {
        visitor.accept((FileAction) action);
      }
      finished(piece);
    }
  }

  /**
   * Returns the pieces in a fixed order. Each file is opened when its turn comes.
   *
   * @param copyable whether a row group could be copied as it is; runs on the caller's thread
   */
  Iterator<Piece> pieces(FileProjection projection, BiPredicate<CheckpointFile, Integer> copyable) {
    List<Supplier<Entry>> files = new ArrayList<>();
    checkpoint.parts().forEach(part -> files.add(() -> part));
    for (Sidecar sidecar : sidecars()) {
      files.add(
          () -> root.stat(sidecar.plainPath()).orElseThrow(() -> missing(sidecar.plainPath())));
    }
    return Iterators.flatMap(files.iterator(), file -> pieces(file.get(), projection, copyable));
  }

  /** Closes a piece's file if this was its last piece. */
  void finished(Piece piece) {
    if (piece instanceof RowGroup group && group.index() == group.file().groups() - 1) {
      release(group.file());
    }
  }

  private Iterator<Piece> pieces(
      Entry entry, FileProjection projection, BiPredicate<CheckpointFile, Integer> copyable) {
    if (isJson(entry)) {
      ActionLines lines = lines(entry);
      return IntStream.range(0, lines.blocks())
          .<Piece>mapToObj(block -> new Lines(lines, block, projection))
          .iterator();
    }
    CheckpointFile file = file(entry);
    return Iterators.flatMap(
        IntStream.range(0, file.groups()).iterator(),
        index ->
            file.rowCount(index) <= MAX_GROUP_ROWS
                ? List.<Piece>of(new RowGroup(file, index, projection, copyable.test(file, index)))
                    .iterator()
                : Iterators.map(file.fileActionBatches(index, projection), Batch::new));
  }

  private void requireWhole(List<Action> actions) {
    if (actions.stream().noneMatch(Protocol.class::isInstance)
        || actions.stream().noneMatch(Metadata.class::isInstance)) {
      throw LogErrors.corrupt(root, checkpoint.path(), "lacks a protocol or a metaData action");
    }
    for (Action action : actions) {
      if (action instanceof CheckpointMetadata own && own.version() != checkpoint.version()) {
        throw LogErrors.corrupt(
            root, checkpoint.path(), "holds the state of version " + own.version());
      }
    }
  }

  private static boolean isJson(Entry part) {
    return part.path().endsWith(".json");
  }

  private ActionLines lines(Entry part) {
    return ActionLines.open(root, part.path()).orElseThrow(() -> missing(part.path()));
  }

  private CheckpointFile file(Entry part) {
    // A listing gives a link's own size, not that of the file behind it.
    Entry file = part.kind() == Entry.Kind.LINK ? root.stat(part.path()).orElse(part) : part;
    return open.computeIfAbsent(
        part.path(),
        path ->
            bytes != null && path.equals(checkpoint.path())
                ? CheckpointFile.of(root, path, bytes)
                : CheckpointFile.open(root, path, file.size()));
  }

  private void release(CheckpointFile file) {
    open.values().remove(file);
    file.close();
  }

  private TidelogException missing(String path) {
    return LogErrors.corrupt(
        root, path, "is missing from the checkpoint at version " + checkpoint.version());
  }

  @Override
  public void close() {
    List.copyOf(open.values()).forEach(this::release);
  }
}
