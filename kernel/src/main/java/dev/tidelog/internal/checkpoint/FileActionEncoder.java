package dev.tidelog.internal.checkpoint;

import dev.tidelog.data.Row;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lays adds and removes out as structs, with the statistics in the forms that a table asks for. */
final class FileActionEncoder {
  private static final String AS_JSON = "delta.checkpoint.writeStatsAsJson";
  private static final String AS_STRUCT = "delta.checkpoint.writeStatsAsStruct";

  private final Schema addColumn;
  private final Schema parsedStats;
  private final Schema parsedPartitions;

  FileActionEncoder(Metadata table, ColumnMapping mapping) {
    boolean json = !"false".equalsIgnoreCase(table.configuration().get(AS_JSON));
    List<Field> partitions = List.of();
    Schema stats = Schema.of();
    if (table.isEnabled(AS_STRUCT)) {
      partitions = table.partitionColumns().stream().map(table.schema()::field).toList();
      List<Field> data = new ArrayList<>(table.schema().fields());
      data.removeAll(partitions);
      stats = ParsedStatistics.schemaFor(new Schema(data), mapping);
    }
    this.parsedStats = stats;
    this.parsedPartitions =
        new Schema(
            partitions.stream()
                .filter(field -> field.type() != PrimitiveType.VOID)
                .map(field -> Field.of(mapping.physicalName(field), field.type()))
                .toList());
    this.addColumn =
        CheckpointColumns.join(
            CheckpointColumns.ADD,
            List.of(
                json
                    ? CheckpointColumns.STATS
                    : CheckpointColumns.STATS.withType(PrimitiveType.VOID),
                unlessEmpty(CheckpointColumns.PARSED_PARTITIONS, parsedPartitions),
                unlessEmpty(CheckpointColumns.PARSED_STATS, parsedStats)));
  }

  /** Returns the type of the {@code add} column. Its void members are not stored. */
  Schema addColumn() {
    return addColumn;
  }

  private static Field unlessEmpty(String name, Schema struct) {
    return Field.of(name, struct.size() == 0 ? PrimitiveType.VOID : struct);
  }

  /** A checkpoint is a state and not a change, so {@code dataChange} is always false. */
  Row add(AddFile add) {
    return Row.of(
        addColumn,
        add.path(),
        add.partitionValues(),
        add.size(),
        false,
        deletionVector(add.deletionVector()),
        add.baseRowId(),
        add.defaultRowCommitVersion(),
        add.modificationTime(),
        add.tags().isEmpty() ? null : add.tags(),
        add.clusteringProvider(),
        add.stats(),
        parsedPartitions.size() == 0 ? null : partitions(add),
        parsedStats.size() == 0 ? null : ParsedStatistics.fromJson(add.stats(), parsedStats));
  }

  static Row remove(RemoveFile remove) {
    return Row.of(
        CheckpointColumns.REMOVE,
        remove.path(),
        remove.partitionValues(),
        remove.size(),
        false,
        deletionVector(remove.deletionVector()),
        remove.baseRowId(),
        remove.defaultRowCommitVersion(),
        remove.deletionTimestamp(),
        remove.extendedFileMetadata());
  }

  private Row partitions(AddFile add) {
    return Row.of(
        parsedPartitions,
        parsedPartitions.fields().stream()
            .map(
                field ->
                    ParsedStatistics.storable(
                        field, PartitionValues.text(add.partitionValues(), field.name())))
            .toArray());
  }

  private static @Nullable Object deletionVector(@Nullable DeletionVector vector) {
    return vector == null
        ? null
        : Row.of(
            CheckpointColumns.DELETION_VECTOR,
            vector.storageType(),
            vector.pathOrInlineDv(),
            vector.offset(),
            vector.sizeInBytes(),
            vector.cardinality());
  }
}
