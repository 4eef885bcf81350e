package dev.tidelog;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.rows.MapValues;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps from column names to values as rows, for data such as parsed JSON. The schema, usually the
 * table's, gives the types. Keys are matched and values converted as for {@link Records}. Besides,
 * a struct may be a map, a date or time may be text in ISO 8601, and a fraction is rounded to fit a
 * float or double column. A key that is no column fails with {@code INVALID_INPUT}.
 */
public final class MapRows {
  private MapRows() {}

  /**
   * Returns maps as rows. A column that none of them has is left out, and so gets its default. One
   * that only some lack is null there.
   */
  public static Rows rows(
      Schema schema, List<? extends Map<String, ? extends @Nullable Object>> maps) {
    Schema named = MapValues.named(schema, maps);
    return Rows.of(
        named, Iterators.map(maps.iterator(), map -> MapValues.toRow(named, map)), () -> {});
  }

  /** Returns a row of the columns that one map has. */
  public static Row row(Schema schema, Map<String, ? extends @Nullable Object> map) {
    return MapValues.toRow(
        map.size() == schema.size() ? schema : MapValues.named(schema, List.of(map)), map);
  }

  /**
   * Returns rows as maps in the order of their columns, with each struct as a map too. Close the
   * stream.
   */
  public static Stream<Map<String, @Nullable Object>> from(Rows rows) {
    return rows.stream().map(MapValues::toMap);
  }
}
