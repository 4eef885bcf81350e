package dev.tidelog.examples;

import dev.tidelog.error.ConflictException;
import dev.tidelog.history.Commit;
import dev.tidelog.history.ScanReport;
import dev.tidelog.history.TableListener;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Gives what one table's handle does to Micrometer. */
final class TableMetrics implements TableListener {
  private final MeterRegistry registry;
  private final Tags tags;
  private final AtomicInteger depth = new AtomicInteger();

  TableMetrics(MeterRegistry registry, String table) {
    this.registry = registry;
    this.tags = Tags.of("table", table);
    registry.gauge("tidelog.commit.queue", tags, depth);
  }

  @Override
  public void commitLatency(Commit commit, Duration latency) {
    registry.timer("tidelog.commit", tags.and("operation", commit.operation())).record(latency);
  }

  @Override
  public void queueDepth(int changes) {
    depth.set(changes);
  }

  @Override
  public void retrying(long lostVersion, int attempt) {
    registry.counter("tidelog.commit.retries", tags).increment();
  }

  @Override
  public void conflicted(ConflictException conflict) {
    registry
        .counter("tidelog.commit.conflicts", tags.and("kind", conflict.kind().name()))
        .increment();
  }

  @Override
  public void checkpointed(long version, Duration took) {
    registry.timer("tidelog.checkpoint", tags).record(took);
  }

  @Override
  public void upkeepFailed(long version, RuntimeException failure) {
    registry.counter("tidelog.upkeep.failures", tags).increment();
  }

  @Override
  public void scanned(ScanReport scan) {
    registry.timer("tidelog.scan", tags).record(scan.took());
    count("read", scan.filesRead(), scan.bytesRead());
    count("skipped", scan.filesSkipped(), scan.bytesSkipped());
  }

  private void count(String fate, long files, long bytes) {
    registry.counter("tidelog.scan.files", tags.and("fate", fate)).increment((double) files);
    registry.counter("tidelog.scan.bytes", tags.and("fate", fate)).increment((double) bytes);
  }
}
