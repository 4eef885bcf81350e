package dev.tidelog.flink;

import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsPartitioning;

/** A table in an {@code INSERT INTO}. With a primary key it upserts. */
record SqlSink(TidelogSink sink, boolean upserts, Optional<Integer> parallelism)
    implements DynamicTableSink, SupportsPartitioning {
  /**
   * An upsert keeps {@code UPDATE_BEFORE}, which removes the old row where an update changed the
   * key.
   */
  @Override
  public ChangelogMode getChangelogMode(ChangelogMode requested) {
    return upserts ? ChangelogMode.all() : ChangelogMode.insertOnly();
  }

  @Override
  public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
    return SinkV2Provider.of(sink, parallelism.orElse(null));
  }

  /** The planner puts a static partition's values into the rows. */
  @Override
  public void applyStaticPartition(Map<String, String> partition) {}

  @Override
  public DynamicTableSink copy() {
    return this;
  }

  @Override
  public String asSummaryString() {
    return "Tidelog";
  }
}
