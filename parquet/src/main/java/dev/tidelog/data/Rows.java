package dev.tidelog.data;

import dev.tidelog.schema.Schema;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Rows of one schema that can be read once, in bounded memory. Close them when done. A second
 * reading fails with {@code INVALID_INPUT}, so get them anew to repeat a write.
 */
public interface Rows extends Iterable<Row>, AutoCloseable {
  /** Returns the schema of every row. */
  Schema schema();

  /** Releases the files that are open. */
  @Override
  void close();

  /** Returns the rows as a stream. Closing the stream closes the rows. */
  default Stream<Row> stream() {
    return StreamSupport.stream(spliterator(), false).onClose(this::close);
  }

  /** Reads all rows into memory, and closes. */
  default List<Row> toList() {
    try (Stream<Row> rows = stream()) {
      return rows.toList();
    }
  }

  /** Returns rows that are already at hand. */
  static Rows of(Schema schema, Iterable<Row> rows) {
    return rows instanceof Collection<Row> all
        ? new SinglePass.OfCollection(schema, all)
        : of(schema, rows.iterator(), () -> {});
  }

  /** Returns the rows of an iterator, and runs {@code onClose} when they are closed. */
  static Rows of(Schema schema, Iterator<Row> rows, Runnable onClose) {
    return new SinglePass.OfRows(schema, rows, onClose);
  }
}
