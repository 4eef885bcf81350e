package dev.tidelog.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.parquet.Codec;
import dev.tidelog.internal.parquet.ColumnMapping;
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
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How rows go into files. A row is an array of the table's columns followed by any hidden ones, and
 * a file holds all but the partition columns, under their physical names.
 */
public final class FileLayout {

  private static final int MAX_FOLDER_NAME = 120;
  private static final int MAX_FOLDER_PATH = 600;

  private final Schema rowSchema;
  private final Schema stored;
  private final int[] storedPositions;
  private final int[] partitionPositions;
  private final List<String> partitionNames = new ArrayList<>();
  private final String folder;
  private final Codec codec;
  private final StatisticsJson statistics;

  private FileLayout(TargetTable table, List<Field> hidden, String folder) {
    Schema schema = table.schema();
    ColumnMapping mapping = table.mapping();
    List<Field> fields = new ArrayList<>(schema.fields());
    fields.addAll(hidden);
    this.rowSchema = new Schema(fields);
    this.partitionPositions =
        table.metadata().partitionColumns().stream().mapToInt(schema::position).toArray();
    this.storedPositions =
        IntStream.range(0, fields.size())
            .filter(i -> IntStream.of(partitionPositions).noneMatch(p -> p == i))
            .toArray();
    this.stored =
        SchemaFields.mapFields(
            new Schema(IntStream.of(storedPositions).mapToObj(fields::get).toList()),
            field -> physical(field, mapping));
    IntStream.of(partitionPositions)
        .forEach(i -> partitionNames.add(mapping.physicalName(schema.field(i))));
    this.folder = folder;
    this.codec = table.metadata().codec();
    this.statistics =
        new StatisticsJson(
            table, stored.names().subList(stored.size() - hidden.size(), stored.size()));
  }

  public static FileLayout data(TargetTable table, List<Field> hidden) {
    return new FileLayout(table, hidden, "");
  }

  /** Returns the layout of change files, whose one hidden column is the kind of change. */
  public static FileLayout changes(TargetTable table) {
    return new FileLayout(
        table, List.of(Field.of(ChangeFile.CHANGE_TYPE, PrimitiveType.STRING)), "_change_data/");
  }

  private static Field physical(Field field, ColumnMapping mapping) {
    OptionalLong id = field.metadata().number(ColumnMapping.FIELD_ID);
    FieldMetadata metadata =
        mapping == ColumnMapping.NONE || id.isEmpty()
            ? FieldMetadata.EMPTY
            : FieldMetadata.EMPTY.with(ColumnMapping.FIELD_ID, id.getAsLong());
    return new Field(mapping.physicalName(field), field.type(), true, metadata);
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

  StatisticsJson statistics() {
    return statistics;
  }

  boolean isPartitioned() {
    return partitionPositions.length > 0;
  }

  /** Returns the values of each row that go into its file. */
  List<@Nullable Object[]> stored(List<@Nullable Object[]> rows) {
    if (!isPartitioned()) {
      return rows;
    }
    List<@Nullable Object[]> kept = new ArrayList<>(rows.size());
    for (@Nullable Object[] row : rows) {
      @Nullable Object[] values = new Object[storedPositions.length];
      for (int i = 0; i < values.length; i++) {
        values[i] = row[storedPositions[i]];
      }
      kept.add(values);
    }
    return kept;
  }

  /** Returns something that is equal for rows of one partition, and cheaper than its text. */
  List<@Nullable Object> partitionKey(@Nullable Object[] row) {
    if (partitionPositions.length == 0) {
      return List.of();
    }
    List<@Nullable Object> key = new ArrayList<>(partitionPositions.length);
    for (int position : partitionPositions) {
      key.add(
          row[position] instanceof byte[] bytes ? PartitionValues.format(bytes) : row[position]);
    }
    return key;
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
    for (String name : partitionNames) {
      String value = PartitionValues.text(partition, name);
      if (path.length() < MAX_FOLDER_PATH) {
        path.append(escape(name))
            .append('=')
            .append(value == null ? "__HIVE_DEFAULT_PARTITION__" : escape(value))
            .append('/');
      }
    }
    return path + (folder.isEmpty() ? "part-" : "cdc-") + id + ".parquet";
  }

  /**
   * Escapes as Hive does, and beyond ASCII too, so that any store under any locale takes the name.
   */
  private static String escape(String text) {
    StringBuilder name = new StringBuilder();
    byte[] bytes = text.getBytes(UTF_8);
    for (int i = 0; i < bytes.length && name.length() < MAX_FOLDER_NAME; i++) {
      byte b = bytes[i];
      boolean fragileEnd = i == bytes.length - 1 && (b == ' ' || b == '.');
      if (b < ' ' || b == 0x7F || fragileEnd || "\"#%'*/:=?\\{[]^<>|".indexOf(b) >= 0) {
        name.append('%').append(HexFormat.of().withUpperCase().toHexDigits(b));
      } else {
        name.append((char) b);
      }
    }
    return name.toString();
  }
}
