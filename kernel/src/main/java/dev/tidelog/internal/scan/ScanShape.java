package dev.tidelog.internal.scan;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a scan takes from each file.
 *
 * @param output the columns of the rows that come out
 * @param read those columns, and after them any more that the filter needs
 * @param filter bound to {@code read}, or null to keep every row
 */
record ScanShape(
    Metadata table, ColumnMapping mapping, Schema output, Schema read, @Nullable RowFilter filter) {
  static ScanShape of(
      Metadata table, ColumnMapping mapping, Schema output, @Nullable Filter filter) {
    UnknownColumns.requireNone(output);
    if (filter == null) {
      return new ScanShape(table, mapping, output, output, null);
    }
    List<Field> fields = new ArrayList<>(output.fields());
    for (String name : RowFilter.bind(filter, table.schema()).columns()) {
      if (output.indexOf(name) < 0) {
        fields.add(table.schema().field(name));
      }
    }
    Schema read = new Schema(fields);
    UnknownColumns.requireNone(read);
    return new ScanShape(table, mapping, output, read, RowFilter.bind(filter, read));
  }

  /** Returns this shape with another filter, which may name only the columns that are read. */
  ScanShape filteredBy(Filter where) {
    return new ScanShape(table, mapping, output, read, RowFilter.bind(where, read));
  }

  boolean isPartition(Field column) {
    return table.partitionColumns().stream().anyMatch(column.name()::equalsIgnoreCase);
  }
}
