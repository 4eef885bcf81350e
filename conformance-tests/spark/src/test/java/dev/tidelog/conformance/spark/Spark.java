package dev.tidelog.conformance.spark;

import java.nio.file.Path;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.OptionConverters;

/** The one local Spark session that every test shares. */
final class Spark {
  static final SparkSession SESSION = start();

  private Spark() {}

  /** Runs something with a session setting, given as it would be to {@code SET}. */
  static void with(String key, String value, Runnable action) {
    Optional<String> before = OptionConverters.toJava(SESSION.conf().getOption(key));
    SESSION.conf().set(key, value);
    try {
      action.run();
    } finally {
      before.ifPresentOrElse(old -> SESSION.conf().set(key, old), () -> SESSION.conf().unset(key));
    }
  }

  private static SparkSession start() {
    return SparkSession.builder()
        .master("local[1]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.warehouse.dir", Path.of("target/warehouse").toAbsolutePath().toString())
        .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
        .config(
            "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
        .config("spark.sql.session.timeZone", "UTC")
        .config("spark.sql.datetime.java8API.enabled", true)
        .config(
            "spark.databricks.delta.vacuum.enforceTimeTravelWithinDeletedFileRetentionDuration",
            false)
        // The tables are tiny, so planning, compiling and scheduling are all that costs time.
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.sql.sources.parallelPartitionDiscovery.parallelism", 1)
        .config("spark.databricks.delta.snapshotPartitions", 1)
        .config("spark.sql.adaptive.enabled", false)
        .config("spark.sql.codegen.wholeStage", false)
        .config("spark.sql.ui.explainMode", "simple")
        .config("spark.hadoop.fs.file.impl", QuickLocalFileSystem.class.getName())
        .getOrCreate();
  }
}
