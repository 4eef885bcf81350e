package dev.tidelog.internal.expression;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.column.BytesVector;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.schema.DataType;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a condition on a whole batch. Comparisons of a column with a constant, IN, IS NULL and
 * the logic around them work on the vectors themselves. Any other expression is evaluated on a view
 * of each row that is still in question.
 */
final class BatchEvaluation {
  private BatchEvaluation() {}

  /** Clears the rows for which a condition does not have the wanted value. Unknown has neither. */
  static void keep(boolean wanted, Expression condition, ColumnBatch batch, BitSet rows) {
    if (condition instanceof Expression.Not not) {
      keep(!wanted, not.operand(), batch, rows);
    } else if (condition instanceof Expression.Junction junction && wanted != junction.decisive()) {
      junction.operands().forEach(operand -> keep(wanted, operand, batch, rows));
    } else if (condition instanceof Expression.Junction junction) {
      BitSet undecided = (BitSet) rows.clone();
      for (Expression operand : junction.operands()) {
        BitSet decided = (BitSet) undecided.clone();
        keep(wanted, operand, batch, decided);
        undecided.andNot(decided);
      }
      rows.andNot(undecided);
    } else {
      IntPredicate test = test(wanted, condition, batch);
      // A word at a time, which spares a call to the set for each row.
      long[] words = rows.toLongArray();
      for (int i = 0; i < words.length; i++) {
        words[i] = passing(words[i], i * Long.SIZE, test);
      }
      rows.and(BitSet.valueOf(words));
    }
  }

  /**
   * Returns those bits of a word whose rows pass a test. The lowest bit is the row {@code first}.
   */
  private static long passing(long word, int first, IntPredicate test) {
    long passed = 0;
    for (long rest = word; rest != 0; rest &= rest - 1) {
      passed |= test.test(first + Long.numberOfTrailingZeros(rest)) ? rest & -rest : 0;
    }
    return passed;
  }

  private static IntPredicate test(boolean wanted, Expression condition, ColumnBatch batch) {
    if (condition instanceof Expression.IsNull test
        && test.subject() instanceof Expression.Column column) {
      Vector values = column.in(batch);
      return row -> values.isNull(row) == wanted;
    } else if (condition instanceof Expression.Comparison test
        && test.left() instanceof Expression.Column column
        && test.right() instanceof Expression.Constant constant
        && constant.value() != null) {
      Vector values = column.in(batch);
      IntUnaryOperator order = order(values, constant.value());
      return row -> !values.isNull(row) && test.holds(order.applyAsInt(row)) == wanted;
    } else if (condition instanceof Expression.In in
        && in.subject() instanceof Expression.Column column) {
      Vector values = column.in(batch);
      IntUnaryOperator[] orders = new IntUnaryOperator[in.sorted().size()];
      return row -> !values.isNull(row) && contains(in.sorted(), orders, values, row) == wanted;
    }
    return row -> condition.evaluate(batch.row(row)) instanceof Boolean value && value == wanted;
  }

  /** Bisects, and prepares each candidate in {@code orders} when it is first met. */
  private static boolean contains(
      List<Object> sorted, @Nullable IntUnaryOperator[] orders, Vector values, int row) {
    for (int low = 0, high = sorted.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      IntUnaryOperator order = orders[middle];
      if (order == null) {
        order = order(values, sorted.get(middle));
        orders[middle] = order;
      }
      int side = order.applyAsInt(row);
      if (side == 0) {
        return true;
      }
      low = side > 0 ? middle + 1 : low;
      high = side < 0 ? middle : high;
    }
    return false;
  }

  /** Returns how the value in a row, which is not null, compares with a constant. */
  private static IntUnaryOperator order(Vector values, Object constant) {
    DataType type = values.type();
    if (values instanceof BytesVector strings && constant instanceof String text) {
      byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
      // Half a surrogate pair has no bytes, and would be compared as a question mark.
      if (new String(bytes, StandardCharsets.UTF_8).equals(text)) {
        return row -> strings.compare(row, bytes, 0, bytes.length);
      }
    } else if (values instanceof NumberVector numbers && NumberVector.isIntegral(type)) {
      OptionalLong count = count(type, constant);
      if (count.isPresent()) {
        long bits = count.getAsLong();
        return row -> Long.compare(numbers.bits()[row], bits);
      }
    }
    return row -> ValueOrder.compare(Objects.requireNonNull(values.get(row)), constant);
  }

  /** Returns a constant in the unit of a column, if that is exact. */
  private static OptionalLong count(DataType type, Object constant) {
    DataType given = TypeRules.ofClass(constant.getClass());
    if (given != null && TypeRules.isWhole(given) && TypeRules.isWhole(type)) {
      return OptionalLong.of(((Number) constant).longValue());
    }
    try {
      return type.equals(given) && TypeRules.asStored(constant).equals(constant)
          ? OptionalLong.of(NumberVector.bitsOf(type, constant))
          : OptionalLong.empty();
    } catch (ArithmeticException outOfRange) {
      return OptionalLong.empty();
    }
  }
}
