package dev.tidelog.internal.merge;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.operation.Job;
import dev.tidelog.internal.operation.Removal;
import dev.tidelog.internal.scan.DeletedRows;
import dev.tidelog.internal.scan.OpenFile;
import dev.tidelog.internal.sql.ChangeSyntax;
import dev.tidelog.internal.write.PartitionFiles;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/** One data file under a merge: which of its rows have been matched, and which are to leave it. */
final class TargetFile {
  /** What becomes of the file. */
  sealed interface Fate {}

  record Stays() implements Fate {}

  /** The rows are hidden by a deletion vector. */
  record Hidden(long rows, DeletedRows hidden) implements Fate {}

  /** The file leaves the table, and these take its other rows. */
  record Replaced(List<AddFile> successors) implements Fate {}

  private final AddFile file;
  private final MergeRules rules;
  private final MergeOutput output;
  private final RoaringBitmap matched = new RoaringBitmap();
  private final RoaringBitmap leaving = new RoaringBitmap();

  TargetFile(AddFile file, MergeRules rules, MergeOutput output) {
    this.file = file;
    this.rules = rules;
    this.output = output;
  }

  AddFile file() {
    return file;
  }

  boolean hasMatch() {
    return !matched.isEmpty();
  }

  boolean losesRows() {
    return !leaving.isEmpty();
  }

  /** Joins the file with a piece of the source, and applies the clauses for matched rows. */
  void match(OpenFile open, SourcePiece piece) {
    MergeRules.Join join = Objects.requireNonNull(rules.join());
    Predicate<ColumnBatch> mayMatch =
        batch -> {
          boolean[] found = {false};
          piece.probe(batch, (targetRows, sourceRows) -> found[0] = true);
          return found[0];
        };
    scan(
        open,
        piece.reach(),
        join.on(),
        mayMatch,
        rules.matched(),
        batch ->
            piece.probe(
                batch,
                (targetRows, sourceRows) -> {
                  ColumnBatch old = batch.select(targetRows);
                  ColumnBatch pairs = rules.pairs(old, piece.rows().select(sourceRows));
                  BitSet rows = MergeRules.allRows(pairs);
                  join.on().keepTrue(pairs, rows);
                  long[] indexes = indexes(old);
                  for (int i = rows.nextSetBit(0); i >= 0; i = rows.nextSetBit(i + 1)) {
                    piece.markMatched(sourceRows[i]);
                    if (!matched.checkedAdd(Math.toIntExact(indexes[i]))) {
                      if (!join.allowsManyMatches()) {
                        throw matchedTwice(join, pairs.row(i));
                      }
                      rows.clear(i);
                    }
                  }
                  apply(rules.matched(), old, pairs, rows);
                }));
  }

  private TidelogException matchedTwice(MergeRules.Join join, Row pair) {
    String values =
        join.on()
            .columns()
            .filter(column -> column.positions().get(0) < rules.tableColumns())
            .distinct()
            .map(column -> column.field().name() + " = " + Refusals.quote(column.evaluate(pair)))
            .collect(Collectors.joining(", ", "{", "}"));
    return Refusals.invalid(
        "Two source rows match the table's row with %s, so the merge is ambiguous. Nothing was changed. Keep one source row for each, or narrow the ON.",
        values);
  }

  /** Applies the clauses for rows that no source row has matched. */
  void changeUnmatched(OpenFile open) {
    List<MergeRules.Clause> clauses = rules.notMatchedBySource();
    Expression reach = rules.unmatchedReach();
    Predicate<ColumnBatch> changes =
        batch -> {
          BitSet rows = unmatched(batch);
          reach.keepTrue(batch, rows);
          return !rows.isEmpty();
        };
    scan(
        open,
        RowFilter.of(reach),
        reach,
        changes,
        clauses,
        batch -> apply(clauses, batch, batch, unmatched(batch)));
  }

  private BitSet unmatched(ColumnBatch batch) {
    return without(matched, batch);
  }

  private static BitSet without(RoaringBitmap excluded, ColumnBatch batch) {
    BitSet rows = MergeRules.allRows(batch);
    long[] indexes = indexes(batch);
    long next = -1;
    for (int i = 0; i < batch.size(); i++) {
      next = next < indexes[i] ? excluded.nextValue(Math.toIntExact(indexes[i])) : next;
      if (next < 0) {
        break;
      } else if (next == indexes[i]) {
        rows.clear(i);
      }
    }
    return rows;
  }

  private static long[] indexes(ColumnBatch batch) {
    return ((NumberVector) Vector.of(batch, batch.schema().size() - 1)).bits();
  }

  /**
   * Reads the row groups that statistics leave possible. Where the clauses need more columns than
   * it takes to find a row, those are decoded only once {@code concerns} has found one in the
   * group.
   */
  private void scan(
      OpenFile open,
      RowFilter reach,
      Expression finding,
      Predicate<ColumnBatch> concerns,
      List<MergeRules.Clause> clauses,
      Consumer<ColumnBatch> work) {
    Set<String> idleToFind = allBut(rules.columnsOf(Stream.of(finding)));
    Set<String> idle = new HashSet<>(idleToFind);
    for (MergeRules.Clause clause : clauses) {
      idle.removeAll(
          rules.columnsOf(Stream.concat(Stream.of(clause.condition()), clause.values().stream())));
      if (output.recordsChanges()) {
        rules.destination().schema().names().forEach(idle::remove);
      }
      if (!clause.values().isEmpty()) {
        output.ids().hidden().forEach(field -> idle.remove(field.name()));
      }
    }
    for (int group = 0; group < open.parquet().groups(); group++) {
      if (open.mayMatch(group, reach)
          && (idle.equals(idleToFind) || any(open.read(group, idleToFind), concerns))) {
        open.read(group, idle).forEachRemaining(work);
      }
    }
  }

  private Set<String> allBut(Set<String> needed) {
    List<String> stored = output.ids().read().names();
    return stored.subList(0, stored.size() - 1).stream()
        .filter(name -> !needed.contains(name))
        .collect(Collectors.toSet());
  }

  private static boolean any(Iterator<ColumnBatch> batches, Predicate<ColumnBatch> test) {
    while (batches.hasNext()) {
      if (test.test(batches.next())) {
        return true;
      }
    }
    return false;
  }

  private void apply(
      List<MergeRules.Clause> clauses, ColumnBatch old, ColumnBatch pairs, BitSet rows) {
    MergeRules.dispatch(
        clauses,
        pairs,
        rows,
        (clause, taken) -> {
          long[] indexes = indexes(old);
          for (int row : taken) {
            leaving.add(Math.toIntExact(indexes[row]));
          }
          if (clause.action() == ChangeSyntax.Action.DELETE) {
            output.delete(old.select(taken));
          } else {
            output.update(file, old.select(taken), clause, pairs.select(taken));
          }
        });
  }

  /** Decides how the file loses its rows, and writes any file that takes its place. */
  Fate settle(OpenFile open, Job job) {
    if (leaving.isEmpty()) {
      return new Stays();
    }
    Removal.requireAllowed(job.basis());
    long rows = open.parquet().rowCount();
    DeletedRows hidden = open.hidden().plus(leaving);
    if (hidden.count() == rows) {
      return new Replaced(List.of());
    }
    // Past half, readers would decode more hidden rows than live ones.
    if (writesVectors(rules.destination()) && hidden.count() <= rows / 2) {
      return new Hidden(rows, hidden);
    }
    output.requireCopyable();
    return new Replaced(
        job.settings().preview()
            ? List.of(PartitionFiles.placeholder(file.partitionValues()))
            : rewrite(open));
  }

  private static boolean writesVectors(TargetTable table) {
    return table.protocol().supports(TableFeature.DELETION_VECTORS)
        && table.metadata().isEnabled("delta.enableDeletionVectors");
  }

  private List<AddFile> rewrite(OpenFile open) {
    PartitionFiles kept = output.successorOf(file);
    for (int i = 0; i < open.parquet().groups(); i++) {
      int group = i;
      Function<Set<String>, Iterator<ColumnBatch>> reading =
          unread ->
              Iterators.map(
                  open.read(group, unread),
                  batch ->
                      output.ids().copied(file, Batching.select(batch, without(leaving, batch))));
      long first = open.parquet().firstRow(group);
      long end = open.parquet().firstRow(group + 1);
      long lost = first == end ? 0 : leaving.rangeCardinality(first, end);
      if (lost < end - first
          && (lost > 0 || open.hidesRows(group) || !kept.copy(open.parquet(), group, reading))) {
        reading.apply(Set.of()).forEachRemaining(kept::write);
      }
    }
    return kept.finish();
  }
}
