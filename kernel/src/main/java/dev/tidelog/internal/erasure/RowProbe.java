package dev.tidelog.internal.erasure;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.scan.OpenFile;
import dev.tidelog.internal.skipping.FilePruner;
import dev.tidelog.internal.write.SpillFiles;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells whether data files hold rows that match a filter, hidden rows included. */
final class RowProbe {
  /** A longer folder name may have been cut short. */
  private static final int LONGEST_WHOLE_FOLDER = 119;

  enum Verdict {
    CLEAN,
    HOLDS,
    UNKNOWN
  }

  private final LogState head;
  private final Filter where;
  private final FilePruner pruner;
  private final DataFileReader reader;
  private final List<Field> read;

  RowProbe(LogState head, Filter where) {
    this.head = head;
    this.where = where;
    this.pruner = FilePruner.of(where, head.metadata(), head.columnMapping());
    this.reader = DataFileReader.of(head);
    this.read =
        RowFilter.bind(where, head.metadata().schema()).columns().stream()
            .map(head.metadata().schema()::field)
            .toList();
  }

  /** Judges a file of the latest version, which must be readable. */
  boolean holdsLive(AddFile file) {
    return pruner.allRowsMatch(file.partitionValues())
        || (pruner.mayMatch(file)
            && reader.count(bare(file.path(), file.partitionValues(), file.size()), where) > 0);
  }

  /** Tells whether what a log says of a file shows that it has no matching row. */
  boolean rulesOut(AddFile file) {
    return unlessUnreadable(
            () ->
                knowsPartition(file.partitionValues()) && !pruner.mayMatch(file)
                    ? Verdict.CLEAN
                    : Verdict.UNKNOWN)
        == Verdict.CLEAN;
  }

  /** Judges a file that may be gone, damaged, or from a time when the table had other columns. */
  Verdict examine(String path, Map<String, @Nullable String> partition) {
    return unlessUnreadable(
        () -> {
          long size = head.root().sizeOf(path);
          if (size < 0 || !knowsPartition(partition) || path.startsWith(SpillFiles.PREFIX)) {
            return Verdict.UNKNOWN;
          }
          AddFile file = bare(LogPaths.encode(path), partition, size);
          if (reader.count(file, where) > 0) {
            return Verdict.HOLDS;
          }
          try (OpenFile open = reader.open(file, Schema.of())) {
            Schema stored = open.parquet().schema();
            // A column that was added later is null here. But a dropped or replaced one may be the
            // filter's by another name.
            boolean hasAll =
                read.stream()
                    .allMatch(
                        column ->
                            isPartition(column)
                                || stored.indexOf(head.columnMapping().physicalName(column)) >= 0);
            return hasAll || stored.names().stream().allMatch(this::isKnownColumn)
                ? Verdict.CLEAN
                : Verdict.UNKNOWN;
          }
        });
  }

  /** Judges a file that no log describes, by the partition values that its folders spell. */
  Verdict examine(String path) {
    Map<String, @Nullable String> partition = new HashMap<>();
    for (String folder : path.substring(0, path.lastIndexOf('/') + 1).split("/", -1)) {
      int equals = folder.indexOf('=');
      if (equals > 0 && folder.length() <= LONGEST_WHOLE_FOLDER) {
        String value = folder.substring(equals + 1);
        partition.put(
            LogPaths.decode(folder.substring(0, equals)),
            value.equals(PartitionValues.NULL_IN_FOLDER) ? null : LogPaths.decode(value));
      }
    }
    return examine(path, partition);
  }

  private boolean knowsPartition(Map<String, @Nullable String> values) {
    return read.stream()
        .filter(this::isPartition)
        .allMatch(column -> values.containsKey(head.columnMapping().physicalName(column)));
  }

  private boolean isKnownColumn(String stored) {
    return stored.equals(ChangeFile.CHANGE_TYPE)
        || Stream.concat(
                head.metadata().schema().fields().stream(), RowTracking.columns(head).stream())
            .anyMatch(column -> head.columnMapping().physicalName(column).equalsIgnoreCase(stored));
  }

  private boolean isPartition(Field column) {
    return head.metadata().partitionColumns().stream().anyMatch(column.name()::equalsIgnoreCase);
  }

  /** Leaves out the deletion vector, whose rows are still in the file. */
  private static AddFile bare(String logPath, Map<String, @Nullable String> partition, long size) {
    return AddFile.of(logPath, partition, size, 0, null, null);
  }

  /** A store that fails says nothing of a file, so that ends the run. */
  static Verdict unlessUnreadable(Supplier<Verdict> reading) {
    try {
      return reading.get();
    } catch (TidelogException e) {
      if (e.code() == ErrorCode.STORAGE_FAILURE || e.code() == ErrorCode.INTERRUPTED) {
        throw e;
      }
      return Verdict.UNKNOWN;
    }
  }
}
