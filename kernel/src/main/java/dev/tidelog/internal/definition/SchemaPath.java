package dev.tidelog.internal.definition;

import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A place in a schema, as {@code ALTER TABLE} names it. Besides the fields of structs, its steps
 * can be an array's {@code element} and a map's {@code key} or {@code value}.
 *
 * @param steps what each name leads to, with a field's name as the schema spells it
 * @param fields how many of the steps lead up to and include the last real field
 */
record SchemaPath(List<Field> steps, int fields) {

  /** Follows names from the top of a schema, or fails with {@code INVALID_INPUT}. */
  static SchemaPath find(Schema schema, List<String> names) {
    List<Field> steps = new ArrayList<>();
    int fields = 0;
    DataType parent = schema;
    for (String name : names) {
      Schema members = membersOf(parent);
      if (!(parent instanceof Schema) && members.indexOf(name) < 0) {
        throw Refusals.invalid(
            "There is no column %s: a %s has no %s. Name a struct's field, an array's element, or a map's key or value.",
            Refusals.quote(String.join(".", names)), parent, Refusals.quote(name));
      }
      Field step = members.field(name);
      steps.add(step);
      fields = parent instanceof Schema ? steps.size() : fields;
      parent = step.type();
    }
    return new SchemaPath(List.copyOf(steps), fields);
  }

  static boolean exists(Schema schema, List<String> names) {
    DataType parent = schema;
    for (String name : names) {
      Schema members = membersOf(parent);
      if (members.indexOf(name) < 0) {
        return false;
      }
      parent = members.field(name).type();
    }
    return true;
  }

  /** Returns what lies right beneath a type, as if that were a struct. */
  private static Schema membersOf(DataType type) {
    if (type instanceof ArrayType array) {
      return Schema.of(
          new Field("element", array.element(), array.containsNull(), FieldMetadata.EMPTY));
    } else if (type instanceof MapType map) {
      return Schema.of(
          Field.of("key", map.key()).notNull(),
          new Field("value", map.value(), map.valueContainsNull(), FieldMetadata.EMPTY));
    }
    return type instanceof Schema struct ? struct : Schema.of();
  }

  Field last() {
    return steps.get(steps.size() - 1);
  }

  List<String> names() {
    return steps.stream().map(Field::name).toList();
  }

  /**
   * Returns the path of the nearest real field, which is this path unless it ends inside an array
   * or a map.
   */
  SchemaPath owner() {
    return new SchemaPath(steps.subList(0, fields), fields);
  }

  /** Returns this path, or fails if it ends at an element, a key or a value. */
  SchemaPath requireField(String verb) {
    if (fields < steps.size()) {
      throw Refusals.invalid(
          "%s is part of an array or a map, so it cannot %s. Name a column, or a field of a struct.",
          this, verb);
    }
    return this;
  }

  /** Tells whether other names lead here or to something beneath. */
  boolean covers(List<String> other) {
    return other.size() >= steps.size()
        && IntStream.range(0, steps.size())
            .allMatch(i -> steps.get(i).name().equalsIgnoreCase(other.get(i)));
  }

  /** Returns a schema in which the last step is replaced. */
  Schema replace(Schema schema, Field changed) {
    return editSiblings(schema, siblings -> siblings.set(siblings.indexOf(last()), changed));
  }

  /** Returns a schema after a change to the list that holds the last step. */
  Schema editSiblings(Schema schema, Consumer<List<Field>> change) {
    return editMembers(schema, names().subList(0, steps.size() - 1), change);
  }

  /**
   * Returns a schema after a change to the fields beneath some names, or to its own if there are
   * none.
   */
  static Schema editMembers(Schema schema, List<String> names, Consumer<List<Field>> change) {
    return (Schema) edit(schema, names, change);
  }

  private static DataType edit(DataType type, List<String> names, Consumer<List<Field>> change) {
    Schema old = membersOf(type);
    List<Field> members = new ArrayList<>(old.fields());
    if (names.isEmpty()) {
      change.accept(members);
    } else {
      int at = old.position(names.get(0));
      members.set(
          at,
          old.field(at)
              .withType(edit(old.field(at).type(), names.subList(1, names.size()), change)));
    }
    if (type instanceof ArrayType array) {
      return new ArrayType(members.get(0).type(), array.containsNull());
    }
    return type instanceof MapType map
        ? new MapType(members.get(0).type(), members.get(1).type(), map.valueContainsNull())
        : new Schema(members);
  }

  @Override
  public String toString() {
    return String.join(".", names());
  }
}
