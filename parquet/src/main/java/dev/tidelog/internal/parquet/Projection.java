package dev.tidelog.internal.parquet;

import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.Optional;

/** The plan for reading some columns of one file. It is immutable. */
public final class Projection {
  private final ParquetReader file;
  private final Schema schema;
  private final ColumnMapping mapping;
  private final LegacyCalendar calendar;
  private final Assembler[] columns;
  private final List<ParquetNode> leaves;

  Projection(ParquetReader file, Schema schema, ColumnMapping mapping) {
    this.file = file;
    this.schema = schema;
    this.mapping = mapping;
    this.calendar = LegacyCalendar.of(file.footer().properties());
    ReadPlanner planner = new ReadPlanner(mapping, calendar);
    this.columns = planner.members(file.footer().root(), schema, VectorLevels.ROWS);
    this.leaves = planner.leaves();
  }

  /** Starts on a row group. */
  public RowGroupReader read(int group) {
    return file.errors().guard(() -> new RowGroupReader(file, group, schema, columns, leaves));
  }

  /** Returns a row group's statistics for a primitive field, given the structs that lead to it. */
  public Optional<LeafStatistics> statistics(int group, List<Field> path) {
    return file.errors()
        .guard(
            () -> {
              ParquetNode node = file.footer().root();
              for (int i = 0; node != null && i < path.size(); i++) {
                node = new FieldFinder(node, mapping).find(path.get(i));
              }
              if (node == null || !node.isLeaf() || node.repetition() > 0) {
                return Optional.empty();
              }
              Field field = path.get(path.size() - 1);
              return Optional.of(
                  FooterStatistics.of(file.footer(), group, node, field.type(), calendar));
            });
  }
}
