package dev.tidelog.internal.operation;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.scan.OpenFile;
import dev.tidelog.internal.write.FileLayout;
import dev.tidelog.internal.write.PartitionFiles;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A task that copies files of one partition into one new file, with their row ids where those are
 * tracked. It only creates files, under new names, so it can run twice: the files of the run that
 * is not committed are orphans for vacuum.
 *
 * @param dropped the rows to leave out, or null for none
 * @param recordsChanges whether those rows go into change files
 */
record Rewrite(List<AddFile> sources, @Nullable Filter dropped, boolean recordsChanges) {
  /** Returns what stands for the file that this would write. */
  List<Action> preview() {
    return Filter.all().equals(dropped)
        ? List.of()
        : List.of(PartitionFiles.placeholder(partition()));
  }

  /** Writes the files, and returns the actions that add them. */
  List<Action> run(Job job) {
    Run run = new Run(job, this);
    run.reader.openEach(sources, run.ids.read(), run::copy);
    List<Action> actions = new ArrayList<>(run.kept.finish());
    actions.addAll(Removal.asChangeFiles(run.changes.finish()));
    return actions;
  }

  /** The values stay as they were spelled, since a time may lack its zone. */
  private Map<String, @Nullable String> partition() {
    return sources.get(0).partitionValues();
  }

  private static final class Run {
    private final Rewrite task;
    private final DataFileReader reader;
    private final @Nullable RowFilter dropped;
    private final RowIdColumns ids;
    private final FileLayout layout;
    private final FileLayout changeLayout;
    private final PartitionFiles kept;
    private final PartitionFiles changes;

    Run(Job job, Rewrite task) {
      Schema schema = job.basis().metadata().schema();
      UnknownColumns.requireNone(schema);
      this.task = task;
      this.reader = job.reader();
      this.dropped = task.dropped == null ? null : RowFilter.bind(task.dropped, schema);
      this.ids = new RowIdColumns(schema, job.basis());
      this.layout = FileLayout.data(job.destination(), ids.hidden());
      this.changeLayout = FileLayout.changes(job.destination());
      this.kept = new PartitionFiles(job.staged(), layout, task.partition(), Long.MAX_VALUE);
      this.changes =
          new PartitionFiles(
              job.staged(),
              changeLayout,
              task.partition(),
              job.settings().fileSizeIn(job.basis().metadata()));
    }

    void copy(AddFile source, OpenFile file) {
      for (int group = 0; group < file.parquet().groups(); group++) {
        copy(source, file, group);
      }
    }

    private void copy(AddFile source, OpenFile file, int group) {
      Function<Set<String>, Iterator<ColumnBatch>> reading =
          unread -> Iterators.map(file.read(group, unread), batch -> ids.copied(source, batch));
      boolean keepsAll =
          (dropped == null || !file.mayMatch(group, dropped)) && !file.hidesRows(group);
      if (!keepsAll || !kept.copy(file.parquet(), group, reading)) {
        reading.apply(Set.of()).forEachRemaining(this::write);
      }
    }

    private void write(ColumnBatch batch) {
      if (dropped == null) {
        kept.write(batch);
        return;
      }
      BitSet rows = dropped.condition().rowsNotTrue(batch);
      kept.write(Batching.select(batch, rows));
      if (task.recordsChanges) {
        rows.flip(0, batch.size());
        changes.write(changeLayout.asChanges(Batching.select(batch, rows), "delete"));
      }
    }
  }
}
