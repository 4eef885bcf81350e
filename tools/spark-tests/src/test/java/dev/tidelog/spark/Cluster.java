package dev.tidelog.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.delta.sql.DeltaSparkSessionExtension;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.apache.spark.sql.SparkSession;

/**
 * One cluster on loopback for all tests, with two executor processes that get our jar as from
 * spark-submit.
 */
final class Cluster {
  private static final Path HOME = Path.of(System.getenv("SPARK_HOME"));
  private static SparkSession session;

  private Cluster() {}

  static synchronized SparkSession session() {
    if (session == null) {
      session =
          SparkSession.builder()
              .master("local-cluster[2,1,512]")
              .appName("tidelog-tests")
              .config("spark.jars", shadedJar() + "," + testJar())
              .config("spark.executor.memory", "512m")
              .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
              .config("spark.driver.host", "127.0.0.1")
              .config("spark.ui.enabled", "false")
              .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
              .config("spark.task.maxFailures", "2")
              .withExtensions(new DeltaSparkSessionExtension())
              .config("spark.sql.extensions", TidelogExtension.class.getName())
              .config(
                  "spark.sql.catalog.spark_catalog",
                  "org.apache.spark.sql.delta.catalog.DeltaCatalog")
              .config("spark.sql.shuffle.partitions", "1")
              // Compiling a query takes longer than running it on tables this small.
              .config("spark.sql.codegen.wholeStage", "false")
              .config("spark.databricks.delta.snapshotPartitions", "1")
              .config("spark.sql.warehouse.dir", home().resolve("warehouse").toString())
              .getOrCreate();
    }
    return session;
  }

  /** Runs the application in a session, requires an exit status, and returns the output. */
  static String job(SparkSession spark, int status, String... arguments) {
    StringWriter out = new StringWriter();
    int actual = TidelogJob.run(() -> spark, new PrintWriter(out, true), arguments);
    assertThat(actual).as(out.toString()).isEqualTo(status);
    return out.toString();
  }

  static Path shadedJar() {
    return origin(TidelogJob.class);
  }

  /** Returns a Spark installation: links to every jar on the class path but ours. */
  static Path home() {
    try {
      Path jars = Files.createDirectories(HOME.resolve("jars"));
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
        Path jar = Path.of(entry).toAbsolutePath();
        if (entry.endsWith(".jar")
            && !jar.equals(shadedJar())
            && !Files.exists(jars.resolve(jar.getFileName()))) {
          Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
        }
      }
      return HOME;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path testJar() {
    Path jar = home().resolve("tests.jar");
    int status =
        ToolProvider.findFirst("jar")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "cf",
                jar.toString(),
                "-C",
                origin(Cluster.class).toString(),
                ".");
    assertThat(status).isZero();
    return jar;
  }

  private static Path origin(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }
}
