package dev.tidelog.fuzz;

import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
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

  static final List<String> STATEMENTS =
      List.of(
          "UPDATE t SET city = upper(city), place.zip = id * 2, tags = array('a', city) WHERE id < 3",
          "DELETE FROM t AS x WHERE x.id IN (1, 9) OR at + INTERVAL 1 DAY < current_timestamp()",
"""
MERGE WITH SCHEMA EVOLUTION INTO t USING (VALUES (1, 'Rome', 1.5), (7, NULL, 2)) s (id, city, n) ON t.id = s.id
WHEN MATCHED AND s.n > 1 THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
WHEN NOT MATCHED BY SOURCE AND t.id = 2 THEN DELETE""",
"""
MERGE INTO t USING (SELECT id + 1 AS k, day FROM delta.`memory://fuzz/other` VERSION AS OF 1 WHERE id > 1) s
ON id <=> k WHEN MATCHED THEN DELETE WHEN NOT MATCHED BY TARGET THEN INSERT (id, day, price) VALUES (k, s.day, DEFAULT)""",
          "ALTER TABLE t ADD COLUMNS (m MAP<STRING, ARRAY<VARCHAR(3)>> COMMENT 'x' AFTER id, place.city STRING FIRST)",
          "ALTER TABLE t RENAME COLUMN place.zip TO `post code`",
          "ALTER TABLE t DROP COLUMNS IF EXISTS (price, tags)",
          "ALTER TABLE t ALTER COLUMN id TYPE DECIMAL(20, 2)",
          "ALTER TABLE t ALTER COLUMN city SET DEFAULT 'x'",
          "ALTER TABLE t ADD CONSTRAINT c CHECK (id > 0 AND coalesce(city, '') NOT LIKE 'x%')",
          "ALTER TABLE t SET TBLPROPERTIES ('delta.enableChangeDataFeed' = true, delta.checkpointInterval = 1)",
          "ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS ('delta.enableTypeWidening')",
          "ALTER TABLE t CLUSTER BY (id, city)",
          "ALTER TABLE t DROP FEATURE inCommitTimestamp");

  static final List<String> TEXT_FILES =
      List.of(
"""
id,city,price,score,at,day,ok
1,Oslo,9.50,1e3,2025-06-01T09:00:00Z,2025-06-01,true
2,"Ber""gen,
Norway",,-0.5,2025-06-01 09:00:00.123456+02:00,2025-06-02,false
""",
          "\ufeffReport\r\n\r\nid;price;day;share;spent\r\n007;1.234,50 \u20ac;31.12.2024;5 %;1:30:00\r\n8;(2,00);1 Jan 2025;n/a;PT2H\r\n",
          "id\tday\tat\n1\t01/02/2024\t13/02/2024 9:05 PM\n",
"""
{"id":1,"city":"Oslo","price":9.5,"place":{"zip":1},"tags":["a",null],"counts":{"k":2},"extra":[1,{"a":true}]}
{"id":2,"at":"2025-06-01T09:00:00Z","score":"NaN","ok":false,"city":"\\u00e5"}
""",
          "[{\"id\":1,\"day\":\"2025-06-01\"},\n {\"id\":2,\"more\":[[1.5],[]]}]");

  /**
   * By Parquet's reference writer, without the checksums that would keep damage from the decoders.
   */
  static final List<byte[]> PARQUET_FILES =
      Stream.of("dictionaries", "deltas", "nested", "variant")
          .map(name -> resource(name + ".parquet"))
          .toList();

  private Examples() {}

  static byte[] resource(String name) {
    try (InputStream in = Examples.class.getResourceAsStream(name)) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
