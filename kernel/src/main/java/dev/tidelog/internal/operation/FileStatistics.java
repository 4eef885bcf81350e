package dev.tidelog.internal.operation;

import dev.tidelog.internal.expression.ValueOrder;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.parquet.LeafStatistics;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.internal.parquet.Projection;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;

/** A whole file's statistics, from those that its footer has for each row group. */
final class FileStatistics {
  private final ParquetReader file;
  private final Projection projection;
  private final List<LeafStatistics> leaves = new ArrayList<>();

  private FileStatistics(ParquetReader file, Schema columns) {
    this.file = file;
    this.projection = file.project(columns, ColumnMapping.NONE);
  }

  /**
   * Returns an entry for each leaf of the columns, in their order, even if nothing is known of it.
   */
  static List<LeafStatistics> of(ParquetReader file, Schema columns) {
    FileStatistics statistics = new FileStatistics(file, columns);
    statistics.visit(columns, List.of());
    return statistics.leaves;
  }

  private void visit(Schema struct, List<Field> above) {
    for (Field field : struct.fields()) {
      List<Field> path = new ArrayList<>(above);
      path.add(field);
      if (field.type() instanceof Schema inner) {
        visit(inner, path);
      } else {
        leaves.add(leaf(path, field.type()));
      }
    }
  }

  private LeafStatistics leaf(List<Field> path, DataType type) {
    List<String> names = path.stream().map(Field::name).toList();
    Object min = null;
    Object max = null;
    long nulls = 0;
    boolean isBounded = true;
    boolean mayHoldNaN = false;
    for (int group = 0; group < file.groups(); group++) {
      LeafStatistics part = projection.statistics(group, path).orElse(null);
      if (part == null) {
        return new LeafStatistics(names, type, null, null, -1, false);
      }
      nulls = nulls < 0 || part.nullCount() < 0 ? -1 : nulls + part.nullCount();
      mayHoldNaN |= part.mayHoldNaN();
      if (part.min() != null && part.max() != null) {
        min = min == null || ValueOrder.compare(part.min(), min) < 0 ? part.min() : min;
        max = max == null || ValueOrder.compare(part.max(), max) > 0 ? part.max() : max;
      } else {
        isBounded &= part.nullCount() == file.firstRow(group + 1) - file.firstRow(group);
      }
    }
    return new LeafStatistics(
        names, type, isBounded ? min : null, isBounded ? max : null, nulls, mayHoldNaN);
  }
}
