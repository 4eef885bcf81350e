package dev.tidelog.internal.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.definition.Clustering;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.write.FileLayout;
import dev.tidelog.internal.write.ParallelTasks;
import dev.tidelog.internal.write.PartitionFiles;
import dev.tidelog.internal.write.RowSorter;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The compaction that clusters. The files that one sort writes form a <i>run</i>, which a tag on
 * each records. A later compaction sorts the files that are in no run, together with the runs that
 * {@link SizeTiers} finds small enough.
 */
final class SortedCompaction {
  private static final String RUN_TAG = "tidelog.sortedRun";

  /** One sort reads at most this much, and a run of half that is final. */
  private static final long MAX_RUN_BYTES = 16L << 30;

  private final LogState basis;
  private final List<Expression.Column> columns;

  /** How the tag of a run in this order starts: the format version, and a digest of the columns. */
  private final String order;

  /**
   * The protocol has a provider named only in a clustered table. It keeps other engines from
   * sorting those files again.
   */
  private final @Nullable String provider;

  SortedCompaction(LogState basis, Clustering clustering) {
    this.basis = basis;
    this.columns = clustering.columnsIn(TargetTable.of(basis));
    this.order =
        "1:"
            + UUID.nameUUIDFromBytes(clustering.columns().toString().getBytes(UTF_8))
                .toString()
                .substring(0, 8)
            + ":";
    this.provider = clustering.equals(Clustering.of(basis)) ? Compaction.PROVIDER : null;
  }

  boolean hasColumns() {
    return !columns.isEmpty();
  }

  /** Returns the groups of files that each become one run. */
  List<List<AddFile>> groups(Stream<AddFile> files) {
    List<List<AddFile>> groups = new ArrayList<>();
    for (List<AddFile> partition : Compaction.byPartition(files)) {
      List<AddFile> sources = new ArrayList<>();
      Map<String, List<AddFile>> runs = new LinkedHashMap<>();
      for (AddFile file : partition) {
        String run = file.tags().getOrDefault(RUN_TAG, "");
        (run.startsWith(order) && !Compaction.isSparse(file)
                ? runs.computeIfAbsent(run, unused -> new ArrayList<>())
                : sources)
            .add(file);
      }
      runs.values().removeIf(run -> Compaction.bytes(run) >= MAX_RUN_BYTES / 2);
      List<List<AddFile>> merged =
          SizeTiers.worthMerging(runs.values(), Compaction::bytes, Compaction.bytes(sources));
      if (!sources.isEmpty() || merged.size() > 1) {
        merged.forEach(sources::addAll);
        groups.addAll(Compaction.pack(sources, MAX_RUN_BYTES));
      }
    }
    return groups;
  }

  /** Sorts each group, or in a dry run stands in for its files. */
  List<Action> write(Job job, List<List<AddFile>> groups) {
    List<List<AddFile>> written =
        job.settings().preview()
            ? groups.stream()
                .map(group -> List.of(PartitionFiles.placeholder(group.get(0).partitionValues())))
                .toList()
            : ParallelTasks.all(
                basis.root().environment().workers(),
                groups,
                Plan.TASKS_AT_ONCE,
                group -> sort(job, group));
    return written.stream().<Action>flatMap(List::stream).toList();
  }

  private List<AddFile> sort(Job job, List<AddFile> sources) {
    UnknownColumns.requireNone(basis.metadata().schema());
    RowIdColumns ids = new RowIdColumns(basis.metadata().schema(), basis);
    FileLayout layout = FileLayout.data(job.destination(), ids.hidden());
    SortKey key = new SortKey(columns, job.reader(), sources);
    Schema keyed = key.after(layout.rowSchema());
    RowSorter sorter = new RowSorter(job.staged(), keyed, RowSorter.DEFAULT_BUDGET);
    for (AddFile source : sources) {
      try (ColumnBatches batches = job.reader().read(source, ids.read())) {
        for (ColumnBatch batch : batches) {
          ColumnBatch rows = ids.copied(source, batch);
          sorter.add(
              Batching.batch(
                  keyed, rows.size(), i -> i < keyed.size() - 1 ? rows.column(i) : key.of(rows)));
        }
      }
    }
    PartitionFiles files =
        new PartitionFiles(
            job.staged(),
            layout,
            sources.get(0).partitionValues(),
            job.settings().fileSizeIn(basis.metadata()));
    sorter.finish(files::write);
    String run = order + basis.root().environment().newId();
    return files.finish().stream()
        .map(file -> file.withTag(RUN_TAG, run).clusteredBy(provider))
        .toList();
  }
}
