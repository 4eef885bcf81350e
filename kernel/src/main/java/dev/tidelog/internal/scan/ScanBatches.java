package dev.tidelog.internal.scan;

import static java.util.Objects.requireNonNull;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.io.TableRoot;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The batches of a sequence of files, in order, with a bounded number of files read ahead. */
final class ScanBatches implements Iterator<ColumnBatch> {
  /** What one open file can hold in stored and decoded batches, with room to spare. */
  private static final long BYTES_PER_FILE = 96 << 20;

  private static final int MAX_OPEN_FILES =
      (int) Math.max(2, Math.min(8, Runtime.getRuntime().maxMemory() / BYTES_PER_FILE));

  private final TableRoot root;
  private final ScanShape shape;
  private final Stream<FileRead> source;
  private final Iterator<FileRead> tasks;
  private final Deque<FileCursor> files = new ArrayDeque<>();

  /** Small remote files that come after those, and are fetched but not yet decoded. */
  private final Deque<FileCursor> upcoming = new ArrayDeque<>();

  private final int maxUpcoming;
  private Iterator<ColumnBatch> batches = Collections.emptyIterator();
  private @Nullable ColumnBatch batch;
  private long left;
  private boolean closed;

  /** How many files are open. It starts at one and doubles, so that a short scan opens few. */
  private int window = 1;

  private ScanBatches(TableRoot root, ScanShape shape, Stream<FileRead> tasks, long limit) {
    this.root = root;
    this.shape = shape;
    this.source = tasks;
    this.tasks = tasks.iterator();
    this.left = limit;
    this.maxUpcoming = limit == Long.MAX_VALUE ? root.requestsAtOnce(0) : 0;
  }

  /** Takes the stream over. */
  static ColumnBatches open(TableRoot root, ScanShape shape, Stream<FileRead> tasks, long limit) {
    ScanBatches scan = new ScanBatches(root, shape, tasks, limit);
    return ColumnBatches.of(shape.output(), scan, scan::close);
  }

  @Override
  public ColumnBatch next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    ColumnBatch next = requireNonNull(batch);
    batch = null;
    next = next.size() <= left ? next : next.select(IntStream.range(0, (int) left).toArray());
    left -= next.size();
    return next;
  }

  @Override
  public boolean hasNext() {
    if (batch != null) {
      return true;
    }
    if (closed && left > 0) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The rows of " + root + " were closed before their end. Start a new scan.");
    }
    try {
      while (left > 0) {
        if (batches.hasNext()) {
          batch = batches.next();
          return true;
        } else if (!nextStep()) {
          left = 0;
        }
      }
    } catch (RuntimeException e) {
      close();
      throw Interrupts.explain(e);
    }
    close();
    return false;
  }

  private boolean nextStep() {

    while (files.size() < window && (!upcoming.isEmpty() || tasks.hasNext())) {
      FileCursor file =
          upcoming.isEmpty() ? new FileCursor(root, shape, tasks.next()) : upcoming.remove();
      if (!files.isEmpty()) {
        file.prefetch();
      }
      files.add(file);
    }
    while (upcoming.size() < maxUpcoming
        && (upcoming.isEmpty() || upcoming.getLast().isSmall())
        && tasks.hasNext()) {
      FileCursor file = new FileCursor(root, shape, tasks.next());
      if (file.isSmall()) {
        file.openAhead();
      }
      upcoming.add(file);
    }
    if (files.isEmpty()) {
      return false;
    }
    List<ColumnBatch> step = files.element().next();
    if (step == null) {
      files.remove();
      window = Math.min(MAX_OPEN_FILES, window * 2);
    } else {
      batches = step.iterator();
    }
    return true;
  }

  private void close() {
    closed = true;
    batch = null;
    batches = Collections.emptyIterator();
    try (source) {
      files.addAll(upcoming);
      upcoming.clear();
      while (!files.isEmpty()) {
        files.remove().close();
      }
    }
  }
}
