package dev.tidelog.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnVector;
import dev.tidelog.data.Row;
import dev.tidelog.data.Variant;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.schema.PrimitiveType;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Names a row by 128 bits of the SHA-256 of its values, which no chosen values can make collide.
 */
final class RowDigests {
  private final MessageDigest digest = Sha256.start();
  private final ByteBuffer number = ByteBuffer.allocate(Long.BYTES);
  private final int columns;

  /** A row's name. */
  record Key(long high, long low) {}

  /** Looks at the first {@code columns} columns only. */
  RowDigests(int columns) {
    this.columns = columns;
  }

  Key of(ColumnBatch batch, int row) {
    for (int i = 0; i < columns; i++) {
      ColumnVector column = batch.column(i);
      if (column.isNull(row)) {
        add(null);
      } else if (column.type() == PrimitiveType.STRING || column.type() == PrimitiveType.BINARY) {
        addBytes(column.getBytes(row));
      } else {
        add(column.get(row));
      }
    }
    ByteBuffer hash = ByteBuffer.wrap(digest.digest());
    return new Key(hash.getLong(), hash.getLong());
  }

  /** A value's type is its column's. So it is enough to mark nulls and to give every length. */
  private void add(@Nullable Object value) {
    digest.update((byte) (value == null ? 0 : 1));
    if (value instanceof Long || value instanceof Integer) {
      addLong(((Number) value).longValue());
    } else if (value instanceof Double real) {
      addLong(Double.doubleToLongBits(real));
    } else if (value instanceof Instant time) {
      addLong(time.getEpochSecond());
      addLong(time.getNano());
    } else if (value instanceof byte[] bytes) {
      addBytes(ByteBuffer.wrap(bytes));
    } else if (value instanceof Variant variant) {
      add(variant.metadata());
      add(variant.value());
    } else if (value instanceof Row struct) {
      IntStream.range(0, struct.schema().size()).forEach(field -> add(struct.get(field)));
    } else if (value instanceof List<?> list) {
      addLong(list.size());
      list.forEach(this::add);
    } else if (value instanceof Map<?, ?> map) {
      addLong(map.size());
      map.forEach(
          (key, item) -> {
            add(key);
            add(item);
          });
    } else if (value != null) {
      addBytes(ByteBuffer.wrap(value.toString().getBytes(UTF_8)));
    }
  }

  private void addBytes(ByteBuffer bytes) {
    digest.update((byte) 1);
    addLong(bytes.remaining());
    digest.update(bytes);
  }

  private void addLong(long value) {
    digest.update(number.putLong(0, value).array());
  }
}
