package dev.tidelog.bench;

import dev.tidelog.Table;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The JVM in which a merge is measured. Each run has a new copy of the table, and the answer is the
 * last one's path.
 */
public final class MergeProbe {
  private static final String SQL =
      "MERGE INTO delta.`%s` t USING delta.`%s` s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

  /** Who merges: Tidelog by a statement or by an upsert, or delta-spark. */
  enum Engine {
    MERGE,
    UPSERT,
    SPARK
  }

  private MergeProbe() {}

  /** Takes an engine, the number of runs, the table, the source and a folder for the copies. */
  public static void main(String[] words) throws IOException {
    Engine engine = Engine.valueOf(words[0]);
    Path[] table = {Path.of(words[4])};
    int[] run = {0};
    Object spark = engine == Engine.SPARK ? startSpark() : "";
    Probe.repeat(
        Integer.parseInt(words[1]),
        () -> {
          Fixtures.delete(table[0]);
          table[0] = Path.of(words[4], "run-" + run[0]++);
          Fixtures.link(Path.of(words[2]), table[0]);
          String sql = SQL.formatted(table[0], words[3]);
          return Probe.millis(
              () -> {
                if (engine == Engine.SPARK) {
                  call(spark, "sql", sql);
                } else {
                  merge(engine, table[0], words[3], sql);
                }
              });
        });
    System.out.println(table[0]);
    System.exit(0);
  }

  private static void merge(Engine engine, Path path, String source, String sql) {
    try (Table table = Table.open(path.toString())) {
      if (engine == Engine.MERGE) {
        table.write().execute(sql);
        return;
      }
      try (Table rows = Table.open(source)) {
        table.write().upsert(rows.latest().scan().rows()).key("id").run();
      }
    }
  }

  private static Object startSpark() throws IOException {
    String cores = Integer.toString(Runtime.getRuntime().availableProcessors());
    Map.of(
            "spark.master",
            "local[" + cores + "]",
            "spark.driver.host",
            "127.0.0.1",
            "spark.driver.bindAddress",
            "127.0.0.1",
            "spark.ui.enabled",
            "false",
            "spark.sql.extensions",
            "io.delta.sql.DeltaSparkSessionExtension",
            "spark.sql.catalog.spark_catalog",
            "org.apache.spark.sql.delta.catalog.DeltaCatalog",
            "spark.sql.shuffle.partitions",
            cores,
            "spark.databricks.delta.snapshotPartitions",
            "1",
            "spark.log.level",
            "ERROR")
        .forEach(System::setProperty);
    try {
      return call(
          Class.forName("org.apache.spark.sql.SparkSession").getMethod("builder").invoke(null),
          "getOrCreate");
    } catch (ReflectiveOperationException e) {
      throw new IOException("Spark is not on the class path", e);
    }
  }

  /** Calls Spark, which this module is not compiled against. */
  private static Object call(Object target, String method, String... arguments) throws IOException {
    try {
      return target
          .getClass()
          .getMethod(method, Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new))
          .invoke(target, (Object[]) arguments);
    } catch (ReflectiveOperationException e) {
      throw new IOException("Spark failed in " + method, e);
    }
  }
}
