package dev.tidelog.internal.operation;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.rows.Constraint;
import dev.tidelog.internal.scan.TableScan;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks new constraints against a table's rows, across the attempts of one commit. Only the first
 * attempt reads the whole table. A later one reads the files that were added since, or it would
 * lose every race against a busy writer.
 */
public final class ConstraintCheck {
  /** The last version whose rows were all checked, and the constraints that they satisfied. */
  private record Proof(LogState state, Map<String, String> constraints) {}

  private @Nullable Proof proof;

  /**
   * Fails unless every row of the job's version satisfies the constraints.
   *
   * @param constraints each one's SQL, by its property
   */
  void requireHold(Job job, Map<String, String> constraints) {
    if (constraints.isEmpty()) {
      return;
    }
    LogState state = job.basis();
    Schema columns = columnsOf(constraints, state.metadata().schema());
    List<Constraint> bound = bind(constraints, columns);
    Optional<Collection<AddFile>> added =
        Optional.ofNullable(proof)
            .filter(
                last -> last.constraints().equals(constraints) && readsAlike(last.state(), state))
            .flatMap(last -> addedSince(last.state(), state));
    if (added.isPresent()) {
      added.get().forEach(file -> check(job.reader().read(file, columns), bound));
    } else {
      check(TableScan.batches(state, columns, null, Long.MAX_VALUE), bound);
    }
    proof = new Proof(state, constraints);
  }

  private static List<Constraint> bind(Map<String, String> constraints, Schema schema) {
    return constraints.entrySet().stream()
        .map(entry -> Constraint.bind(entry.getKey(), entry.getValue(), schema))
        .toList();
  }

  private static Schema columnsOf(Map<String, String> constraints, Schema table) {
    List<Field> read =
        bind(constraints, table).stream()
            .flatMap(constraint -> constraint.condition().columns())
            .map(column -> column.path().get(0))
            .distinct()
            .toList();
    return read.isEmpty() ? table : new Schema(read);
  }

  private static boolean readsAlike(LogState earlier, LogState later) {
    return earlier.metadata().schemaString().equals(later.metadata().schemaString())
        && earlier.metadata().partitionColumns().equals(later.metadata().partitionColumns())
        && earlier.columnMapping() == later.columnMapping();
  }

  /** Returns the files that came after one state and are live in another, if the log can tell. */
  private static Optional<Collection<AddFile>> addedSince(LogState earlier, LogState later) {
    LogPaths paths = later.root().paths();
    Map<String, AddFile> added = new LinkedHashMap<>();
    for (long version = earlier.version() + 1; version <= later.version(); version++) {
      Optional<Stream<Action>> commit = later.log().actions(version);
      if (commit.isEmpty()) {
        return Optional.empty();
      }
      List<Action> actions;
      try (Stream<Action> all = commit.get()) {
        actions = all.toList();
      }
      // A commit's actions have no order, so an add outweighs a remove beside it.
      for (Action action : actions) {
        if (action instanceof RemoveFile remove) {
          added.remove(remove.key(paths));
        }
      }
      for (Action action : actions) {
        if (action instanceof AddFile add) {
          added.put(add.key(paths), add);
        }
      }
    }
    return earlier.stillHolds() ? Optional.of(added.values()) : Optional.empty();
  }

  private static void check(ColumnBatches batches, List<Constraint> constraints) {
    try (batches) {
      for (ColumnBatch batch : batches) {
        for (Constraint constraint : constraints) {
          Optional<String> breach = constraint.breach(batch);
          if (breach.isPresent()) {
            throw Refusals.invalid(
                "The constraint %s, a row that the table already has. Delete such rows first, or allow for them.",
                breach.get());
          }
        }
      }
    }
  }
}
