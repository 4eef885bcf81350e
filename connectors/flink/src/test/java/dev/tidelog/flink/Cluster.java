package dev.tidelog.flink;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.LocalStreamEnvironment;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Jobs on Flink's mini-cluster, with parallelism 4 and every port on loopback. */
final class Cluster {
  private Cluster() {}

  static Configuration configuration() {
    Map<String, String> options =
        new HashMap<>(
            Map.of(
                "parallelism.default",
                "4",
                "taskmanager.numberOfTaskSlots",
                "4",
                "rest.bind-port",
                "0",
                "restart-strategy.type",
                "none",
                "execution.buffer-timeout.interval",
                "5 ms",
                "pipeline.max-parallelism",
                "16"));
    for (String address :
        List.of(
            "rest.address",
            "rest.bind-address",
            "jobmanager.rpc.address",
            "jobmanager.bind-host",
            "taskmanager.host",
            "taskmanager.bind-host")) {
      options.put(address, "127.0.0.1");
    }
    return Configuration.fromMap(options);
  }

  /** Adds frequent checkpoints, and as many restarts as the test plants failures. */
  static Configuration checkpointing(int restarts) {
    Configuration configuration = configuration();
    configuration.addAll(
        Configuration.fromMap(
            Map.of(
                "execution.checkpointing.interval",
                "100 ms",
                "restart-strategy.type",
                "fixed-delay",
                "restart-strategy.fixed-delay.attempts",
                "" + restarts,
                "restart-strategy.fixed-delay.delay",
                "10 ms")));
    return configuration;
  }

  static Configuration restoring(String savepoint, int parallelism) {
    Configuration configuration = checkpointing(0);
    configuration.setString("execution.state-recovery.path", savepoint);
    configuration.setString("parallelism.default", "" + parallelism);
    return configuration;
  }

  /** Stops a job, and returns the savepoint that it left beneath a folder. */
  static String stopAtSavepoint(JobClient job, Path folder) throws Exception {
    String savepoints = folder.resolve("savepoints").toUri().toString();
    return job.stopWithSavepoint(false, savepoints, SavepointFormatType.CANONICAL).get();
  }

  static StreamExecutionEnvironment environment(Configuration configuration) {
    return new LocalStreamEnvironment(configuration);
  }

  /** Waits for a condition, and fails with the job's own failure if that comes first. */
  static void await(JobClient job, BooleanSupplier condition) throws Exception {
    CompletableFuture<?> result = job.getJobExecutionResult();
    for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
        !condition.getAsBoolean();
        Thread.sleep(20)) {
      if (result.isCompletedExceptionally()) {
        result.get();
      }
      if (System.nanoTime() > end) {
        job.cancel().get();
        throw new TimeoutException("The job never got there.");
      }
    }
  }
}
