package dev.tidelog.schema;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.Json;
import java.util.List;
import java.util.stream.Collectors;

/** The columns of a table, or the type of a struct, whose values are {@code Row}s. */
public record Schema(List<Field> fields) implements DataType {
  /** The deepest nesting of structs, arrays and maps. */
  public static final int MAX_DEPTH = 100;

  /** Copies the fields. */
  public Schema {
    fields = List.copyOf(fields);
  }

  /** Returns a schema of these fields. */
  public static Schema of(Field... fields) {
    return new Schema(List.of(fields));
  }

  /**
   * Reads columns as SQL writes them, such as {@code id long not null, price decimal(10,2), tags
   * array<string>, at struct<x: int>}. Backticks quote a name.
   */
  public static Schema parse(String columns) {
    return new SchemaText(columns).parse();
  }

  /** Reads the JSON form in which Delta stores a schema. */
  public static Schema fromJson(String json) {
    return SchemaJson.read(json);
  }

  /** Returns the JSON form in which Delta stores a schema. */
  public String toJson() {
    return Json.text(out -> SchemaJson.write(this, out));
  }

  /** Returns the number of fields. */
  public int size() {
    return fields.size();
  }

  /** Returns the names, in order. */
  public List<String> names() {
    return fields.stream().map(Field::name).toList();
  }

  /** Returns a field's position, or -1. As in Delta, letter case does not matter. */
  public int indexOf(String name) {
    int found = -1;
    for (int i = 0; i < fields.size(); i++) {
      String candidate = fields.get(i).name();
      if (candidate.equals(name)) {
        return i;
      } else if (found < 0 && candidate.equalsIgnoreCase(name)) {
        found = i;
      }
    }
    return found;
  }

  /** Returns the field at a position. */
  public Field field(int index) {
    return fields.get(index);
  }

  /** Returns the field with a name, or fails with {@code INVALID_INPUT}. */
  public Field field(String name) {
    return fields.get(position(name));
  }

  /** Returns a field's position, or fails with {@code INVALID_INPUT}. */
  public int position(String name) {
    int index = indexOf(name);
    if (index < 0) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "There is no column '" + name + "'. Use one of: " + String.join(", ", names()) + ".");
    }
    return index;
  }

  @Override
  public String toString() {
    return fields.stream().map(Field::toString).collect(Collectors.joining(", ", "struct<", ">"));
  }
}
