package dev.tidelog.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.UnknownColumns;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.parquet.Codec;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.parquet.LeafStatistics;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How rows go into files. A batch has the table's columns followed by any hidden ones, and a file
 * holds them under their physical names. It leaves the partition columns out, or has them last if
 * the table asks for that.
 */
public final class FileLayout {

  private static final String CHANGE_FOLDER = "_change_data/";
  private static final int MAX_FOLDER_NAME = 120;
  private static final int MAX_FOLDER_PATH = 600;

  private final Metadata metadata;
  private final int randomPrefix;
  private final Schema rowSchema;
  private final Schema stored;
  private final int[] storedPositions;
  private final int[] partitionPositions;
  private final List<String> partitionNames = new ArrayList<>();
  private final String folder;
  private final Codec codec;
  private final StatisticsJson statistics;

  private FileLayout(TargetTable table, List<Field> hidden, String folder) {
    Schema schema = UnknownColumns.asVoid(table.schema());
    ColumnMapping mapping = table.mapping();
    List<Field> fields = new ArrayList<>(schema.fields());
    fields.addAll(hidden);
    this.rowSchema = new Schema(fields);
    this.partitionPositions =
        table.metadata().partitionColumns().stream().mapToInt(schema::position).toArray();
    this.metadata = table.metadata();
    boolean storesPartitions =
        table.protocol().supports(TableFeature.MATERIALIZE_PARTITION_COLUMNS)
            || metadata.isEnabled("delta.writePartitionColumnsToParquet");
    this.storedPositions =
        IntStream.concat(
                IntStream.range(0, fields.size())
                    .filter(i -> IntStream.of(partitionPositions).noneMatch(p -> p == i)),
                IntStream.of(partitionPositions).filter(p -> storesPartitions))
            .toArray();
    long length =
        Objects.requireNonNullElse(
            TableProperties.number(metadata, "delta.randomPrefixLength"), 2L);
    this.randomPrefix =
        metadata.isEnabled("delta.randomizeFilePrefixes")
            ? (int) Math.max(1, Math.min(length, 32))
            : 0;
    int unindexed = hidden.size() + (storesPartitions ? partitionPositions.length : 0);
    this.stored =
        SchemaFields.mapFields(
            new Schema(IntStream.of(storedPositions).mapToObj(fields::get).toList()),
            field -> physical(field, mapping));
    IntStream.of(partitionPositions)
        .forEach(i -> partitionNames.add(mapping.physicalName(schema.field(i))));
    this.folder = folder;
    this.codec = table.metadata().codec();
    this.statistics =
        new StatisticsJson(table, stored.names().subList(stored.size() - unindexed, stored.size()));
  }

  public static FileLayout data(TargetTable table, List<Field> hidden) {
    return new FileLayout(table, hidden, "");
  }

  /** Returns the layout of files in a folder, whose name ends in a slash. */
  public static FileLayout inFolder(TargetTable table, String folder) {
    return new FileLayout(table, List.of(), folder);
  }

  /** Returns the layout of change files, whose one hidden column is the kind of change. */
  public static FileLayout changes(TargetTable table) {
    return new FileLayout(
        table, List.of(Field.of(ChangeFile.CHANGE_TYPE, PrimitiveType.STRING)), CHANGE_FOLDER);
  }

  private static Field physical(Field field, ColumnMapping mapping) {
    OptionalLong id = field.metadata().number(ColumnMapping.FIELD_ID);
    FieldMetadata metadata =
        mapping == ColumnMapping.NONE || id.isEmpty()
            ? FieldMetadata.EMPTY
            : FieldMetadata.EMPTY.with(ColumnMapping.FIELD_ID, id.getAsLong());
    return new Field(mapping.physicalName(field), field.type(), true, metadata);
  }

  Metadata metadata() {
    return metadata;
  }

  public Schema rowSchema() {
    return rowSchema;
  }

  Schema storedSchema() {
    return stored;
  }

  public Codec codec() {
    return codec;
  }

  /** Returns the log's statistics for a file that another writer made, given all of its leaves. */
  public String statisticsOf(long rows, List<LeafStatistics> leaves) {
    return statistics.write(rows, leaves);
  }

  StatisticsJson statistics() {
    return statistics;
  }

  /** Returns the columns of a batch that go into its file. They keep the table's names. */
  ColumnBatch stored(ColumnBatch batch) {
    return Batching.batch(
        new Schema(IntStream.of(storedPositions).mapToObj(batch.schema()::field).toList()),
        batch.size(),
        i -> batch.column(storedPositions[i]));
  }

  /** Tells whether a column of the file is one of the hidden ones. */
  boolean isHidden(int position) {
    return storedPositions[position] >= metadata.schema().size();
  }

  /** Returns the table's name for a column of the file. */
  String storedColumn(int position) {
    return rowSchema.field(storedPositions[position]).name();
  }

  /** Returns a batch of the table's columns as one for change files, given the kind of change. */
  public ColumnBatch asChanges(ColumnBatch batch, String kind) {
    int last = rowSchema.size() - 1;
    return Batching.batch(
        rowSchema,
        batch.size(),
        i ->
            i < last ? batch.column(i) : Vector.constant(PrimitiveType.STRING, kind, batch.size()));
  }

  /** Splits a batch by the values of its partition columns. */
  Map<List<@Nullable Object>, ColumnBatch> byPartition(ColumnBatch batch) {
    Vector[] columns =
        IntStream.of(partitionPositions).mapToObj(i -> Vector.of(batch, i)).toArray(Vector[]::new);
    Map<List<@Nullable Object>, IntStream.Builder> rows = new LinkedHashMap<>();
    for (int from = 0, to; from < batch.size(); from = to) {
      List<@Nullable Object> key = new ArrayList<>(columns.length);
      for (Vector column : columns) {
        Object value = column.get(from);
        key.add(value instanceof byte[] bytes ? PartitionValues.format(bytes) : value);
      }
      to = endOfRun(columns, from, batch.size());
      if (to - from == batch.size()) {
        return Map.of(key, batch);
      }
      IntStream.Builder ofKey = rows.computeIfAbsent(key, absent -> IntStream.builder());
      for (int row = from; row < to; row++) {
        ofKey.add(row);
      }
    }
    Map<List<@Nullable Object>, ColumnBatch> parts = new LinkedHashMap<>();
    rows.forEach((key, numbers) -> parts.put(key, batch.select(numbers.build().toArray())));
    return parts;
  }

  /** Returns the first row after {@code from} that has other values in some columns. */
  private static int endOfRun(Vector[] columns, int from, int size) {
    for (int row = from + 1; row < size && columns.length > 0; row++) {
      for (Vector column : columns) {
        if (!column.repeatsPrevious(row)) {
          return row;
        }
      }
    }
    return size;
  }

  public Map<String, @Nullable String> partitionValues(List<@Nullable Object> key) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    for (int i = 0; i < key.size(); i++) {
      values.put(partitionNames.get(i), PartitionValues.format(key.get(i)));
    }
    return values;
  }

  /**
   * Returns a new plain path. Readers take partition values from the log, so folders may be cut
   * short.
   */
  String newPath(Map<String, @Nullable String> partition, UUID id) {
    StringBuilder path = new StringBuilder(folder);
    if (randomPrefix > 0) {
      path.append(id.toString().replace("-", ""), 0, randomPrefix).append('/');
    }
    for (String name : randomPrefix > 0 ? List.<String>of() : partitionNames) {
      String value = PartitionValues.text(partition, name);
      if (path.length() < MAX_FOLDER_PATH) {
        path.append(escape(name))
            .append('=')
            .append(value == null ? PartitionValues.NULL_IN_FOLDER : escape(value))
            .append('/');
      }
    }
    return path + (folder.equals(CHANGE_FOLDER) ? "cdc-" : "part-") + id + ".parquet";
  }

  /**
   * Escapes as Hive does, and beyond ASCII too, so that any store under any locale takes the name.
   * Spaces are escaped for delta-rs 1.5.0, which goes on reading a file with one after removing it.
   */
  private static String escape(String text) {
    StringBuilder name = new StringBuilder();
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < bytes.length && name.length() < MAX_FOLDER_NAME; i++) {
      byte b = bytes[i];
      boolean fragileEnd = i == bytes.length - 1 && b == '.';
      if (b <= ' ' || b == 0x7F || fragileEnd || "\"#%'*/:=?\\{[]^<>|".indexOf(b) >= 0) {
        name.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      } else {
        name.append((char) b);
      }
    }
    return name.toString();
  }
}
