package dev.tidelog.internal.operation;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.ReadSet;
import dev.tidelog.internal.commit.RemovedFiles;
import dev.tidelog.internal.definition.Definitions;
import dev.tidelog.internal.definition.SchemaRules;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.rows.JavaNames;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.write.BatchPipe;
import dev.tidelog.internal.write.FileLayout;
import dev.tidelog.internal.write.PartitionedWriter;
import dev.tidelog.internal.write.StagedFiles;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operations that bring new rows: append, overwrite, replace and the first commit. */
public final class Insertion {
  private final StagedFiles staged;
  private final TargetTable destination;
  private final Rows rows;
  private final RowRules rules;

  private Insertion(StagedFiles staged, TargetTable destination, Rows rows) {
    this.staged = staged;
    this.destination = destination;
    this.rows = JavaNames.align(rows, destination.schema());
    this.rules =
        new RowRules(
            destination.metadata(), this.rows.schema(), staged.root().environment().clock());
  }

  public static PreparedChange append(Job job, Rows rows) {
    Insertion insertion = new Insertion(job.staged(), destinationFor(job, rows), rows);
    List<Action> actions = insertion.actionsAfter(job.basis(), batch -> {});
    return new PreparedChange(
        Change.of("WRITE", actions).withParameters(insertion.parameters("Append")),
        insertion.rules.count(),
        0);
  }

  public static PreparedChange overwrite(Job job, Rows rows, Filter where) {
    Insertion insertion = new Insertion(job.staged(), destinationFor(job, rows), rows);
    Removal removal = Removal.find(job.basis(), where);
    List<Action> actions = new ArrayList<>();
    Consumer<ColumnBatch> confined = insertion.confinedTo(where);
    if (removal.needsChangeFiles() && !job.settings().preview()) {
      // Once a commit has a change file, readers of the feed look at nothing else in it.
      FileLayout layout = FileLayout.changes(insertion.destination);
      PartitionedWriter changes = new PartitionedWriter(job.staged(), layout);
      actions.addAll(
          insertion.actionsAfter(
              job.basis(),
              confined.andThen(batch -> changes.write(layout.asChanges(batch, "insert")))));
      actions.addAll(Removal.asChangeFiles(changes.finish()));
    } else {
      actions.addAll(insertion.actionsAfter(job.basis(), confined));
    }
    Map<String, String> parameters = insertion.parameters("Overwrite");
    parameters.putAll(removal.parameters());
    return removal
        .plan(
            written -> {
              actions.addAll(written);
              return new PreparedChange(
                  removal.partOf(Change.of("WRITE", actions).withParameters(parameters)),
                  insertion.rules.count(),
                  removal.rows());
            })
        .carryOut(job);
  }

  /**
   * Replaces the partitions for which there are rows. Only whole files go, so the change feed needs
   * no files of its own.
   */
  public static PreparedChange overwritePartitions(Job job, Rows rows) {
    LogState basis = job.basis();
    if (basis.metadata().partitionColumns().isEmpty()) {
      throw Refusals.invalid(
          "%s has no partitions to replace. Overwrite all of it, or the rows that match a condition.",
          basis.root());
    }
    Insertion insertion = new Insertion(job.staged(), destinationFor(job, rows), rows);
    Map<String, String> parameters = insertion.parameters("Overwrite");
    parameters.put("partitionOverwriteMode", "dynamic");
    Change change =
        Change.of("WRITE", insertion.actionsAfter(basis, batch -> {})).withParameters(parameters);
    if (insertion.rules.count() == 0) {
      return PreparedChange.NOTHING;
    }
    PartitionSet replaced = new PartitionSet(basis, change.all(AddFile.class));
    RemovedFiles removed = new RemovedFiles();
    long removedRows = 0;
    try (Stream<AddFile> files = basis.files()) {
      for (AddFile file : (Iterable<AddFile>) files.filter(replaced)::iterator) {
        Removal.requireAllowed(basis);
        removed.add(file.remove(true));
        removedRows += job.reader().liveRows(file);
      }
    }
    return new PreparedChange(
        change.removing(removed).withReads(new ReadSet(replaced, path -> false)),
        insertion.rules.count(),
        removedRows);
  }

  public static PreparedChange replace(Job job, TableDefinition definition, Rows rows) {
    TargetTable destination = Definitions.replace(job.basis(), definition);
    job.settings().approval().accept(job.basis().metadata(), destination.metadata());
    Insertion insertion = new Insertion(job.staged(), destination, rows);
    Removal removal = Removal.find(job.basis(), Filter.all());
    List<Action> actions = insertion.actionsAfter(job.basis(), batch -> {});
    return removal
        .plan(
            written -> {
              actions.addAll(written);
              Change change =
                  Change.of("REPLACE TABLE AS SELECT", actions)
                      .withParameters(insertion.parameters("Overwrite"));
              return new PreparedChange(
                  change.withReads(ReadSet.WHOLE_TABLE), insertion.rules.count(), removal.rows());
            })
        .carryOut(job);
  }

  static PreparedChange first(StagedFiles staged, TargetTable destination, Rows rows) {
    Insertion insertion = new Insertion(staged, destination, rows);
    List<Action> actions = insertion.actionsAfter(null, batch -> {});
    Change change =
        Change.of("CREATE TABLE AS SELECT", actions)
            .withParameters(insertion.parameters("ErrorIfExists"));
    return new PreparedChange(change, insertion.rules.count(), 0);
  }

  private static TargetTable destinationFor(Job job, Rows rows) {
    return job.settings().mergesSchema()
        ? Definitions.merge(
            job.destination(),
            JavaNames.schemaOf(rows, job.destination().schema()),
            job.basis().root().environment())
        : job.destination();
  }

  /**
   * Writes the rows, showing each batch to {@code also} first, and returns the actions that add
   * them.
   */
  private List<Action> actionsAfter(@Nullable LogState basis, Consumer<ColumnBatch> also) {
    SchemaRules.requireStorable(destination.metadata());
    PartitionedWriter writer =
        new PartitionedWriter(staged, FileLayout.data(destination, List.of()));
    BatchPipe.pipe(
        staged.root().environment().workers(), rules.apply(rows), also.andThen(writer::write));
    Schema advanced = rules.advancedSchema();
    List<Action> actions =
        (advanced.equals(destination.schema())
                ? destination
                : destination.with(destination.metadata().withChangedSchema(advanced)))
            .actionsAfter(basis);
    actions.addAll(writer.finish());
    return actions;
  }

  private Consumer<ColumnBatch> confinedTo(Filter where) {
    RowFilter range = RowFilter.bind(where, destination.schema());
    AtomicLong seen = new AtomicLong();
    return batch -> {
      long before = seen.getAndAdd(batch.size());
      int outside = range.condition().rowsNotTrue(batch).nextSetBit(0);
      if (outside >= 0) {
        throw Refusals.invalid(
            "Row %s, %s, lies outside the overwritten range %s, so nothing was written. Widen the condition, or leave the row out.",
            before + outside + 1, Refusals.quote(batch.row(outside)), Refusals.quote(where));
      }
    };
  }

  private Map<String, String> parameters(String mode) {
    return new TreeMap<>(
        Map.of(
            "mode",
            mode,
            "partitionBy",
            JsonValue.ofTexts(destination.metadata().partitionColumns()).toJson()));
  }
}
