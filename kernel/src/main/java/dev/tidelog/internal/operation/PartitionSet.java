package dev.tidelog.internal.operation;

import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The partitions of some files. Values are compared as they parse, since engines spell one value in
 * several ways.
 */
final class PartitionSet implements Predicate<AddFile> {
  private final List<Field> columns;
  private final ColumnMapping mapping;
  private final Set<List<@Nullable String>> partitions = new HashSet<>();

  PartitionSet(LogState table, List<AddFile> files) {
    this.columns =
        table.metadata().partitionColumns().stream().map(table.metadata().schema()::field).toList();
    this.mapping = table.columnMapping();
    files.forEach(file -> partitions.add(partitionOf(file)));
  }

  @Override
  public boolean test(AddFile file) {
    return partitions.contains(partitionOf(file));
  }

  private List<@Nullable String> partitionOf(AddFile file) {
    List<@Nullable String> values = new ArrayList<>();
    for (Field column : columns) {
      values.add(
          PartitionValues.format(
              PartitionValues.parse(
                  column,
                  PartitionValues.text(file.partitionValues(), mapping.physicalName(column)))));
    }
    return values;
  }
}
