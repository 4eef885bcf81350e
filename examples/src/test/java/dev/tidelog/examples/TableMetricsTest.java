package dev.tidelog.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Records;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.TableDefinition;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableMetricsTest {
  private record Order(long id) {}

  @Test
  void commitsAndScansReachTheRegistry(@TempDir Path folder) {
    MeterRegistry registry = new SimpleMeterRegistry();
    try (Table table =
        Table.create(
            folder.toString(),
            TableDefinition.of(Records.schema(Order.class)),
            TableOptions.defaults().withListener(new TableMetrics(registry, "orders")))) {
      LongStream.range(0, 3).forEach(id -> table.append(List.of(new Order(id))));
      assertThat(table.latest().scan().where(Filter.eq("id", 1)).rows().toList()).hasSize(1);
      assertThat(
              registry
                  .get("tidelog.commit")
                  .tags("table", "orders", "operation", "WRITE")
                  .timer()
                  .count())
          .isEqualTo(3);
      assertThat(registry.get("tidelog.commit.queue").gauge().value()).isZero();
      assertThat(registry.get("tidelog.scan.files").tag("fate", "skipped").counter().count())
          .isEqualTo(2);
      assertThat(
              registry.get("tidelog.scan.bytes").counters().stream()
                  .mapToDouble(bytes -> bytes.count())
                  .sum())
          .isEqualTo((double) table.latest().size().sizeBytes());
    }
  }
}
