package dev.tidelog.internal.operation;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.ValueOrder;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The order in which clustering writes rows. One column is sorted by its values. Several are sorted
 * along a Hilbert curve through the ranks of their values, so that a file spans a narrow range of
 * each.
 */
final class SortKey {
  private static final String NAME = "_tidelog_sort_key";

  /** The bits of one column's rank. Four columns fit in a long. */
  private static final int BITS = 14;

  private static final int SAMPLE_ROWS = 1 << BITS;

  /** Longer text is sampled by its start, which is all that statistics keep of it. */
  private static final int SAMPLED_CHARACTERS = 128;

  private final List<Expression.Column> columns;

  /** For each of several columns, a sorted sample of its values. */
  private final List<List<Object>> samples = new ArrayList<>();

  /** Reads the columns of the files once, if there are several columns. */
  SortKey(List<Expression.Column> columns, DataFileReader reader, List<AddFile> files) {
    this.columns = columns;
    if (columns.size() > 1) {
      sample(reader, files);
    }
  }

  /** Returns a table's columns with the key after them. */
  Schema after(Schema rows) {
    Field key = Field.of(NAME, columns.size() == 1 ? columns.get(0).type() : PrimitiveType.LONG);
    return new Schema(Stream.concat(rows.fields().stream(), Stream.of(key)).toList());
  }

  Vector of(ColumnBatch batch) {
    List<Vector> values = valuesIn(batch);
    if (values.size() == 1) {
      return values.get(0);
    }
    long[] keys = new long[batch.size()];
    int[] point = new int[values.size()];
    for (int row = 0; row < keys.length; row++) {
      for (int i = 0; i < point.length; i++) {
        point[i] = rank(values.get(i).get(row), samples.get(i));
      }
      keys[row] = hilbertIndex(point);
    }
    return new NumberVector(PrimitiveType.LONG, keys.length, keys, null);
  }

  private List<Vector> valuesIn(ColumnBatch batch) {
    return columns.stream()
        .map(
            column -> {
              Vector values =
                  Vector.of(batch, batch.schema().position(column.path().get(0).name()));
              for (int position : column.positions().subList(1, column.positions().size())) {
                values = values.member(position);
              }
              return values;
            })
        .toList();
  }

  /**
   * Keeps each row with the same chance. The seed is fixed, so the same files are always cut alike.
   */
  private void sample(DataFileReader reader, List<AddFile> files) {
    double share =
        (double) SAMPLE_ROWS / Math.max(1, files.stream().mapToLong(reader::liveRows).sum());
    SplittableRandom random = new SplittableRandom(0);
    Schema read =
        new Schema(columns.stream().map(column -> column.path().get(0)).distinct().toList());
    columns.forEach(column -> samples.add(new ArrayList<>()));
    for (AddFile file : files) {
      try (ColumnBatches batches = reader.read(file, read)) {
        for (ColumnBatch batch : batches) {
          List<Vector> values = valuesIn(batch);
          IntStream.range(0, batch.size())
              .filter(row -> random.nextDouble() < share)
              .forEach(
                  row -> {
                    for (int i = 0; i < values.size(); i++) {
                      Object value = values.get(i).get(row);
                      if (value != null) {
                        samples
                            .get(i)
                            .add(
                                value instanceof String text && text.length() > SAMPLED_CHARACTERS
                                    ? text.substring(0, SAMPLED_CHARACTERS)
                                    : value);
                      }
                    }
                  });
        }
      }
    }
    samples.forEach(sample -> sample.sort(ValueOrder::compare));
  }

  /** Returns the share of the sample that lies below a value, scaled to the bits. */
  private static int rank(@Nullable Object value, List<Object> sample) {
    int low = 0;
    for (int high = sample.size(); value != null && low < high; ) {
      int middle = (low + high) >>> 1;
      if (ValueOrder.compare(sample.get(middle), value) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return (int) (((long) low << BITS) / (sample.size() + 1));
  }

  /**
   * Returns how far along the curve a point lies, by Skilling's method (2004). It overwrites the
   * point.
   */
  private static long hilbertIndex(int[] point) {
    // From the coarsest level down, reflect or swap the axes into the frame of the cell that holds
    // the point.
    for (int bit = 1 << (BITS - 1); bit > 1; bit >>= 1) {
      for (int axis = 0; axis < point.length; axis++) {
        if ((point[axis] & bit) != 0) {
          point[0] ^= bit - 1;
        } else {
          int differing = (point[0] ^ point[axis]) & (bit - 1);
          point[0] ^= differing;
          point[axis] ^= differing;
        }
      }
    }
    // Interleaved, the bits are the Gray code of the index.
    long index = 0;
    for (int level = BITS - 1; level >= 0; level--) {
      for (int coordinate : point) {
        index = index << 1 | ((index ^ (coordinate >> level)) & 1);
      }
    }
    return index;
  }
}
