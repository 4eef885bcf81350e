package dev.tidelog.internal.log;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/** Reads a run of commits and compactions block by block, opening and parsing ahead on workers. */
final class JsonBlocks implements Iterator<JsonBlocks.Block>, AutoCloseable {
  private static final int FILES_AHEAD = 12;
  private static final int BLOCKS_AHEAD = 6;

  /** The order of the blocks inside each file. */
  enum Order {
    FORWARD,
    BACKWARD
  }

  /** A file that stands for the versions from {@code first} to {@code last}. */
  record Source(String path, long first, long last) {}

  /** Some of a source's actions, in the file's order. */
  record Block(Source source, List<Action> actions) {}

  private record Opened(Source source, Optional<ActionLines> lines) {}

  private final TableRoot root;
  private final Order order;
  private final ActionLines.Decoder decoder;
  private final ReadAhead<Opened> files;
  private final ReadAhead<Block> blocks;

  JsonBlocks(TableRoot root, Iterator<Source> sources, Order order, ActionLines.Decoder decoder) {
    this.root = root;
    this.order = order;
    this.decoder = decoder;
    Executor workers = root.environment().workers();
    // Handing a small local file to another thread costs more than reading it.
    this.files =
        ReadAhead.map(
            workers,
            sources,
            root.isLocal() ? 1 : FILES_AHEAD,
            source -> new Opened(source, ActionLines.open(root, source.path())));
    this.blocks = new ReadAhead<>(workers, new Tasks(), BLOCKS_AHEAD);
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
  }

  private final class Tasks implements Iterator<Supplier<Block>> {
    private final Deque<Supplier<Block>> ofFile = new ArrayDeque<>();

    @Override
    public boolean hasNext() {
      return !ofFile.isEmpty() || files.hasNext();
    }

    @Override
    public Supplier<Block> next() {
      if (ofFile.isEmpty()) {
        split(files.next());
      }
      return order == Order.FORWARD ? ofFile.removeFirst() : ofFile.removeLast();
    }

    private void split(Opened file) {
      Source source = file.source();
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
      for (int i = 0; i < lines.blocks(); i++) {
        int index = i;
        ofFile.add(() -> new Block(source, lines.block(index, decoder)));
      }
    }
  }
}
