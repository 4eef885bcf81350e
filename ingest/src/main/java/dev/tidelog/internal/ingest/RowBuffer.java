package dev.tidelog.internal.ingest;

import dev.tidelog.ColumnBuilder;
import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.ingest.spelling.BadValue;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.Collection;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers converted rows into a batch. Some of its columns may be at hand as whole vectors. */
final class RowBuffer {
  private static final int MAX_ROWS = 4096;
  private static final int MAX_BYTES = 2 << 20;
  private static final int VALUE_BYTES = 12;

  private final Schema schema;
  private final @Nullable ColumnVector[] given;

  /** The positions of the columns that are gathered, and their builders. */
  private final int[] positions;

  private final ColumnBuilder[] builders;
  private int size;
  private long bytes;

  RowBuffer(Schema schema, @Nullable ColumnVector[] given, int expectedRows) {
    this.schema = schema;
    this.given = given;
    this.positions = IntStream.range(0, schema.size()).filter(i -> given[i] == null).toArray();
    this.builders =
        IntStream.of(positions)
            .mapToObj(i -> ColumnBuilder.of(schema.field(i).type(), expectedRows))
            .toArray(ColumnBuilder[]::new);
  }

  /**
   * Adds a row, given a value for each column of the schema. After a {@link BadField} it is of no
   * use.
   */
  void add(@Nullable Object[] values) {
    for (int i = 0; i < positions.length; i++) {
      Object value = values[positions[i]];
      Field field = schema.field(positions[i]);
      if (value == null && !field.nullable()) {
        throw ColumnConverter.missing(field.name());
      }
      try {
        builders[i].add(value);
      } catch (TidelogException e) {
        // A builder does not know its column's name.
        String reason = String.valueOf(e.getMessage()).replace("being built", field.name());
        throw new BadField(
            field.name(), null, new BadValue("is refused. " + reason.replaceFirst("\\.$", "")));
      }
      bytes += weight(value);
    }
    size++;
  }

  /** About the memory that a value takes. */
  private static long weight(@Nullable Object value) {
    if (value instanceof String text) {
      return VALUE_BYTES + 2L * text.length();
    } else if (value instanceof byte[] binary) {
      return VALUE_BYTES + (long) binary.length;
    } else if (value instanceof Variant variant) {
      return weight(variant.value()) + weight(variant.metadata());
    } else if (value instanceof Row row) {
      return IntStream.range(0, row.schema().size()).mapToLong(i -> weight(row.get(i))).sum();
    } else if (value instanceof Map<?, ?> map) {
      return weight(map.keySet()) + weight(map.values());
    }
    return VALUE_BYTES
        + (value instanceof Collection<?> items
            ? items.stream().mapToLong(RowBuffer::weight).sum()
            : 0);
  }

  int size() {
    return size;
  }

  boolean isFull() {
    return size >= MAX_ROWS || bytes >= MAX_BYTES;
  }

  /** Returns the rows so far. */
  ColumnBatch build() {
    ColumnVector[] columns = new ColumnVector[given.length];
    for (int i = 0, built = 0; i < columns.length; i++) {
      ColumnVector whole = given[i];
      columns[i] = whole != null ? whole : builders[built++].build();
    }
    return ColumnBatch.of(schema, size, columns);
  }
}
