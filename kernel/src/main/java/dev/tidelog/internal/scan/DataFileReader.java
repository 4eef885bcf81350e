package dev.tidelog.internal.scan;

import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.Map;
import java.util.stream.Stream;

/** Reads single data files as logical rows, for those who rewrite or inspect them. */
public final class DataFileReader {
  /** Ask for this field to get each row's index in its file, deleted rows counted. */
  public static final Field ROW_INDEX = Field.of("_tidelog_row_index", PrimitiveType.LONG);

  private final TableRoot root;
  private final Metadata table;
  private final ColumnMapping mapping;

  public DataFileReader(TableRoot root, Protocol protocol, Metadata table) {
    this.root = root;
    this.table = table;
    this.mapping = table.columnMapping(protocol);
  }

  /**
   * Returns the rows that the file's deletion vector leaves.
   *
   * @param wanted any of the table's own fields, {@link #ROW_INDEX}, and fields that are not in the
   *     table's schema, which are read by their own names
   */
  public Rows read(AddFile file, Schema wanted) {
    return rows(file, ScanShape.of(table, mapping, wanted, null));
  }

  /** Returns those of them that match a filter on the table's columns. */
  public Rows read(AddFile file, Schema wanted, Filter filter) {
    return rows(file, ScanShape.of(table, mapping, wanted, filter));
  }

  private Rows rows(AddFile file, ScanShape shape) {
    return new ScanRows(root, shape, Stream.of(FileRead.of(file, Map.of())), Long.MAX_VALUE);
  }
}
