package dev.tidelog.internal.rows;

import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.skipping.TimePartition;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Walks over the fields of a schema, also those inside arrays and maps. */
public final class SchemaFields {
  private SchemaFields() {}

  /** Changes every field, each before those beneath it. */
  public static Schema mapFields(Schema schema, UnaryOperator<Field> change) {
    List<Field> fields = new ArrayList<>();
    for (Field field : schema.fields()) {
      fields.add(change.apply(field).withType(mapType(field.type(), change)));
    }
    return new Schema(fields);
  }

  private static DataType mapType(DataType type, UnaryOperator<Field> change) {
    if (type instanceof Schema struct) {
      return mapFields(struct, change);
    } else if (type instanceof ArrayType array) {
      return new ArrayType(mapType(array.element(), change), array.containsNull());
    } else if (type instanceof MapType map) {
      return new MapType(
          mapType(map.key(), change), mapType(map.value(), change), map.valueContainsNull());
    }
    return type;
  }

  public static List<DataType> children(DataType type) {
    if (type instanceof Schema struct) {
      return struct.fields().stream().map(Field::type).toList();
    } else if (type instanceof ArrayType array) {
      return List.of(array.element());
    }
    return type instanceof MapType map ? List.of(map.key(), map.value()) : List.of();
  }

  /** Returns a type and all types beneath it. */
  public static Stream<DataType> allTypes(DataType type) {
    return Stream.concat(Stream.of(type), children(type).stream().flatMap(SchemaFields::allTypes));
  }

  public static List<Field> allFields(Schema schema) {
    return allTypes(schema)
        .flatMap(type -> type instanceof Schema struct ? struct.fields().stream() : Stream.empty())
        .toList();
  }

  /**
   * Tells whether a row is refused if it lacks a field: it is NOT NULL, and nothing fills it in.
   */
  public static boolean needsValue(Field field) {
    return !field.nullable()
        && IdentityColumn.of(field).isEmpty()
        && field.metadata().text(TimePartition.GENERATION_EXPRESSION).isEmpty()
        && field.metadata().text(RowRules.DEFAULT).isEmpty();
  }

  public static List<String> physicalPath(Expression.Column column, ColumnMapping mapping) {
    return column.path().stream().map(mapping::physicalName).toList();
  }

  /** Adds the fields that only {@code given} has, as nullable. Only a void changes its type. */
  public static Schema merge(Schema table, Schema given) {
    List<Field> fields = new ArrayList<>(table.fields());
    for (Field field : given.fields()) {
      int position = table.indexOf(field.name());
      if (position < 0) {
        fields.add(added(field).withType(mapType(field.type(), SchemaFields::added)));
      } else {
        fields.set(
            position,
            table.field(position).withType(mergeType(table.field(position).type(), field.type())));
      }
    }
    return new Schema(fields);
  }

  private static DataType mergeType(DataType table, DataType given) {
    if (table instanceof Schema struct && given instanceof Schema other) {
      return merge(struct, other);
    } else if (table instanceof ArrayType array && given instanceof ArrayType other) {
      return new ArrayType(mergeType(array.element(), other.element()), array.containsNull());
    } else if (table instanceof MapType map && given instanceof MapType other) {
      return new MapType(map.key(), mergeType(map.value(), other.value()), map.valueContainsNull());
    }
    return table == PrimitiveType.VOID ? mapType(given, SchemaFields::added) : table;
  }

  /** Existing rows have no value for a new field, so it can bring no rule with it. */
  private static Field added(Field field) {
    FieldMetadata comment =
        field
            .metadata()
            .text("comment")
            .map(text -> FieldMetadata.EMPTY.with("comment", text))
            .orElse(FieldMetadata.EMPTY);
    return Field.of(field.name(), field.type()).withMetadata(comment);
  }
}
