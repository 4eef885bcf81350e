package dev.tidelog.internal.write;

import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Passes rows on in batches, so that a worker encodes one while the caller's thread makes the next.
 */
public final class BatchPipe {
  private static final int MAX_ROWS = 16_384;
  static final long MAX_BYTES = 2 << 20;
  private static final int VALUE_BYTES = 16;

  private BatchPipe() {}

  /** Gives {@code sink} every converted row, in order and one batch at a time. */
  public static void pipe(
      Executor workers,
      Iterable<Row> rows,
      Function<Row, @Nullable Object[]> convert,
      Consumer<List<@Nullable Object[]>> sink) {
    Iterator<Row> input = rows.iterator();
    List<@Nullable Object[]> batch = fill(input, convert);
    while (input.hasNext()) {
      List<@Nullable Object[]> full = batch;
      List<Supplier<List<@Nullable Object[]>>> steps =
          List.of(
              () -> fill(input, convert),
              () -> {
                sink.accept(full);
                return full;
              });
      // The first task always runs on the caller's thread, where its iterator expects to be used.
      batch = ParallelTasks.all(workers, steps, steps.size(), Supplier::get).get(0);
    }
    sink.accept(batch);
  }

  private static List<@Nullable Object[]> fill(
      Iterator<Row> input, Function<Row, @Nullable Object[]> convert) {
    List<@Nullable Object[]> batch = new ArrayList<>();
    long bytes = 0;
    while (batch.size() < MAX_ROWS && bytes < MAX_BYTES && input.hasNext()) {
      @Nullable Object[] row = convert.apply(input.next());
      batch.add(row);
      for (Object value : row) {
        bytes += weight(value);
      }
    }
    return batch;
  }

  private static long weight(@Nullable Object value) {
    if (value == null
        || value instanceof Number
        || value instanceof Instant
        || value instanceof LocalDate
        || value instanceof Boolean) {
      return VALUE_BYTES;
    } else if (value instanceof String text) {
      return VALUE_BYTES + (long) text.length();
    } else if (value instanceof byte[] bytes) {
      return VALUE_BYTES + (long) bytes.length;
    } else if (value instanceof Variant variant) {
      return weight(variant.value());
    } else if (value instanceof Row struct) {
      return IntStream.range(0, struct.schema().size()).mapToLong(i -> weight(struct.get(i))).sum();
    } else if (value instanceof Collection<?> items) {
      return items.stream().mapToLong(BatchPipe::weight).sum();
    }
    return value instanceof Map<?, ?> map
        ? weight(map.keySet()) + weight(map.values())
        : VALUE_BYTES;
  }
}
