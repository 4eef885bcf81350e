package dev.tidelog.internal.scan;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a scan takes from each file.
 *
 * @param output the columns of the rows that come out
 * @param read those columns or the structs that hold them, and after them any more that the filter
 *     needs
 * @param filter bound to {@code read}, or null to keep every row
 */
record ScanShape(
    Metadata table, ColumnMapping mapping, Schema output, Schema read, @Nullable RowFilter filter) {
  static ScanShape of(
      Metadata table, ColumnMapping mapping, Schema output, @Nullable Filter filter) {
    Set<String> tested =
        filter == null ? Set.of() : RowFilter.bind(filter, table.schema()).columns();
    Schema read = Members.columnsToRead(table.schema(), output, tested);
    UnknownColumns.requireNone(read);
    return new ScanShape(
        table, mapping, output, read, filter == null ? null : RowFilter.bind(filter, read));
  }

  /** Returns the output's columns of a batch of those that are read. */
  ColumnBatch outputOf(ColumnBatch all) {
    return Batching.batch(
        output,
        all.size(),
        i ->
            i < read.size() && read.field(i).name().equals(output.field(i).name())
                ? all.column(i)
                : Members.valuesOf(all, output.field(i).name()));
  }

  /** Returns this shape with another filter, which may name only the columns that are read. */
  ScanShape filteredBy(Filter where) {
    return new ScanShape(table, mapping, output, read, RowFilter.bind(where, read));
  }

  boolean isPartition(Field column) {
    return table.partitionColumns().stream().anyMatch(column.name()::equalsIgnoreCase);
  }
}
