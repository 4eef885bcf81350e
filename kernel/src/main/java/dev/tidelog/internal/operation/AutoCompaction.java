package dev.tidelog.internal.operation;

import dev.tidelog.error.ConflictException;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.NotAcceptedException;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.write.WriteSettings;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The compaction that {@code delta.autoOptimize.autoCompact} asks for after a write. */
final class AutoCompaction {
  /** As in Spark, a partition is compacted once it has this many small files. */
  private static final int MIN_FILES = 50;

  private AutoCompaction() {}

  /**
   * Compacts the partitions that a change has added rows to. The write stands, whatever happens.
   */
  static void after(Change change, LogState state, TableContext table, WriteSettings settings) {
    String mode = state.metadata().configuration().getOrDefault(TableProperties.AUTO_COMPACT, "");
    if (!mode.matches("(?i)true|auto|legacy") || CatalogRules.isManaged(state)) {
      return;
    }
    Set<Map<String, @Nullable String>> written = new HashSet<>();
    change.all(AddFile.class).stream()
        .filter(AddFile::dataChange)
        .forEach(file -> written.add(file.partitionValues()));
    long size = settings.fileSizeIn(state.metadata());
    try {
      // The cache makes the usual answer, that there is nothing to do, cheap.
      if (!written.isEmpty() && !crowded(state.cached(), written, size).isEmpty()) {
        new OperationRunner(table, WriteSettings.of(settings.approval()))
            .run(
                job ->
                    Compaction.merge(
                        job,
                        Compaction.groups(crowded(job.basis(), written, size).stream(), size)));
      }
    } catch (ConflictException | NotAcceptedException overtakenOrClosed) {
      // The next write tries again.
    } catch (TidelogException failure) {
      Warnings.warn(
          "Version "
              + state.version()
              + " of "
              + table.root()
              + " is committed, but the compaction after it failed. "
              + failure.getMessage());
    }
  }

  private static List<AddFile> crowded(
      LogState state, Set<Map<String, @Nullable String>> partitions, long size) {
    try (Stream<AddFile> files =
        state.files(FileProjection.FILES.inPartitions(partitions::contains))) {
      return files
          .filter(file -> file.size() < size / 2)
          .collect(
              Collectors.groupingBy(
                  AddFile::partitionValues, LinkedHashMap::new, Collectors.toList()))
          .values()
          .stream()
          .filter(small -> small.size() >= MIN_FILES)
          .flatMap(List::stream)
          .toList();
    }
  }
}
