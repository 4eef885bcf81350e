package dev.tidelog.internal.checkpoint;

import static dev.tidelog.schema.PrimitiveType.BOOLEAN;
import static dev.tidelog.schema.PrimitiveType.INTEGER;
import static dev.tidelog.schema.PrimitiveType.LONG;
import static dev.tidelog.schema.PrimitiveType.STRING;

import dev.tidelog.schema.ArrayType;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.MapType;
import dev.tidelog.schema.Schema;
import java.util.List;
import java.util.stream.Stream;

/**
 * The columns of a checkpoint. Readers and the writer find members by their position in these
 * schemas, and a file's own columns are matched with them by name.
 */
final class CheckpointColumns {
  /** The footer's note on a checkpoint whose row groups hold either file actions or others. */
  static final String FORMAT_KEY = "tidelog.checkpoint.formatVersion";

  static final String FORMAT = "1";

  // These are not parsed from SQL, which would load the grammar for every read of a checkpoint.
  private static final DataType TEXTS = MapType.of(STRING, STRING);
  private static final DataType NAMES = ArrayType.of(STRING);

  static final Schema DELETION_VECTOR =
      Schema.of(
          Field.of("storageType", STRING),
          Field.of("pathOrInlineDv", STRING),
          Field.of("offset", INTEGER),
          Field.of("sizeInBytes", INTEGER),
          Field.of("cardinality", LONG));

  private static final Schema FILE =
      Schema.of(
          Field.of("path", STRING),
          Field.of("partitionValues", TEXTS),
          Field.of("size", LONG),
          Field.of("dataChange", BOOLEAN),
          Field.of("deletionVector", DELETION_VECTOR),
          Field.of("baseRowId", LONG),
          Field.of("defaultRowCommitVersion", LONG));

  /** An add without its statistics, which depend on the table. */
  static final Schema ADD =
      join(
          FILE,
          List.of(
              Field.of("modificationTime", LONG),
              Field.of("tags", TEXTS),
              Field.of("clusteringProvider", STRING)));

  static final Schema REMOVE =
      join(
          FILE,
          List.of(Field.of("deletionTimestamp", LONG), Field.of("extendedFileMetadata", BOOLEAN)));

  static final Field STATS = Field.of("stats", STRING);
  static final String PARSED_STATS = "stats_parsed";
  static final String PARSED_PARTITIONS = "partitionValues_parsed";

  static final Schema DATA_FORMAT =
      Schema.of(Field.of("provider", STRING), Field.of("options", TEXTS));

  static final Schema TABLE_ACTIONS =
      Schema.of(
          struct(
              "protocol",
              Field.of("minReaderVersion", INTEGER),
              Field.of("minWriterVersion", INTEGER),
              Field.of("readerFeatures", NAMES),
              Field.of("writerFeatures", NAMES)),
          struct(
              "metaData",
              Field.of("id", STRING),
              Field.of("name", STRING),
              Field.of("description", STRING),
              Field.of("format", DATA_FORMAT),
              Field.of("schemaString", STRING),
              Field.of("partitionColumns", NAMES),
              Field.of("configuration", TEXTS),
              Field.of("createdTime", LONG)),
          struct(
              "txn",
              Field.of("appId", STRING),
              Field.of("version", LONG),
              Field.of("lastUpdated", LONG)),
          struct(
              "domainMetadata",
              Field.of("domain", STRING),
              Field.of("configuration", STRING),
              Field.of("removed", BOOLEAN)));

  static final Schema V2_ACTIONS =
      Schema.of(
          struct("checkpointMetadata", Field.of("version", LONG), Field.of("tags", TEXTS)),
          struct(
              "sidecar",
              Field.of("path", STRING),
              Field.of("sizeInBytes", LONG),
              Field.of("modificationTime", LONG),
              Field.of("tags", TEXTS)));

  private CheckpointColumns() {}

  private static Field struct(String name, Field... fields) {
    return Field.of(name, Schema.of(fields));
  }

  static Schema join(Schema first, List<Field> more) {
    return new Schema(Stream.concat(first.fields().stream(), more.stream()).toList());
  }
}
