package dev.tidelog.internal.checkpoint;

import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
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

  private static final String TEXTS = "map<string, string>";

  static final Schema DELETION_VECTOR =
      Schema.parse(
          "storageType string, pathOrInlineDv string, offset integer, sizeInBytes integer,"
              + " cardinality long");

  private static final String FILE =
      "path string, partitionValues %s, size long, dataChange boolean, deletionVector %s,"
              .formatted(TEXTS, DELETION_VECTOR)
          + " baseRowId long, defaultRowCommitVersion long, ";

  /** An add without its statistics, which depend on the table. */
  static final Schema ADD =
      Schema.parse(FILE + "modificationTime long, tags " + TEXTS + ", clusteringProvider string");

  static final Schema REMOVE =
      Schema.parse(FILE + "deletionTimestamp long, extendedFileMetadata boolean");

  static final Field STATS = Field.of("stats", PrimitiveType.STRING);
  static final String PARSED_STATS = "stats_parsed";
  static final String PARSED_PARTITIONS = "partitionValues_parsed";

  static final Schema TABLE_ACTIONS =
      Schema.parse(
          """
          protocol struct<minReaderVersion integer, minWriterVersion integer,
            readerFeatures array<string>, writerFeatures array<string>>,
          metaData struct<id string, name string, description string,
            format struct<provider string, options map<string, string>>, schemaString string,
            partitionColumns array<string>, configuration map<string, string>, createdTime long>,
          txn struct<appId string, version long, lastUpdated long>,
          domainMetadata struct<domain string, configuration string, removed boolean>
          """);

  static final Schema V2_ACTIONS =
      Schema.parse(
          """
          checkpointMetadata struct<version long, tags map<string, string>>,
          sidecar struct<path string, sizeInBytes long, modificationTime long,
            tags map<string, string>>
          """);

  private CheckpointColumns() {}

  static Schema join(Schema first, List<Field> more) {
    return new Schema(Stream.concat(first.fields().stream(), more.stream()).toList());
  }
}
