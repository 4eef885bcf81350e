package dev.tidelog.internal.merge;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.definition.SchemaRules;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.operation.Job;
import dev.tidelog.internal.operation.Removal;
import dev.tidelog.internal.operation.RowIdColumns;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.write.FileLayout;
import dev.tidelog.internal.write.PartitionFiles;
import dev.tidelog.internal.write.PartitionedWriter;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Writes the rows that a merge inserts and updates, and its change rows, and counts them. Many
 * threads may use it.
 */
final class MergeOutput {
  private final Job job;
  private final MergeRules rules;
  private final RowIdColumns ids;
  private final boolean recordsChanges;
  private final FileLayout layout;
  private final FileLayout changeLayout;
  private final @Nullable RowRules rowRules;
  private PartitionedWriter data;
  private PartitionedWriter changes;
  private long inserted;
  private long updated;
  private long deleted;

  MergeOutput(Job job, MergeRules rules) {
    TargetTable table = rules.destination();
    this.job = job;
    this.rules = rules;
    this.ids = new RowIdColumns(UnknownColumns.asVoid(table.schema()), job.basis());
    // Readers of the feed take new files for inserts, unless the commit has a change file.
    this.recordsChanges =
        TableProperties.hasChangeFeed(table.metadata())
            && !rules.onlyInserts()
            && !job.settings().preview();
    this.layout = FileLayout.data(table, ids.hidden());
    this.changeLayout = FileLayout.changes(table);
    this.rowRules =
        rules.writesValues()
            ? new RowRules(table.metadata(), Schema.of(), job.basis().root().environment().clock())
            : null;
    this.data = new PartitionedWriter(job.staged(), layout);
    this.changes = new PartitionedWriter(job.staged(), changeLayout);
  }

  RowIdColumns ids() {
    return ids;
  }

  boolean recordsChanges() {
    return recordsChanges;
  }

  /** Fails unless rows can be copied from one of the table's files to another. */
  void requireCopyable() {
    UnknownColumns.requireNone(rules.destination().schema());
    SchemaRules.requireStorable(rules.destination().metadata());
  }

  /**
   * Starts the file that takes another's place. The partition's values stay as they were spelled.
   */
  PartitionFiles successorOf(AddFile file) {
    return new PartitionFiles(job.staged(), layout, file.partitionValues(), Long.MAX_VALUE);
  }

  void insert(MergeRules.Clause clause, ColumnBatch pairs) {
    Vector[] values = values(clause, pairs);
    synchronized (this) {
      if (inserted == 0) {
        SchemaRules.requireStorable(rules.destination().metadata());
      }
      ColumnBatch rows = Objects.requireNonNull(rowRules).inserted(pairs.size(), values);
      data.write(ids.inserted(rows));
      record(rows, "insert");
      inserted += rows.size();
    }
  }

  void update(AddFile file, ColumnBatch old, MergeRules.Clause clause, ColumnBatch pairs) {
    Vector[] values = values(clause, pairs);
    synchronized (this) {
      if (updated == 0) {
        requireCopyable();
      }
      ColumnBatch rows = Objects.requireNonNull(rowRules).updated(pairs.size(), values);
      data.write(ids.updated(file, old, rows));
      record(old, "update_preimage");
      record(rows, "update_postimage");
      updated += rows.size();
    }
  }

  synchronized void delete(ColumnBatch old) {
    recordDeleted(old);
    deleted += old.size();
  }

  /** Counts the rows of a file that goes without being read. */
  synchronized void countDeleted(long rows) {
    deleted += rows;
  }

  /** Writes the change rows of rows that have been counted. */
  synchronized void recordDeleted(ColumnBatch old) {
    if (recordsChanges) {
      requireCopyable();
    }
    record(old, "delete");
  }

  private static Vector[] values(MergeRules.Clause clause, ColumnBatch pairs) {
    return clause.values().stream().map(value -> value.valuesIn(pairs)).toArray(Vector[]::new);
  }

  private void record(ColumnBatch rows, String kind) {
    if (recordsChanges) {
      changes.write(changeLayout.asChanges(rows, kind));
    }
  }

  /** Makes the files so far durable, and returns their actions. Later rows go into new files. */
  synchronized List<Action> finish() {
    List<Action> actions = new ArrayList<>(data.finish());
    actions.addAll(Removal.asChangeFiles(changes.finish()));
    data = new PartitionedWriter(job.staged(), layout);
    changes = new PartitionedWriter(job.staged(), changeLayout);
    return actions;
  }

  /** Returns the table as the commit leaves it, with how far its identity columns have counted. */
  synchronized TargetTable destination() {
    TargetTable table = rules.destination();
    Schema advanced = rowRules == null ? table.schema() : rowRules.advancedSchema();
    return advanced.equals(table.schema())
        ? table
        : table.with(table.metadata().withChangedSchema(advanced));
  }

  synchronized long inserted() {
    return inserted;
  }

  synchronized long updated() {
    return updated;
  }

  synchronized long deleted() {
    return deleted;
  }
}
