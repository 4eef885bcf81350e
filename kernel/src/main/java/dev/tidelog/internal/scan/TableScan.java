package dev.tidelog.internal.scan;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.TableEvents;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.skipping.FilePruner;
import dev.tidelog.schema.Schema;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the files of a version that a filter needs, and reads their rows. */
public final class TableScan {
  private TableScan() {}

  /** Streams the files that can hold a match, with their statistics. Close the stream. */
  public static Stream<AddFile> files(LogState state, @Nullable Filter filter) {
    return files(state, filter, FileProjection.FILES);
  }

  /** Streams the same files, with statistics only if the filter needed them. */
  static Stream<AddFile> filesToRead(LogState state, @Nullable Filter filter) {
    return files(state, filter, FileProjection.FILES_WITHOUT_STATISTICS);
  }

  public static ColumnBatches batches(
      LogState state, Schema columns, @Nullable Filter filter, long limit) {
    ScanShape shape = ScanShape.of(state.metadata(), state.columnMapping(), columns, filter);
    Stream<FileRead> tasks =
        (TableEvents.of(state.root()).hearsScans()
                ? ScanTally.files(state, filter)
                : filesToRead(state, filter))
            .map(file -> FileRead.of(file, Map.of()));
    return ScanBatches.open(state.root(), shape, tasks, limit);
  }

  private static Stream<AddFile> files(
      LogState state, @Nullable Filter filter, FileProjection least) {
    if (filter == null) {
      return state.files(least);
    }
    FilePruner pruner = FilePruner.of(filter, state.metadata(), state.columnMapping());
    FileProjection projection = pruner.usesStatistics() ? FileProjection.FILES : least;
    return state.files(projection.inPartitions(pruner::partitionMayMatch)).filter(pruner::mayMatch);
  }
}
