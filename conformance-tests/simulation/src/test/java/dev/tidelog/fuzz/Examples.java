package dev.tidelog.fuzz;

import dev.tidelog.schema.Schema;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Valid inputs, from which mutation starts. */
final class Examples {
  private static final String TABLE =
      """
      {"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"schemaString":"{\\"type\\":\\"struct\\",\\"fields\\":[{\\"name\\":\\"id\\",\\"type\\":\\"long\\",\\"nullable\\":true,\\"metadata\\":{}},{\\"name\\":\\"day\\",\\"type\\":\\"date\\",\\"nullable\\":true,\\"metadata\\":{}}]}","partitionColumns":["day"],"configuration":{%s}}}
      """;

  static final String FIRST_COMMIT =
      """
      {"commitInfo":{"timestamp":1000,"operation":"CREATE TABLE"}}
      {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
      """
          + TABLE.formatted("");

  static final List<String> COMMITS =
      List.of(
          """
          {"commitInfo":{"timestamp":2000,"operation":"WRITE","operationParameters":{"mode":"Append","n":[1,null]}}}
          {"txn":{"appId":"stream","version":3,"lastUpdated":2000}}
          {"add":{"path":"day=2025-06-01/a%20b.parquet","partitionValues":{"day":"2025-06-01"},"size":5,"modificationTime":1,"dataChange":true,"stats":"{\\"numRecords\\":2,\\"maxValues\\":{\\"id\\":9}}","tags":{"k":"v"},"deletionVector":{"storageType":"u","pathOrInlineDv":"ab^-aqEH.-t@S}K{vb[*k^","offset":4,"sizeInBytes":40,"cardinality":6}}}
          {"remove":{"path":"file:///old.parquet","deletionTimestamp":2000,"dataChange":true}}
          {"cdc":{"path":"_change_data/c.parquet","partitionValues":{},"size":1,"dataChange":false}}
          """,
          """
          {"commitInfo":{"inCommitTimestamp":2000,"txnId":"x","tidelog":{"formatVersion":1,"sealedTimes":[{"firstVersion":0,"firstTimestamp":1000,"steps":[]}]}}}
          {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["deletionVectors"],"writerFeatures":["deletionVectors","inCommitTimestamp","domainMetadata"]}}
          {"domainMetadata":{"domain":"app","configuration":"{}","removed":false}}
          """
              + TABLE.formatted(
                  """
                  "delta.enableInCommitTimestamps":"true","delta.inCommitTimestampEnablementVersion":"1","delta.inCommitTimestampEnablementTimestamp":"2000","tidelog.sealedTimes.version":"1","delta.columnMapping.mode":"none"
                  """
                      .strip()));

  static final List<String> SCHEMA_TEXTS =
      List.of(
          "id long not null, `a b` decimal(38,2), at timestamp",
          "tags map<string, array<struct<x int, y: double>>>, day date");

  static final List<String> SCHEMA_JSONS =
      List.of(
          Schema.parse(SCHEMA_TEXTS.get(1)).toJson(),
          """
          {"type":"struct","fields":[{"name":"a","type":"decimal(10,2)","nullable":false,"metadata":{"delta.columnMapping.id":1,"comment":"x","list":[1.5,true,null]}}]}
          """);

  static final List<String> STATISTICS =
      List.of(
          """
          {"numRecords":3,"minValues":{"id":1,"city":"Bergen","price":1.25,"score":-1e3,"at":"2025-06-01T00:00:00.000Z","place":{"zip":1}},"maxValues":{"id":9,"city":"Oslo","price":9.5,"score":"NaN","at":"2025-06-02T00:00:00+02:00"},"nullCount":{"id":0,"place":{"zip":1}},"tightBounds":false}
          """);

  static final List<String> PARTITION_VALUES =
      List.of(
          "2025-06-01",
          "2025-06-01 09:00:00.123456",
          "2025-06-01T09:00:00Z",
          "-12.50",
          "1e3",
          "true");

  /** The rows 1, 2 and 3, as a list of values and as one run. */
  static final List<byte[]> BITMAPS =
      Stream.of(
              "d1d339640100000000000000000000003a300000010000000000020010000000010002000300",
              "d1d339640100000000000000000000003b3000000100000200010001000200")
          .map(HexFormat.of()::parseHex)
          .toList();

  static final List<String> VECTOR_DESCRIPTORS =
      List.of(
          "iwi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L",
          "uab^-aqEH.-t@S}K{vb[*k^",
          "pmemory://fuzz/table/vector.bin");

  static final List<String> SEALED_TIMES =
      List.of(
          """
          [{"firstVersion":0,"firstTimestamp":1700000000000,"steps":[1,2500,7]},{"firstVersion":9,"firstTimestamp":1800000000000,"steps":[]}]
          """);

  static final List<String> INTERVALS =
      List.of("interval 30 days", "INTERVAL 2 WEEKS 1.5 seconds", "1 day 12 hours");

  static final List<String> TIMES =
      List.of(
          "2025-06-01",
          "2025-06-01 09:00",
          "2025-06-01T09:00:00.123456+02:00",
          "20250601T090000Z",
          "1748761200000",
          "3d12h ago",
          "now");

  static final List<String> PREDICATES =
      List.of(
          "id BETWEEN 1 AND 9 AND NOT (city LIKE 'O%_' OR `place`.zip IS NULL)",
          "price * 2 - id % 3 >= 1.5e1 OR score / 2 <=> NULL OR day IN (DATE '2025-06-01', '2025-06-02')",
          "CAST(at AS DATE) = day AND year(at) > 2000 AND date_format(at, 'yyyy-MM') <> 'x'",
          "(id, city, day) NOT IN ((7, 'Oslo', DATE '2025-06-01'), (8, NULL, '2025-06-02'), NULL)",
          "CASE WHEN ok THEN length(upper(city)) ELSE coalesce(abs(-id), 0) END < 5",
          "substring(concat(city, 'x'), 1, 2) = 'Os' AND at > TIMESTAMP '2025-06-01 09:00:00+02:00'");

  static final List<String> POLICIES =
      List.of(
          "ALTER TABLE delta.`/data/t` SET POLICY (RETENTION=30D AT TIME ZONE 'America/Los_Angeles')",
          "alter table a.b set policy (retention=2h at time zone '+05:30') on column `p q` where pattern='yyyy-MM-dd-HH';",
          "ALTER TABLE t /* why */ UNSET POLICY (RETENTION) -- done");

  private Examples() {}
}
