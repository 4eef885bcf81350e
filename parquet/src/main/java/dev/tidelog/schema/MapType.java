package dev.tidelog.schema;

/** A {@code Map} whose keys are never null. */
public record MapType(DataType key, DataType value, boolean valueContainsNull) implements DataType {
  /** Returns a map whose values may be null. */
  public static MapType of(DataType key, DataType value) {
    return new MapType(key, value, true);
  }

  @Override
  public String toString() {
    return "map<" + key + ", " + value + ">";
  }
}
