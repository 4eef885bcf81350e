package dev.tidelog;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.rows.RecordMapping;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.stream.Stream;

/**
 * Java beans as rows, by the rules of {@link Records}. A property is a public getter that has a
 * setter or a field of its name. To be read from a table, a bean needs a constructor without
 * arguments and a setter for each property.
 */
public final class Beans {
  private Beans() {}

  /** Returns the schema of a bean class, in the order of its fields. */
  public static Schema schema(Class<?> type) {
    return RecordMapping.of(type).schema();
  }

  /** Returns beans of one class as rows. */
  public static Rows rows(List<?> beans) {
    return RecordMapping.rows(beans);
  }

  /** Returns one bean as a row. */
  public static Row row(Object bean) {
    return RecordMapping.of(bean.getClass()).toRow(bean);
  }

  /** Returns rows as beans. A property without a column is set to null. Close the stream. */
  public static <T> Stream<T> from(Rows rows, Class<T> type) {
    return RecordMapping.objects(rows, type);
  }
}
