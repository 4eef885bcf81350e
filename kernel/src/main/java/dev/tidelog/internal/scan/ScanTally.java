package dev.tidelog.internal.scan;

import dev.tidelog.filter.Filter;
import dev.tidelog.history.ScanReport;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.TableEvents;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.skipping.FilePruner;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the files that a scan takes and passes over, and tells the listener at its end. */
final class ScanTally implements ScanReport {
  private final long version;
  private final long started = System.nanoTime();
  private long filesRead;
  private long bytesRead;
  private long filesSkipped;
  private long bytesSkipped;
  private Duration took = Duration.ZERO;

  private ScanTally(long version) {
    this.version = version;
  }

  /**
   * Streams the files that can hold a match. The log leaves no partition out, or its files would go
   * uncounted.
   */
  static Stream<AddFile> files(LogState state, @Nullable Filter filter) {
    FilePruner pruner =
        filter == null ? null : FilePruner.of(filter, state.metadata(), state.columnMapping());
    ScanTally tally = new ScanTally(state.version());
    return state
        .files(
            pruner != null && pruner.usesStatistics()
                ? FileProjection.FILES
                : FileProjection.FILES_WITHOUT_STATISTICS)
        .filter(file -> tally.count(file, pruner == null || pruner.mayMatch(file)))
        .onClose(() -> tally.end(TableEvents.of(state.root())));
  }

  private boolean count(AddFile file, boolean read) {
    if (read) {
      filesRead++;
      bytesRead += file.size();
    } else {
      filesSkipped++;
      bytesSkipped += file.size();
    }
    return read;
  }

  private void end(TableEvents events) {
    took = Duration.ofNanos(System.nanoTime() - started);
    events.tell(listener -> listener.scanned(this));
  }

  @Override
  public long version() {
    return version;
  }

  @Override
  public long filesRead() {
    return filesRead;
  }

  @Override
  public long bytesRead() {
    return bytesRead;
  }

  @Override
  public long filesSkipped() {
    return filesSkipped;
  }

  @Override
  public long bytesSkipped() {
    return bytesSkipped;
  }

  @Override
  public Duration took() {
    return took;
  }
}
