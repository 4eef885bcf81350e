package dev.tidelog.internal.merge;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.Row;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.ValueOrder;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Leaves one row for each key in an upsert's source: the newest, and of equally new ones the last.
 */
final class NewestEvents {
  private final MergeSource source;
  private final List<Expression.Column> keys;
  private final Expression.@Nullable Column order;
  private final boolean lastWins;

  /** With no order, two rows for one key are refused, unless the last one wins. */
  NewestEvents(
      MergeSource source,
      List<Expression.Column> keys,
      Expression.@Nullable Column order,
      boolean lastWins) {
    this.lastWins = lastWins;
    this.source = source;
    this.keys = keys;
    this.order = order;
  }

  /** Indexes each piece in turn, and holds it against itself and against the pieces after it. */
  void dropTheOthers() {
    Set<Integer> needed =
        Stream.concat(keys.stream(), Stream.ofNullable(order))
            .map(column -> column.positions().get(0))
            .collect(Collectors.toSet());
    for (int piece = 0; piece < source.pieces(); piece++) {
      ColumnBatch rows = source.load(piece, needed::contains);
      BitSet dropped = source.dropped(piece);
      long[] hashes = hashes(rows);
      KeyIndex index = new KeyIndex(hashes, MergeRules.allRows(rows));
      // By the first row with a key, the newest one.
      int[] newest = new int[rows.size()];
      for (int row = 0; row < rows.size(); row++) {
        requireOrdered(rows.row(row));
        int first =
            index.first(hashes[row]) == row ? row : find(index, hashes[row], rows, rows.row(row));
        boolean wins = first == row || supersedes(rows.row(row), rows.row(newest[first]));
        if (first != row) {
          dropped.set(wins ? newest[first] : row);
        }
        newest[first] = wins ? row : newest[first];
      }
      for (int later = piece + 1; later < source.pieces(); later++) {
        BitSet droppedLater = source.dropped(later);
        int[] offset = {0};
        source.stream(
            later,
            needed::contains,
            batch -> {
              long[] others = hashes(batch);
              for (int row = 0; row < others.length; row++) {
                int first =
                    index.first(others[row]) == KeyIndex.NONE
                        ? KeyIndex.NONE
                        : find(index, others[row], rows, batch.row(row));
                if (first != KeyIndex.NONE && supersedes(batch.row(row), rows.row(newest[first]))) {
                  dropped.set(newest[first]);
                } else if (first != KeyIndex.NONE) {
                  droppedLater.set(offset[0] + row);
                }
              }
              offset[0] += others.length;
            });
      }
    }
  }

  private long[] hashes(ColumnBatch rows) {
    long[] hashes = new long[rows.size()];
    keys.forEach(
        key -> KeyIndex.mix(hashes, key.valuesIn(rows), KeyIndex.Form.of(key.type(), key.type())));
    return hashes;
  }

  private int find(KeyIndex index, long hash, ColumnBatch rows, Row wanted) {
    int row = index.first(hash);
    while (row != KeyIndex.NONE && !haveOneKey(rows.row(row), wanted)) {
      row = index.next(row);
    }
    return row;
  }

  private boolean haveOneKey(Row one, Row other) {
    for (Expression key : keys) {
      Object a = key.evaluate(one);
      Object b = key.evaluate(other);
      if ((a == null || b == null) ? (a != null || b != null) : ValueOrder.compare(a, b) != 0) {
        return false;
      }
    }
    return true;
  }

  private boolean supersedes(Row later, Row earlier) {
    if (order == null && lastWins) {
      return true;
    } else if (order == null) {
      throw Refusals.invalid(
          "Two rows have the key %s. Nothing was changed. Give each key once, or say by which column the newest wins, with Upsert.latestBy.",
          keyOf(later));
    }
    requireOrdered(later);
    return ValueOrder.compare(
            Objects.requireNonNull(order.evaluate(later)),
            Objects.requireNonNull(order.evaluate(earlier)))
        >= 0;
  }

  private void requireOrdered(Row row) {
    if (order != null && order.evaluate(row) == null) {
      throw Refusals.invalid(
          "The row with the key %s has no %s, so it cannot be put in order. Nothing was changed. Give it one.",
          keyOf(row), order.field().name());
    }
  }

  private String keyOf(Row row) {
    return keys.stream()
        .map(key -> key.field().name() + " = " + Refusals.quote(key.evaluate(row)))
        .collect(Collectors.joining(", ", "{", "}"));
  }
}
