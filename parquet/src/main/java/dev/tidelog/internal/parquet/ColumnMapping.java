package dev.tidelog.internal.parquet;

import dev.tidelog.schema.Field;

/** How a table's columns are found in its data files, statistics and partition values. */
public enum ColumnMapping {
  NONE,
  NAME,
  ID;

  public static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
  public static final String FIELD_ID = "delta.columnMapping.id";
  public static final String MAX_FIELD_ID = "delta.columnMapping.maxColumnId";

  /** Returns the name under which files, statistics and partition values know a field. */
  public String physicalName(Field field) {
    return this == NONE ? field.name() : field.metadata().text(PHYSICAL_NAME).orElse(field.name());
  }
}
