package dev.tidelog.internal.operation;

import dev.tidelog.error.ConflictException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.rows.Constraint;
import dev.tidelog.internal.scan.SchemaEvolution;
import dev.tidelog.internal.skipping.TimePartition;
import dev.tidelog.internal.write.ParallelTasks;
import dev.tidelog.internal.write.TaskOutput;
import dev.tidelog.internal.write.TaskTarget;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Appends the files that tasks wrote, perhaps long ago and under an earlier definition of the
 * table.
 */
public final class TaskCommit {
  private static final int LOOKUPS_AT_ONCE = 16;

  /** The keys of a column's metadata that say which values it may hold. */
  private static final List<String> RULES =
      List.of(
          "delta.invariants",
          TimePartition.GENERATION_EXPRESSION,
          "delta.identity.start",
          TypeRules.DECLARED);

  private final List<TaskOutput> outputs;
  private final List<AddFile> files;
  private boolean found;

  public TaskCommit(List<TaskOutput> outputs) {
    this.outputs = outputs;
    this.files = outputs.stream().flatMap(output -> output.files().stream()).toList();
  }

  /** Prepares the commit. It is called again after each lost race. */
  public PreparedChange prepare(Job job) {
    LogState basis = job.basis();
    outputs.stream()
        .filter(output -> !output.files().isEmpty())
        .map(TaskOutput::target)
        .distinct()
        .forEach(target -> requireFit(target, basis));
    if (!found) {
      requireFiles(basis.root());
      found = true;
    }
    if (files.isEmpty()) {
      return PreparedChange.NOTHING;
    }
    Map<String, String> parameters =
        new TreeMap<>(
            Map.of(
                "mode",
                "Append",
                "partitionBy",
                JsonValue.ofTexts(basis.metadata().partitionColumns()).toJson()));
    return new PreparedChange(
        Change.of("WRITE", files).withParameters(parameters),
        outputs.stream().mapToLong(TaskOutput::rows).sum(),
        0);
  }

  private void requireFiles(TableRoot root) {
    Set<String> seen = new HashSet<>();
    for (AddFile file : files) {
      if (!seen.add(file.path())) {
        throw Refusals.invalid(
            "The file %s is given twice. Give each task's result once.",
            root.paths().plain(file.path()));
      }
    }
    ParallelTasks.all(
        root.environment().workers(),
        files,
        LOOKUPS_AT_ONCE,
        file -> {
          String path = root.paths().plain(file.path());
          if (root.sizeOf(path) != file.size()) {
            throw Refusals.invalid(
                "The file %s is not there as its task wrote it, so nothing was committed. A vacuum removes files that stay uncommitted past its window. Write the rows again.",
                root.describe(path));
          }
          return path;
        });
  }

  private static void requireFit(TaskTarget target, LogState basis) {
    TargetTable then = target.table();
    Metadata now = basis.metadata();
    if (target.staging()) {
      throw Refusals.invalid(
          "Staged files cannot join %s. Read them with WrittenFiles.batches, and write those rows.",
          basis.root());
    } else if (!then.metadata().id().equals(now.id())) {
      throw Refusals.invalid(
          "The files were written for another table than the one that is now at %s. Commit them to the table that made their task.",
          basis.root());
    }
    boolean sameConstraints =
        now.configuration().entrySet().stream()
            .filter(property -> Constraint.isConstraint(property.getKey()))
            .allMatch(
                constraint ->
                    constraint
                        .getValue()
                        .equals(then.metadata().configuration().get(constraint.getKey())));
    boolean sameLayout =
        SchemaEvolution.isReadable(then.protocol(), then.metadata(), basis)
            && (then.protocol().supports(TableFeature.MATERIALIZE_PARTITION_COLUMNS)
                || !basis.protocol().supports(TableFeature.MATERIALIZE_PARTITION_COLUMNS));
    if (!sameConstraints
        || !sameLayout
        || !asksNoMore(then.schema(), then.mapping(), now.schema(), basis.columnMapping())) {
      throw new ConflictException(
          ConflictException.Kind.METADATA_CHANGED,
          basis.version(),
          "has columns, partitions or constraints that the files were not written for");
    }
  }

  /**
   * Tells whether values that were checked for one type need no further check for another, under
   * which they can be read.
   */
  private static boolean asksNoMore(
      DataType old, ColumnMapping then, DataType type, ColumnMapping now) {
    if (old instanceof Schema before && type instanceof Schema after) {
      Map<String, Field> earlier = new HashMap<>();
      before
          .fields()
          .forEach(field -> earlier.put(then.physicalName(field).toLowerCase(Locale.ROOT), field));
      return after.fields().stream()
          .allMatch(
              field -> {
                // The files have null for a column that was added since.
                Field was =
                    earlier.getOrDefault(
                        now.physicalName(field).toLowerCase(Locale.ROOT),
                        Field.of(field.name(), PrimitiveType.VOID));
                return (field.nullable() || !was.nullable())
                    && keepsRules(was, field)
                    && asksNoMore(was.type(), then, field.type(), now);
              });
    } else if (old instanceof ArrayType before && type instanceof ArrayType after) {
      return (after.containsNull() || !before.containsNull())
          && asksNoMore(before.element(), then, after.element(), now);
    } else if (old instanceof MapType before && type instanceof MapType after) {
      return (after.valueContainsNull() || !before.valueContainsNull())
          && asksNoMore(before.key(), then, after.key(), now)
          && asksNoMore(before.value(), then, after.value(), now);
    }
    return true;
  }

  private static boolean keepsRules(Field was, Field field) {
    return RULES.stream()
        .filter(field.metadata().keys()::contains)
        .allMatch(key -> field.metadata().text(key).equals(was.metadata().text(key)));
  }
}
