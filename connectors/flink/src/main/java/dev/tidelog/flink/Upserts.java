package dev.tidelog.flink;

import dev.tidelog.Upsert;
import dev.tidelog.Write;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A changelog as staged rows, and their upsert. */
final class Upserts {
  private static final Field DELETED = Field.of("_tidelog_flink_deleted", PrimitiveType.BOOLEAN);

  private Upserts() {}

  /** Returns the staged columns: the row's own, and whether it removes its key. */
  static Schema events(Schema row) {
    return new Schema(Stream.concat(row.fields().stream(), Stream.of(DELETED)).toList());
  }

  static Upsert of(Write write, List<String> key, Supplier<Rows> events) {
    return write
        .upsert(events)
        .key(key.stream().map(FlinkTypes::quote).toList())
        .lastWins()
        .deleteWhen(Filter.eq(DELETED.name(), true));
  }
}
