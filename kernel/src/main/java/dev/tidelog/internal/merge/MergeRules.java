package dev.tidelog.internal.merge;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.sql.ChangeSyntax.Action;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement bound to one version of a table. Its expressions read a pair of rows: the table's
 * columns, followed by the source's. So one that reads only the table also fits the table's own
 * schema.
 *
 * @param destination the table, with any columns that the statement adds
 * @param join null for an UPDATE or a DELETE
 * @param parameters go to the history
 */
record MergeRules(
    TargetTable destination,
    Schema pair,
    @Nullable Join join,
    List<Clause> matched,
    List<Clause> notMatched,
    List<Clause> notMatchedBySource,
    Map<String, String> parameters) {
  static final Expression TRUE = new Expression.Constant(true, PrimitiveType.BOOLEAN);

  /**
   * The ON of a merge, and what it implies for each side alone.
   *
   * @param keys values that are equal in every matching pair
   * @param allowsManyMatches whether two source rows may match one row of the table
   */
  record Join(
      Expression on,
      List<Key> keys,
      Expression ofTarget,
      Expression ofSource,
      boolean allowsManyMatches) {}

  /** A value of the table's row and one of the source's. Under {@code <=>} two nulls match too. */
  record Key(Expression target, Expression source, boolean matchesNull) {}

  /**
   * What becomes of a row for which a condition holds. Unless it is deleted, it gets a value for
   * each column.
   */
  record Clause(Expression condition, Action action, List<Expression> values) {}

  String operation() {
    return join != null ? "MERGE" : notMatchedBySource.get(0).action().name();
  }

  int tableColumns() {
    return destination.schema().size();
  }

  boolean onlyInserts() {
    return matched.isEmpty() && notMatchedBySource.isEmpty();
  }

  boolean writesValues() {
    return Stream.of(matched, notMatched, notMatchedBySource)
        .flatMap(List::stream)
        .anyMatch(clause -> clause.action() != Action.DELETE);
  }

  /** Returns what holds for every row that is changed for lack of a match. */
  Expression unmatchedReach() {
    return Expression.Junction.or(notMatchedBySource.stream().map(Clause::condition).toList());
  }

  /** Puts rows side by side. A side that is not given holds nulls. */
  ColumnBatch pairs(@Nullable ColumnBatch target, @Nullable ColumnBatch source) {
    int size = Objects.requireNonNull(target != null ? target : source).size();
    int split = tableColumns();
    return Batching.batch(
        pair,
        size,
        i -> {
          ColumnBatch side = i < split ? target : source;
          return side == null ? Vector.nulls(size) : side.column(i < split ? i : i - split);
        });
  }

  /** Returns the names of the table's columns that some expressions read. */
  Set<String> columnsOf(Stream<Expression> expressions) {
    return expressions
        .flatMap(Expression::columns)
        .filter(column -> column.positions().get(0) < tableColumns())
        .map(column -> column.path().get(0).name())
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** Gives each of some rows to the first clause whose condition holds for it. */
  static void dispatch(
      List<Clause> clauses, ColumnBatch pairs, BitSet rows, BiConsumer<Clause, int[]> action) {
    for (Clause clause : clauses) {
      BitSet taken = (BitSet) rows.clone();
      if (!clause.condition().equals(TRUE)) {
        clause.condition().keepTrue(pairs, taken);
      }
      if (!taken.isEmpty()) {
        rows.andNot(taken);
        action.accept(clause, taken.stream().toArray());
      }
    }
  }

  static BitSet allRows(ColumnBatch batch) {
    BitSet rows = new BitSet();
    rows.set(0, batch.size());
    return rows;
  }
}
