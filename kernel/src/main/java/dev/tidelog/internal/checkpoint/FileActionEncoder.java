package dev.tidelog.internal.checkpoint;

import dev.tidelog.data.Row;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.action.RemoveFile;
import dev.tidelog.internal.column.StructVector;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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
  Vector adds(List<AddFile> files) {
    return structs(
        addColumn,
        files,
        List.of(
            AddFile::path,
            AddFile::partitionValues,
            AddFile::size,
            add -> false,
            add -> deletionVector(add.deletionVector()),
            AddFile::baseRowId,
            AddFile::defaultRowCommitVersion,
            AddFile::modificationTime,
            add -> add.tags().isEmpty() ? null : add.tags(),
            AddFile::clusteringProvider,
            AddFile::stats,
            this::partitions,
            add -> ParsedStatistics.fromJson(add.stats(), parsedStats)));
  }

  static Vector removes(List<RemoveFile> files) {
    return structs(
        CheckpointColumns.REMOVE,
        files,
        List.of(
            RemoveFile::path,
            RemoveFile::partitionValues,
            RemoveFile::size,
            remove -> false,
            remove -> deletionVector(remove.deletionVector()),
            RemoveFile::baseRowId,
            RemoveFile::defaultRowCommitVersion,
            RemoveFile::deletionTimestamp,
            RemoveFile::extendedFileMetadata));
  }

  private static <A> Vector structs(
      Schema type, List<A> actions, List<Function<A, @Nullable Object>> members) {
    Vector[] vectors = new Vector[type.size()];
    for (int i = 0; i < vectors.length; i++) {
      DataType memberType = type.field(i).type();
      Function<A, @Nullable Object> member =
          memberType == PrimitiveType.VOID ? action -> null : members.get(i);
      VectorBuilder values = VectorBuilder.of(memberType, actions.size());
      for (A action : actions) {
        values.add(member.apply(action));
      }
      vectors[i] = values.build();
    }
    return new StructVector(type, actions.size(), vectors, null);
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
