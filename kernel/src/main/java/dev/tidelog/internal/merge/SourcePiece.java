package dev.tidelog.internal.merge;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.expression.ValueOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * One piece of a merge's source in memory, indexed by the keys of the join. Many threads may probe
 * it.
 */
final class SourcePiece {
  private static final int PAIRS_AT_ONCE = 4096;

  /** Up to so many keys are held against statistics one by one, and more only by their range. */
  private static final int MAX_LISTED_KEYS = 200_000;

  /** Takes pairs of rows, as their positions in a batch of the table and in the piece. */
  interface Pairs {
    void accept(int[] targetRows, int[] sourceRows);
  }

  private final MergeRules rules;
  private final MergeRules.Join join;
  private final ColumnBatch rows;
  private final KeyIndex index;
  private final RowFilter reach;

  /** Threads only ever set these, so they need no lock. */
  private final boolean[] matched;

  SourcePiece(MergeRules rules, MergeSource source, int piece) {
    ColumnBatch all = source.load(piece, column -> true);
    BitSet kept = MergeRules.allRows(all);
    kept.andNot(source.dropped(piece));
    ColumnBatch selected = Batching.select(all, kept);
    this.rules = rules;
    this.join = Objects.requireNonNull(rules.join());
    this.rows = Batching.batch(all.schema(), selected.size(), selected::column);
    this.matched = new boolean[rows.size()];
    ColumnBatch pairs = rules.pairs(null, rows);
    BitSet joinable = MergeRules.allRows(pairs);
    join.ofSource().keepTrue(pairs, joinable);
    this.index = new KeyIndex(hashes(pairs, joinable, MergeRules.Key::source), joinable);
    List<Expression> implied =
        new ArrayList<>(
            List.of(joinable.isEmpty() ? Expression.Junction.or(List.of()) : join.ofTarget()));
    ColumnBatch candidates = Batching.select(pairs, joinable);
    for (MergeRules.Key key : join.keys()) {
      if (key.target() instanceof Expression.Column) {
        implied.add(
            among(
                key.target(),
                key.source().valuesIn(candidates),
                source.pieces() == 1 && candidates.size() <= MAX_LISTED_KEYS));
      }
    }
    this.reach = RowFilter.of(Expression.Junction.and(implied));
  }

  /** Hashes the keys of some rows, and clears those with a null that can match nothing. */
  private long[] hashes(
      ColumnBatch pairs, BitSet joinable, Function<MergeRules.Key, Expression> side) {
    // The other rows' keys are not computed, since a condition may be what guards them from an
    // error.
    int[] positions = joinable.cardinality() == pairs.size() ? null : joinable.stream().toArray();
    ColumnBatch selected = positions == null ? pairs : pairs.select(positions);
    long[] hashes = new long[selected.size()];
    for (MergeRules.Key key : join.keys()) {
      Vector values = side.apply(key).valuesIn(selected);
      KeyIndex.mix(hashes, values, KeyIndex.Form.of(key.target().type(), key.source().type()));
      if (!key.matchesNull() && values.hasNull(0, values.size())) {
        IntStream.range(0, values.size())
            .filter(values::isNull)
            .forEach(row -> joinable.clear(positions == null ? row : positions[row]));
      }
    }
    if (positions == null) {
      return hashes;
    }
    long[] spread = new long[pairs.size()];
    for (int i = 0; i < positions.length; i++) {
      spread[positions[i]] = hashes[i];
    }
    return spread;
  }

  /** Returns a condition that holds wherever a column has one of some values. */
  private static Expression among(Expression column, Vector values, boolean listed) {
    List<Expression> either = new ArrayList<>();
    if (values.hasNull(0, values.size())) {
      either.add(new Expression.IsNull(column));
    }
    List<Object> present = new ArrayList<>();
    for (int row = 0; row < values.size(); row++) {
      Object value = values.get(row);
      if (value != null && (listed || present.isEmpty())) {
        present.addAll(listed ? List.of(value) : List.of(value, value));
      } else if (value != null && ValueOrder.compare(value, present.get(0)) < 0) {
        present.set(0, value);
      } else if (value != null && ValueOrder.compare(value, present.get(1)) > 0) {
        present.set(1, value);
      }
    }
    if (!present.isEmpty()) {
      present.sort(ValueOrder::compare);
      either.add(
          listed
              ? new Expression.In(column, present)
              : Expression.Junction.and(
                  List.of(
                      new Expression.Comparison(
                          Filter.Operator.AT_LEAST,
                          column,
                          new Expression.Constant(present.get(0), values.type())),
                      new Expression.Comparison(
                          Filter.Operator.AT_MOST,
                          column,
                          new Expression.Constant(present.get(1), values.type())))));
    }
    return Expression.Junction.or(either);
  }

  ColumnBatch rows() {
    return rows;
  }

  /** Returns what holds for every row of the table that this piece matches. */
  RowFilter reach() {
    return reach;
  }

  /**
   * Finds the pairs whose keys hash alike, which include all that match. With no keys that is every
   * pair.
   */
  void probe(ColumnBatch target, Pairs sink) {
    BitSet joinable = MergeRules.allRows(target);
    join.ofTarget().keepTrue(target, joinable);
    long[] hashes = hashes(target, joinable, MergeRules.Key::target);
    int[] targetRows = new int[PAIRS_AT_ONCE];
    int[] sourceRows = new int[PAIRS_AT_ONCE];
    int count = 0;
    for (int row = 0; row < hashes.length; row++) {
      for (int other = index.first(hashes[row]);
          other != KeyIndex.NONE && joinable.get(row);
          other = index.next(other)) {
        targetRows[count] = row;
        sourceRows[count++] = other;
        if (count == PAIRS_AT_ONCE) {
          sink.accept(targetRows, sourceRows);
          count = 0;
        }
      }
    }
    if (count > 0) {
      sink.accept(Arrays.copyOf(targetRows, count), Arrays.copyOf(sourceRows, count));
    }
  }

  void markMatched(int row) {
    matched[row] = true;
  }

  /** Returns the rows that some row of the table has matched. */
  BitSet matched() {
    BitSet all = new BitSet();
    for (int row = 0; row < matched.length; row++) {
      if (matched[row]) {
        all.set(row);
      }
    }
    return all;
  }

  /** Applies the clauses for rows that nothing has matched. */
  void insertUnmatched(MergeOutput output) {
    for (int from = 0; from < rows.size() && !rules.notMatched().isEmpty(); from += PAIRS_AT_ONCE) {
      int[] fresh =
          IntStream.range(from, Math.min(rows.size(), from + PAIRS_AT_ONCE))
              .filter(row -> !matched[row])
              .toArray();
      ColumnBatch pairs = rules.pairs(null, rows.select(fresh));
      MergeRules.dispatch(
          rules.notMatched(),
          pairs,
          MergeRules.allRows(pairs),
          (clause, taken) -> output.insert(clause, pairs.select(taken)));
    }
  }
}
