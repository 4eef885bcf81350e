package dev.tidelog.flink;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * One subtask of the source. It works through its assignments one at a time, and asks for another
 * when it has none.
 */
final class AssignmentReader implements SourceReader<RowData, Assignment> {
  private final SourceSettings settings;
  private final SourceReaderContext context;
  private final Deque<Assignment> queued = new ArrayDeque<>();
  private @Nullable RowFeed feed;
  private CompletableFuture<Void> available = new CompletableFuture<>();

  /** The cursor in each checkpoint that has not completed. The hold moves when one does. */
  private final NavigableMap<Long, Assignment> unconfirmed = new TreeMap<>();

  private boolean asked;
  private boolean noMore;

  AssignmentReader(SourceSettings settings, SourceReaderContext context) {
    this.settings = settings;
    this.context = context;
  }

  @Override
  public void start() {}

  @Override
  public InputStatus pollNext(ReaderOutput<RowData> output) {
    if (feed == null) {
      if (queued.isEmpty()) {
        return noMore ? InputStatus.END_OF_INPUT : ask();
      }
      Assignment work = queued.remove();
      feed = work.isChanges() ? new CommitFeed(settings, work) : new SplitFeed(settings, work);
    }
    InputStatus status = feed.poll(output);
    if (status == InputStatus.END_OF_INPUT) {
      output.releaseOutputForSplit(feed.remaining().splitId());
      close();
      return InputStatus.MORE_AVAILABLE;
    }
    if (status == InputStatus.NOTHING_AVAILABLE) {
      available =
          new CompletableFuture<Void>()
              .completeOnTimeout(
                  null,
                  requireNonNull(settings.following()).pause().toNanos(),
                  TimeUnit.NANOSECONDS);
    }
    return status;
  }

  private InputStatus ask() {
    if (!asked) {
      context.sendSplitRequest();
    }
    asked = true;
    available = available.isDone() ? new CompletableFuture<>() : available;
    return InputStatus.NOTHING_AVAILABLE;
  }

  @Override
  public List<Assignment> snapshotState(long checkpoint) {
    List<Assignment> state = new ArrayList<>(queued);
    if (feed != null) {
      state.add(0, feed.remaining());
      if (state.get(0).isChanges()) {
        unconfirmed.put(checkpoint, state.get(0));
      }
    }
    return state;
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    Assignment stored = unconfirmed.get(checkpoint);
    unconfirmed.headMap(checkpoint, true).clear();
    if (stored != null && feed != null) {
      feed.stored(stored);
    }
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return available;
  }

  @Override
  public void addSplits(List<Assignment> assignments) {
    queued.addAll(assignments);
    asked = false;
    available.complete(null);
  }

  @Override
  public void notifyNoMoreSplits() {
    noMore = true;
    available.complete(null);
  }

  @Override
  public void close() {
    if (feed != null) {
      feed.close();
    }
    feed = null;
  }
}
