package dev.tidelog.spark;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.storage.HadoopStores;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.storage.Stores;
import dev.tidelog.work.StoreTask;
import dev.tidelog.work.TaskRunner;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Runs the listings and file work of a copy, a verification or a vacuum on a session's executors,
 * as one Spark job for each batch. Spark retries a task that fails. Plans and commits stay on the
 * driver.
 *
 * <pre>{@code
 * Replication.between(source, replica, SparkTables.options(spark))
 *     .withRunner(SparkRunner.on(spark))
 *     .copy();
 * }</pre>
 */
public final class SparkRunner implements TaskRunner {
  private static final String FILES_PER_BATCH = "spark.tidelog.filesPerBatch";
  private static final String DEFAULT_FILES_PER_BATCH = "100000";

  /** Several slices for each core even out files of different sizes. */
  private static final int SLICES_PER_CORE = 4;

  private final JavaSparkContext context;
  private final Broadcast<SerializableConfiguration> hadoop;
  private final int filesPerBatch;

  private SparkRunner(SparkSession spark) {
    this.context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    String size = spark.conf().get(FILES_PER_BATCH, DEFAULT_FILES_PER_BATCH).strip();
    if (!size.matches("[1-9][0-9]{0,6}")) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          FILES_PER_BATCH + " is '" + size + "'. Set it to a number from 1 to 9999999.");
    }
    this.filesPerBatch = Integer.parseInt(size);
    this.hadoop = context.broadcast(new SerializableConfiguration(SparkTables.hadoop(spark)));
  }

  /** Returns a runner whose executors reach the stores with the session's Hadoop settings. */
  public static SparkRunner on(SparkSession spark) {
    return new SparkRunner(spark);
  }

  @Override
  public int filesPerBatch() {
    return filesPerBatch;
  }

  @Override
  public <R extends Serializable> List<R> run(
      List<? extends StoreTask<R>> tasks, StoreProvider stores) {
    if (tasks.isEmpty()) {
      return List.of();
    }
    List<Parcel<StoreTask<R>>> parcels = new ArrayList<>();
    tasks.forEach(task -> parcels.add(Parcel.of(task)));
    Broadcast<SerializableConfiguration> settings = hadoop;
    int slices =
        Math.min(tasks.size(), SLICES_PER_CORE * Math.max(1, context.defaultParallelism()));
    try {
      return context
          .parallelize(parcels, slices)
          .mapPartitions(slice -> runHere(slice, settings))
          .collect()
          .stream()
          .map(Parcel::open)
          .toList();
    } catch (Exception jobFailed) {
      // Scala throws the checked SparkException without declaring it.
      throw failure(jobFailed);
    }
  }

  private static <R extends Serializable> Iterator<Parcel<R>> runHere(
      Iterator<Parcel<StoreTask<R>>> slice, Broadcast<SerializableConfiguration> settings)
      throws IOException {
    List<Parcel<R>> results = new ArrayList<>();
    try (OpenStores stores = new OpenStores(HadoopStores.using(settings.value().value()))) {
      while (slice.hasNext()) {
        results.add(Parcel.of(slice.next().open().run(stores)));
      }
    }
    return results.iterator();
  }

  /** Keeps the code of an executor's own refusal, which callers react to. */
  private static TidelogException failure(Exception jobFailed) {
    Throwable cause = Objects.requireNonNullElse(jobFailed.getCause(), jobFailed);
    if (cause instanceof TidelogException refusal) {
      return new TidelogException(refusal.code(), refusal.getMessage(), jobFailed);
    }
    return new TidelogException(
        ErrorCode.STORAGE_FAILURE,
        "A task failed on every attempt ("
            + Stores.redact(cause.toString().lines().findFirst().orElse(""))
            + "). Check that the executors can reach the tables, then run this again.",
        jobFailed);
  }
}
