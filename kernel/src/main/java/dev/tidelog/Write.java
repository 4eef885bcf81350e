package dev.tidelog;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.definition.TableEdit;
import dev.tidelog.internal.erasure.Erasure;
import dev.tidelog.internal.expression.Scope;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.merge.UpsertRules;
import dev.tidelog.internal.operation.Alteration;
import dev.tidelog.internal.operation.Compaction;
import dev.tidelog.internal.operation.Insertion;
import dev.tidelog.internal.operation.OperationRunner;
import dev.tidelog.internal.operation.Restoration;
import dev.tidelog.internal.operation.TaskCommit;
import dev.tidelog.internal.pins.Holds;
import dev.tidelog.internal.retention.StoredPolicy;
import dev.tidelog.internal.sql.ChangeSyntax;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.write.TaskTarget;
import dev.tidelog.internal.write.WriteSettings;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.work.Operation;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Changes a table: choose options, then call one operation. Each operation makes at most one
 * commit, and closes the rows that it is given. A {@code Write} is immutable and can be shared.
 *
 * <pre>{@code
 * table.write().application("orders", batchNumber).mergeSchema().append(rows);
 * WriteResult preview = table.write().dryRun().delete(Filter.lt("id", 100));
 * }</pre>
 *
 * <p>Rows are matched to the table's columns by name. A column that they lack gets its generated
 * value, its default or null. After any failure but {@code OUTCOME_UNKNOWN} the table is unchanged.
 */
public final class Write {
  private final TableContext table;
  private final WriteSettings settings;

  Write(TableContext table) {
    this(
        table,
        WriteSettings.of(
            (before, after) ->
                StoredPolicy.validateChange(before, after, table.environment().conf())));
  }

  private Write(TableContext table, WriteSettings settings) {
    this.table = table;
    this.settings = settings;
  }

  /** Prepares to create a table and fill it in one commit. */
  public static NewTable toNewTable(
      String location, TableDefinition definition, TableOptions options) {
    return new NewTable(location, definition, options, write -> write);
  }

  /**
   * Writes exactly once: does nothing if the application has written this version or a later one.
   * Call it once for each application whose rows the write holds. It is then skipped if all of them
   * have, and fails with {@code INVALID_INPUT} if only some have.
   */
  public Write application(String id, long version) {
    return new Write(table, settings.withApplication(AppTransaction.of(id, version)));
  }

  /** Adds the columns and struct fields that the rows have and the table lacks, as nullable. */
  public Write mergeSchema() {
    return new Write(table, settings.merging());
  }

  /** Gives the commit a note of up to 65,536 characters, which the history shows. */
  public Write userMetadata(String note) {
    return new Write(table, settings.withUserMetadata(note));
  }

  /** Reads and checks everything, and reports the result, but writes nothing. */
  public Write dryRun() {
    return new Write(table, settings.previewing());
  }

  /**
   * Sets the size at which a data file ends, and which compaction aims for. The default is the
   * table's {@code delta.targetFileSize}, or 128 MiB.
   */
  public Write targetFileSize(long bytes) {
    return new Write(table, settings.withFileSize(bytes));
  }

  /**
   * Adds batches, whose columns are matched and checked as those of rows are. Any other operation
   * takes them as {@link ColumnBatches#rows}, at the same speed.
   */
  public WriteResult append(ColumnBatches batches) {
    return append(batches.rows());
  }

  /** Adds rows. Appends do not conflict with each other. */
  public WriteResult append(Rows rows) {
    return closing(rows, () -> writer().append(rows));
  }

  /**
   * Writes the rows' files on this thread, and leaves the commit to the background. It blocks while
   * the queue of commits is full. One thread's appends commit in order. Failures go to the future.
   *
   * <p>Once a batch with an {@link #application} has failed, this handle refuses that application's
   * later versions with {@code CONFLICT} until the failed ones are written, oldest first.
   */
  public CompletableFuture<WriteResult> appendAsync(Rows rows) {
    try {
      return closing(rows, () -> writer().submit(job -> Insertion.append(job, rows)));
    } catch (TidelogException failure) {
      return CompletableFuture.failedFuture(failure);
    }
  }

  /**
   * Returns a task with which any process writes files for the table as it is defined now. It takes
   * the {@link #targetFileSize}, and no other option. A table with identity columns refuses.
   */
  public WriteTask task() {
    return new WriteTask(TaskTarget.of(writable(), settings));
  }

  /**
   * Returns a task that keeps rows of any columns in the table's folder, in their order, until one
   * place reads them back for an upsert or a merge. A vacuum removes those that are left behind.
   */
  public WriteTask stagingTask(Schema columns) {
    return new WriteTask(TaskTarget.staging(writable(), settings, columns));
  }

  private LogState writable() {
    return Interrupts.explaining(
        () -> {
          LogState latest = table.log().latest();
          table.committer().requireWritable(latest);
          return latest;
        });
  }

  /**
   * Appends the files that {@linkplain #task tasks} wrote, in one commit. It fails with {@code
   * CONFLICT} if the table has since got columns or constraints for which they were not checked.
   * The files stay after any failure. Give an {@link #application} to make a repeat safe.
   */
  public WriteResult commit(Collection<WrittenFiles> files) {
    return writer()
        .follow(new TaskCommit(files.stream().map(WrittenFiles::output).toList())::prepare);
  }

  /** Replaces all rows. */
  public WriteResult overwrite(Rows rows) {
    return overwrite(rows, Filter.all());
  }

  /** Replaces the rows that match a filter. Every new row must match it too. */
  public WriteResult overwrite(Rows rows, Filter where) {
    return overwriting(() -> rows, where).commit();
  }

  /**
   * Describes an {@link #overwrite(Rows, Filter)}. Each preview and commit asks for the rows anew.
   */
  public Operation<WriteResult> overwriting(Supplier<Rows> source, Filter where) {
    return new Described<>(
        this,
        runner -> {
          Rows rows = source.get();
          return closing(rows, () -> runner.run(job -> Insertion.overwrite(job, rows, where)));
        });
  }

  /**
   * Replaces the partitions for which there are rows, and leaves the others. The table must have
   * partitions.
   */
  public WriteResult overwritePartitions(Rows rows) {
    return closing(rows, () -> writer().run(job -> Insertion.overwritePartitions(job, rows)));
  }

  /**
   * Replaces the schema, the partitioning or clustering, and all rows. The history stays, and so do
   * the properties that the definition does not set.
   */
  public WriteResult replace(TableDefinition definition, Rows rows) {
    return closing(rows, () -> writer().run(job -> Insertion.replace(job, definition, rows)));
  }

  /**
   * Deletes the rows that match. A file that keeps other rows gets a deletion vector if the table
   * enables those, and is otherwise rewritten.
   */
  public WriteResult delete(Filter where) {
    return deleting(where).commit();
  }

  /** Describes a {@link #delete}. */
  public Operation<WriteResult> deleting(Filter where) {
    return new Described<>(this, runner -> RowChanges.run(runner, List.of(), where).write());
  }

  /**
   * Updates the rows that match a filter. Each column, or field such as {@code address.city}, gets
   * the value of an expression in Spark SQL, such as {@code price * 2}.
   */
  public ChangeResult update(Map<String, String> values, Filter where) {
    return updating(values, where).commit();
  }

  /** Describes an {@link #update}. */
  public Operation<ChangeResult> updating(Map<String, String> values, Filter where) {
    List<ChangeSyntax.Assignment> assignments = RowChanges.assignments(values);
    return new Described<>(this, runner -> RowChanges.run(runner, assignments, where));
  }

  /** Describes an upsert of rows, which can be previewed or run once. */
  public Upsert upsert(Rows rows) {
    return upsert(() -> rows);
  }

  /** Describes an upsert. Each preview and commit asks for the rows anew. */
  public Upsert upsert(Supplier<Rows> source) {
    return new Upsert(this, source, new UpsertRules(List.of(), null, null, false));
  }

  /**
   * Describes a merge of rows on a condition such as {@code t.id = s.id}, which can be previewed or
   * run once.
   */
  public Merge merge(Rows rows, String on) {
    return merge(() -> rows, on);
  }

  /** Describes a merge. Each preview and commit asks for the rows anew. */
  public Merge merge(Supplier<Rows> source, String on) {
    return new Merge(this, source, Scope.parse(on), List.of());
  }

  /** Runs a statement in Spark's SQL; see {@link Statement}. */
  public ChangeResult execute(String sql) {
    return executing(Statement.parse(sql)).commit();
  }

  /** Describes the running of a statement. */
  public Operation<ChangeResult> executing(Statement statement) {
    return new Described<>(this, runner -> statement.run(table, runner));
  }

  /**
   * Merges small files of like size within each partition, and drops rows that deletion vectors
   * hide. In a clustered table it sorts the rows.
   */
  public WriteResult compact() {
    return compact(Filter.all());
  }

  /** Compacts only among the files that may hold rows matching a filter. */
  public WriteResult compact(Filter where) {
    return compacting(where).commit();
  }

  /** Describes a {@link #compact(Filter)}. */
  public Operation<WriteResult> compacting(Filter where) {
    return clustering(where, List.of());
  }

  /**
   * Describes a compaction that sorts each partition's rows by up to four columns, so that a filter
   * on them skips files. With no columns it takes the table's. The rows need not fit in memory.
   */
  public Operation<WriteResult> clustering(Filter where, List<String> columns) {
    List<String> order = List.copyOf(columns);
    return new Described<>(
        this, runner -> runner.run(job -> Compaction.prepare(job, where, order)));
  }

  /**
   * Describes removing rows from every file of the table, for a legal request. If the history holds
   * anything of them, <b>all earlier versions are given up</b>, with time travel and the change
   * feed, so preview it first. The filter is recorded nowhere.
   *
   * <p>It makes up to three commits. After a crash, run it again with the same filter. It fails
   * with {@code UNSAFE_OPERATION} while a pin needs those versions. Stop other engines' writers
   * first: one that is in the middle of a commit can lose it.
   */
  public Operation<ErasureReport> erasing(Filter where) {
    return new Operation<>() {
      @Override
      public ErasureReport preview() {
        return dryRun().erasing(where).commit();
      }

      @Override
      public ErasureReport commit() {
        return new ErasureReport(Erasure.run(table, settings, where));
      }
    };
  }

  /**
   * Makes a new version with the rows, schema and properties of an earlier one. In-commit
   * timestamps, pins, the retention policy and sealed times stay as they are now. Fails with {@code
   * VERSION_UNAVAILABLE} if a file that it needs is gone, and with {@code CONFLICT} if a vacuum or
   * cleanup is at work on that version.
   */
  public WriteResult restore(Snapshot earlier) {
    Supplier<WriteResult> restore =
        () -> writer().run(job -> Restoration.plan(job, earlier.state()));
    if (settings.preview()) {
      return restore.get();
    }
    Function<Supplier<WriteResult>, WriteResult> holding =
        work -> Holds.during(table, earlier.version(), work);
    return table.committer().writing(() -> Interrupts.sparing(holding, restore));
  }

  /**
   * Sets properties, and upgrades the protocol for the features that they turn on. A new {@code
   * delta.constraints.NAME} is first checked against every row.
   */
  public WriteResult set(Map<String, String> properties) {
    return Alteration.run(writer(), List.of(TableEdit.set(properties)));
  }

  /** Removes properties. One that is not set is ignored. */
  public WriteResult unset(Collection<String> keys) {
    return Alteration.run(writer(), List.of(TableEdit.unset(keys)));
  }

  /** Begins a change to the table's columns, constraints or clustering. */
  public AlterTable alter() {
    return new AlterTable(this, List.of());
  }

  /**
   * Describes taking a writer feature out of the protocol, so that older clients can write again:
   * {@code checkConstraints}, {@code domainMetadata}, {@code inCommitTimestamp}, {@code
   * materializePartitionColumns} or {@code rowTracking}. The first two must be out of use.
   */
  public Operation<WriteResult> droppingFeature(String name) {
    return new Described<>(this, runner -> AlterStatement.dropFeature(table, runner, name));
  }

  private record Described<R>(Write write, Function<OperationRunner, R> body)
      implements Operation<R> {
    @Override
    public R preview() {
      return body.apply(write.dryRun().writer());
    }

    @Override
    public R commit() {
      return body.apply(write.writer());
    }
  }

  OperationRunner writer() {
    return new OperationRunner(table, settings);
  }

  /** A failure to close must not hide a commit, or the caller would write the rows again. */
  static <T> T closing(Rows rows, Supplier<T> operation) {
    try {
      return operation.get();
    } finally {
      try {
        rows.close();
      } catch (RuntimeException failure) {
        Warnings.warn("The rows of a write could not be closed: " + failure);
      }
    }
  }

  /** A table that its first append creates. If that fails, no table is left behind. */
  public static final class NewTable {
    private final String location;
    private final TableDefinition definition;
    private final TableOptions options;
    private final UnaryOperator<Write> configure;

    private NewTable(
        String location,
        TableDefinition definition,
        TableOptions options,
        UnaryOperator<Write> configure) {
      this.location = location;
      this.definition = definition;
      this.options = options;
      this.configure = configure;
    }

    /** Records an application's version in the first commit, beside those given before. */
    public NewTable application(String id, long version) {
      return new NewTable(
          location, definition, options, write -> configure.apply(write).application(id, version));
    }

    /** Gives the first commit a note, as {@link Write#userMetadata} does. */
    public NewTable userMetadata(String note) {
      return new NewTable(
          location, definition, options, write -> configure.apply(write).userMetadata(note));
    }

    /** Commits the definition and the rows as version 0, or fails with {@code TABLE_EXISTS}. */
    public WriteResult append(Rows rows) {
      return closing(
          rows,
          () -> {
            try (TableContext table = options.newContext(location)) {
              return configure.apply(new Write(table)).writer().create(definition, rows);
            }
          });
    }
  }
}
