package dev.tidelog.schema;

/** A column, or a member of a struct. */
public record Field(String name, DataType type, boolean nullable, FieldMetadata metadata) {
  /** Returns a field that may be null. */
  public static Field of(String name, DataType type) {
    return new Field(name, type, true, FieldMetadata.EMPTY);
  }

  /** Returns this field as NOT NULL. */
  public Field notNull() {
    return new Field(name, type, false, metadata);
  }

  /** Returns this field with another type. */
  public Field withType(DataType newType) {
    return new Field(name, newType, nullable, metadata);
  }

  /** Returns this field with other metadata. */
  public Field withMetadata(FieldMetadata newMetadata) {
    return new Field(name, type, nullable, newMetadata);
  }

  @Override
  public String toString() {
    boolean plain =
        !name.isEmpty() && name.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_');
    return (plain ? name : "`" + name.replace("`", "``") + "`")
        + " "
        + type
        + (nullable ? "" : " not null");
  }
}
