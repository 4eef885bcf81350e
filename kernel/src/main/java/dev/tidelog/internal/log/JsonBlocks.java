package dev.tidelog.internal.log;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Reads a run of commits and compactions block by block, opening and parsing ahead on workers. */
final class JsonBlocks implements Iterator<JsonBlocks.Block>, AutoCloseable {
  private static final int LARGE_FILES_AHEAD = 12;
  private static final int BLOCKS_AHEAD = 6;
  private static final int BATCH_FILES = 128;
  private static final int BATCH_BYTES = 8 << 20;

  /** The order of the blocks inside each file. */
  enum Order {
    FORWARD,
    BACKWARD
  }

  /** A file that stands for the versions from {@code first} to {@code last}. */
  record Source(String path, long first, long last) {
    boolean isCommit() {
      return first == last;
    }
  }

  /** Some of a source's actions, in the file's order. */
  record Block(Source source, List<Action> actions) {}

  /**
   * A file's lines, which are absent if it is missing, is in the cache, or is still to be opened.
   */
  private record Opened(Source source, Optional<ActionLines> lines, boolean isPending) {
    Opened(Source source, Optional<ActionLines> lines) {
      this(source, lines, false);
    }
  }

  private final TableRoot root;
  private final String foot;
  private final Order order;
  private final ActionLines.Decoder decoder;
  private final CommitCache.Replay cached;
  private final ReadAhead<Opened> smallFiles;
  private final ReadAhead<Opened> files;
  private final ReadAhead<Block> blocks;

  /** Reads the sources, which rest on the log file {@code foot}. */
  JsonBlocks(
      TableRoot root,
      String foot,
      Iterator<Source> sources,
      Order order,
      ActionLines.Decoder decoder,
      CommitCache.Replay cached) {
    this.cached = cached;
    this.root = root;
    this.foot = foot;
    this.order = order;
    this.decoder = decoder;
    // Handing a small local file to another thread costs more than reading it.
    this.smallFiles = root.requestEach(sources, 1, this::openIfSmall);
    this.files =
        ReadAhead.map(
            root.requestThreads(),
            smallFiles,
            root.isLocal() ? 1 : LARGE_FILES_AHEAD,
            this::openIfPending);
    this.blocks = new ReadAhead<>(root.environment().workers(), new Tasks(), BLOCKS_AHEAD);
  }

  /** Far more small files than large ones fit in memory, so the first request asks for little. */
  private Opened openIfSmall(Source source) {
    if (cached.recall(source).isPresent()) {
      return new Opened(source, Optional.empty());
    }
    Optional<ActionLines> fetched = cached.fetched(source);
    if (fetched.isPresent() || root.isLocal()) {
      return new Opened(source, fetched, fetched.isEmpty());
    }
    Optional<byte[]> start = root.readStart(source.path(), ActionLines.SMALL_FILE);
    Optional<ActionLines> whole =
        start.flatMap(bytes -> ActionLines.ifWhole(root, source.path(), bytes));
    return new Opened(source, whole, start.isPresent() && whole.isEmpty());
  }

  private Opened openIfPending(Opened file) {
    return file.isPending()
        ? new Opened(file.source(), ActionLines.open(root, file.source().path()))
        : file;
  }

  @Override
  public boolean hasNext() {
    return blocks.hasNext();
  }

  @Override
  public Block next() {
    return blocks.next();
  }

  @Override
  public void close() {
    blocks.close();
    files.close();
    smallFiles.close();
  }

  private final class Tasks implements Iterator<Supplier<Block>> {
    private final Deque<Opened> batch = new ArrayDeque<>();
    private final Deque<Supplier<Block>> ofFile = new ArrayDeque<>();

    @Override
    public boolean hasNext() {
      return !ofFile.isEmpty() || !batch.isEmpty() || files.hasNext();
    }

    @Override
    public Supplier<Block> next() {
      if (ofFile.isEmpty()) {
        if (batch.isEmpty()) {
          openBatch();
        }
        split(batch.remove());
      }
      return order == Order.FORWARD ? ofFile.removeFirst() : ofFile.removeLast();
    }

    /**
     * A stalled writer can put a false commit under a number that was cleaned up. Cleanup deletes
     * oldest first, so the files are true if what they rest on is still there after they were read.
     */
    private void openBatch() {
      long bytes = 0;
      while (files.hasNext() && batch.size() < BATCH_FILES && bytes < BATCH_BYTES) {
        Opened file = files.next();
        batch.add(file);
        bytes += file.lines().map(lines -> lines.start().length).orElse(0);
      }
      if (!batch.stream().allMatch(file -> cached.recall(file.source()).isPresent())
          && root.stat(foot).isEmpty()) {
        batch.addFirst(new Opened(new Source(foot, -1, -1), Optional.empty()));
      }
    }

    private void split(Opened file) {
      Source source = file.source();
      Optional<List<Action>> known = cached.recall(source);
      if (known.isPresent()) {
        ofFile.add(() -> new Block(source, known.get()));
        return;
      }
      if (file.lines().isEmpty()) {
        // Deferred, so that the failure reaches the consumer in its turn.
        ofFile.add(
            () -> {
              throw LogErrors.corrupt(
                  root, source.path(), "is missing, which leaves a gap in the versions");
            });
        return;
      }
      ActionLines lines = file.lines().get();
      if (cached.reserve(source, lines)) {
        ofFile.add(() -> new Block(source, cached.parse(source, lines, decoder)));
        return;
      }
      for (int i = 0; i < lines.blocks(); i++) {
        int index = i;
        ofFile.add(() -> new Block(source, lines.block(index, decoder)));
      }
      if (!source.isCommit()) {
        // It must fail before any of its actions is handed out.
        Consumer<Supplier<Block>> first =
            order == Order.FORWARD ? ofFile::addFirst : ofFile::addLast;
        first.accept(() -> requireReconciled(source, lines));
      }
    }

    /**
     * A compaction's lines have no order, so one that only joins its commits cannot be replayed.
     */
    private Block requireReconciled(Source source, ActionLines lines) {
      KeySet keys = new KeySet();
      lines.stream(decoder)
          .forEach(
              action -> {
                String key = Action.keyOf(action, root.paths());
                if (key != null && !keys.add(key)) {
                  throw LogErrors.corrupt(
                      root,
                      source.path(),
                      "is not reconciled: it names " + key.replace('\0', ' ') + " twice");
                }
              });
      return new Block(source, List.of());
    }
  }
}
