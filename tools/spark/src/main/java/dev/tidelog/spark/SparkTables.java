package dev.tidelog.spark;

import dev.tidelog.TableOptions;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.storage.HadoopStores;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** Opens tables as a Spark session would. */
public final class SparkTables {
  private static final String SPARK = "spark.";

  private SparkTables() {}

  /**
   * Returns options with the session's Hadoop settings, and each {@code spark.tidelog.X} as {@code
   * tidelog.X}.
   */
  public static TableOptions options(SparkSession spark) {
    TableOptions options = TableOptions.defaults().withStores(HadoopStores.using(hadoop(spark)));
    for (Map.Entry<String, String> setting : ownSettings(spark).entrySet()) {
      options = options.withConf(setting.getKey(), setting.getValue());
    }
    return options;
  }

  /**
   * Returns the URI for a path as Spark reads it: unescaped, and by default on {@code
   * fs.defaultFS}.
   */
  public static String location(SparkSession spark, String path) {
    try {
      Path given = new Path(path);
      if (given.isAbsolute() && given.toUri().getAuthority() != null) {
        return given.toUri().toString();
      }
      FileSystem files = given.getFileSystem(hadoop(spark));
      return files.makeQualified(given).toUri().toString();
    } catch (IOException | IllegalArgumentException e) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          Stores.redact(
              "'"
                  + path
                  + "' is not a usable location ("
                  + e.getMessage()
                  + "). Give a path or a URI."),
          e);
    }
  }

  static Configuration hadoop(SparkSession spark) {
    Configuration configuration = spark.sessionState().newHadoopConf();
    ownSettings(spark).forEach(configuration::set);
    return configuration;
  }

  private static Map<String, String> ownSettings(SparkSession spark) {
    Map<String, String> settings = new TreeMap<>();
    CollectionConverters.asJava(spark.conf().getAll())
        .forEach(
            (key, value) -> {
              if (key.startsWith(SPARK + "tidelog.")) {
                settings.put(key.substring(SPARK.length()), value);
              }
            });
    return settings;
  }
}
