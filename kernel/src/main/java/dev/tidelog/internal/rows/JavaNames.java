package dev.tidelog.internal.rows;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.source.Repeatable;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.Schema;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives rows a table's spelling of their names, so that {@code userId} goes to {@code user_id} at
 * any depth. It belongs to one thread.
 */
public final class JavaNames {
  private final Schema table;
  private @Nullable Schema given;
  private @Nullable Schema renamed;

  public JavaNames(Schema table) {
    this.table = table;
  }

  /**
   * Returns the position of the field with a name, or else of the only one that differs in
   * underscores alone, or -1.
   */
  public static int indexIn(Schema schema, String name) {
    int exact = schema.indexOf(name);
    if (exact >= 0) {
      return exact;
    }
    String bare = name.replace("_", "");
    int[] alike =
        IntStream.range(0, schema.size())
            .filter(i -> schema.field(i).name().replace("_", "").equalsIgnoreCase(bare))
            .toArray();
    return alike.length == 1 ? alike[0] : -1;
  }

  /** Marks rows as made from Java objects. Other rows keep their names exactly. */
  public static Rows marked(Supplier<Rows> source) {
    return new FromObjects(source.get(), source);
  }

  /** Returns the schema that {@link #align(Rows, Schema)} gives, without touching the rows. */
  public static Schema schemaOf(Rows rows, Schema table) {
    return rows instanceof FromObjects ? spelled(rows.schema(), table) : rows.schema();
  }

  /** Returns a schema with its fields named as a table names them. */
  public static Schema spelled(Schema given, Schema table) {
    return (Schema) renamed(given, table);
  }

  /** Returns marked rows in a table's spelling, and others as they are. */
  public static Rows align(Rows rows, Schema table) {
    Schema schema = schemaOf(rows, table);
    return schema.equals(rows.schema())
        ? rows
        : Rows.of(schema, Iterators.map(rows.iterator(), new JavaNames(table)::align), rows::close);
  }

  /** Returns any row in the table's spelling. */
  @SuppressWarnings("ReferenceEquality") // Rows share their schema, and comparing fields is slow.
  public Row align(Row row) {
    if (row.schema() != given) {
      given = row.schema();
      Schema wanted = spelled(given, table);
      renamed = wanted.equals(given) ? null : wanted;
    }
    return renamed == null ? row : (Row) Objects.requireNonNull(relabelled(row, renamed));
  }

  private static DataType renamed(DataType given, DataType table) {
    if (given instanceof Schema from && table instanceof Schema to) {
      return new Schema(from.fields().stream().map(field -> renamed(field, from, to)).toList());
    } else if (given instanceof ArrayType from && table instanceof ArrayType to) {
      return new ArrayType(renamed(from.element(), to.element()), from.containsNull());
    } else if (given instanceof MapType from && table instanceof MapType to) {
      return new MapType(
          renamed(from.key(), to.key()),
          renamed(from.value(), to.value()),
          from.valueContainsNull());
    }
    return given;
  }

  private static Field renamed(Field field, Schema given, Schema table) {
    int position = indexIn(table, field.name());
    if (position < 0) {
      return field;
    }
    Field column = table.field(position);
    // A column that the rows name as it is stays theirs.
    String name = given.indexOf(column.name()) < 0 ? column.name() : field.name();
    return new Field(
        name, renamed(field.type(), column.type()), field.nullable(), field.metadata());
  }

  private static @Nullable Object relabelled(@Nullable Object value, DataType type) {
    if (value instanceof Row row
        && type instanceof Schema struct
        && row.schema().size() == struct.size()) {
      @Nullable Object[] values = new Object[struct.size()];
      Arrays.setAll(values, i -> relabelled(row.get(i), struct.field(i).type()));
      return Row.of(struct, values);
    } else if (value instanceof List<?> items && type instanceof ArrayType array) {
      return items.stream().map(item -> relabelled(item, array.element())).toList();
    } else if (value instanceof Map<?, ?> entries && type instanceof MapType map) {
      return ComponentMapping.converted(
          entries, key -> relabelled(key, map.key()), item -> relabelled(item, map.value()));
    }
    return value;
  }

  private record FromObjects(Rows rows, Supplier<Rows> source) implements Rows, Repeatable<Rows> {
    @Override
    public Rows again() {
      return marked(source);
    }

    @Override
    public Schema schema() {
      return rows.schema();
    }

    @Override
    public Iterator<Row> iterator() {
      return rows.iterator();
    }

    @Override
    public void close() {
      rows.close();
    }
  }
}
