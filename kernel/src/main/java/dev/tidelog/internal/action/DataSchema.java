package dev.tidelog.internal.action;

import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Schema;
import java.io.Serializable;
import java.util.List;

/** What a reader needs to know of a table to decode its data files, in any process. */
public record DataSchema(SchemaString schema, List<String> partitionColumns, ColumnMapping mapping)
    implements Serializable {
  public static DataSchema of(Protocol protocol, Metadata metadata) {
    return new DataSchema(
        metadata.schemaString(),
        List.copyOf(metadata.partitionColumns()),
        metadata.columnMapping(protocol));
  }

  /** Returns the columns that are read from the files. Partition values come from the log. */
  public Schema storedColumns() {
    return new Schema(
        UnknownColumns.asVoid(schema.parsed()).fields().stream()
            .filter(field -> partitionColumns.stream().noneMatch(field.name()::equalsIgnoreCase))
            .toList());
  }
}
