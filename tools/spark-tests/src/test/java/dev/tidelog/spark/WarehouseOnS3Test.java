package dev.tidelog.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidelog.Maintenance;
import dev.tidelog.Retention;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.housekeeping.VacuumWindow;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The application between a folder and a bucket, which the executors reach by the session's
 * settings.
 */
class WarehouseOnS3Test {
  private static final Schema SCHEMA = Schema.parse("id long, day date");
  private static final String ORDERS = "sales 100%/orders";

  @TempDir Path lake;
  private SparkSession spark;
  private String bucket;

  @BeforeEach
  void reachTheServer() {
    String endpoint = System.getenv("TIDELOG_S3_ENDPOINT");
    assumeTrue(endpoint != null, "needs a server: source .ci/s3.sh");
    bucket = "s3a://" + System.getenv("TIDELOG_S3_BUCKET") + "/my lake/" + UUID.randomUUID();
    spark = Cluster.session().newSession();
    Map.of(
            "fs.s3a.endpoint",
            endpoint,
            "fs.s3a.endpoint.region",
            "us-east-1",
            "fs.s3a.path.style.access",
            "true",
            "fs.s3a.aws.credentials.provider",
            "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "fs.s3a.access.key",
            System.getenv("TIDELOG_S3_ACCESS_KEY"),
            "fs.s3a.secret.key",
            System.getenv("TIDELOG_S3_SECRET_KEY"))
        .forEach((key, value) -> spark.conf().set(key, value));
  }

  @Test
  void aWarehouseIsCopiedVerifiedAndVacuumedPastABrokenTable()
      throws IOException, TimeoutException {
    write(ORDERS);
    write("stock");
    Files.writeString(
        Files.createDirectories(lake.resolve("torn/_delta_log")).resolve("0".repeat(20) + ".json"),
        "{torn");

    assertThat(Cluster.job(spark, 3, "copy", lake.toString(), bucket, "--recursive"))
        .containsSubsequence(
            "table: " + ORDERS,
            "version: 2",
            "table: stock",
            "version: 2",
            "table: torn",
            "CORRUPT_LOG",
            "tablesFailed: 1");
    Files.move(lake.resolve("torn"), lake.resolve(".torn"));
    write("late");
    assertThat(Cluster.job(spark, 1, "verify", lake.toString(), bucket, "--recursive", "--deep"))
        .containsSubsequence(
            "table: late", "ok: false", ORDERS, "ok: true", "stock", "ok: true", "tablesNotOk: 1");

    spark.sparkContext().setJobGroup(bucket, "a preview, which only lists", false);
    try {
      assertThat(Cluster.job(spark, 0, "vacuum", bucket + "/stock", "--dry-run"))
          .contains("files: 3");
    } finally {
      spark.sparkContext().clearJobGroup();
    }
    assertThat(jobsIn(bucket)).isEqualTo(1);

    assertThat(Cluster.job(spark, 0, "vacuum", bucket, "--recursive"))
        .containsSubsequence(ORDERS, "files: 3", "stock", "files: 3", "tables: 2");
    try (Table table =
        Table.open(
            SparkTables.location(spark, bucket + "/" + ORDERS), SparkTables.options(spark))) {
      assertThat(Maintenance.of(table).planVacuum(VacuumWindow.ofTable()).deleted()).isEmpty();
      assertThat(table.latest().scan().rows().toList()).hasSize(3);
    }

    try (Table table = Table.open(lake.resolve("stock").toString())) {
      Retention.of(table).set(RetentionPolicy.keep(30, Granularity.DAY));
    }
    assertThat(Cluster.job(spark, 0, "retain", lake.toString(), "--recursive"))
        .containsSubsequence(ORDERS, "policy: none", "table: stock", "dropped: day=2001-01-01");
  }

  /** Spark tells its status tracker of a job on another thread. */
  private int jobsIn(String group) throws TimeoutException {
    spark.sparkContext().listenerBus().waitUntilEmpty();
    return spark.sparkContext().statusTracker().getJobIdsForGroup(group).length;
  }

  /** Writes three partitions, whose first files were replaced long ago. */
  private void write(String name) {
    List<Row> rows =
        IntStream.rangeClosed(1, 3)
            .mapToObj(day -> Row.of(SCHEMA, (long) day, LocalDate.of(2001, 1, day)))
            .toList();
    TableOptions longAgo =
        TableOptions.defaults()
            .withClock(Clock.fixed(Instant.parse("2020-01-01T00:00:00Z"), ZoneOffset.UTC));
    try (Table table =
        Table.create(
            lake.resolve(name).toString(),
            TableDefinition.of(SCHEMA).partitionedBy("day"),
            longAgo)) {
      table.append(rows);
      table.overwrite(Rows.of(SCHEMA, rows));
    }
  }
}
