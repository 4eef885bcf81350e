package dev.tidelog.schema;

/** A {@code List} of values of one type. */
public record ArrayType(DataType element, boolean containsNull) implements DataType {
  /** Returns an array whose elements may be null. */
  public static ArrayType of(DataType element) {
    return new ArrayType(element, true);
  }

  @Override
  public String toString() {
    return "array<" + element + ">";
  }
}
