package dev.tidelog.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Table;
import dev.tidelog.data.Row;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A table that is copied through source and sink equals the original, whatever happens to the job.
 */
@Timeout(120)
class ExactlyOnceTest {
  private static final Schema SCHEMA = Schema.parse("id long not null, part int");
  @TempDir Path folder;
  private Table original;
  private Table copy;

  @BeforeEach
  void fill() {
    original =
        Table.create(
            folder.resolve("original").toString(),
            TableDefinition.of(SCHEMA).partitionedBy("part"));
    original.append(
        LongStream.range(0, 40_000).mapToObj(id -> Row.of(SCHEMA, id, (int) id % 10)).toList());
    copy = Table.create(folder.resolve("copy").toString(), SCHEMA);
  }

  @AfterEach
  void close() {
    Faults.PLANTED.clear();
    Faults.SLOW.set(false);
    original.close();
    copy.close();
  }

  private JobClient start(Configuration configuration, UnaryOperator<TidelogSink.Builder> sink)
      throws Exception {
    StreamExecutionEnvironment environment = Cluster.environment(configuration);
    TidelogSource source =
        TidelogSource.builder(original.location().toString()).splitSize(1).build();
    source
        .read(environment)
        .uid("source")
        .map(new Faults())
        .uid("faults")
        .sinkTo(
            sink.apply(TidelogSink.builder(copy.location().toString(), source.rowType())).build())
        .uid("sink");
    return environment.executeAsync();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void failuresAroundCheckpointsLoseAndRepeatNothing(boolean upserts) throws Exception {
    Faults.PLANTED.addAll(List.of(Faults.Point.values()));
    start(
            Cluster.checkpointing(Faults.PLANTED.size()),
            sink -> upserts ? sink.upsertBy("id") : sink)
        .getJobExecutionResult()
        .get();
    assertThat(Faults.PLANTED).isEmpty();
    assertThat(copy.latest().version()).isGreaterThan(2);
    assertThat(Contents.lines(copy)).isEqualTo(Contents.lines(original));
  }

  @Test
  void aRescaleLosesAndRepeatsNothingAndAnOldSavepointIsRefused() throws Exception {
    Faults.SLOW.set(true);
    JobClient first = start(Cluster.checkpointing(0), sink -> sink);
    Cluster.await(first, () -> Contents.count(copy) > 0);
    String savepoint = Cluster.stopAtSavepoint(first, folder);
    long before = Contents.count(copy);
    assertThat(before).isBetween(1L, 39_999L);
    Faults.SLOW.set(false);

    start(Cluster.restoring(savepoint, 3), sink -> sink).getJobExecutionResult().get();
    assertThat(Contents.lines(copy)).isEqualTo(Contents.lines(original));

    assertThatThrownBy(
            () ->
                start(Cluster.restoring(savepoint, 4), sink -> sink).getJobExecutionResult().get())
        .hasStackTraceContaining("would be written twice");
    assertThat(Contents.count(copy)).isEqualTo(40_000);
    start(Cluster.restoring(savepoint, 4), TidelogSink.Builder::resumeAnyway)
        .getJobExecutionResult()
        .get();
    assertThat(Contents.count(copy)).isEqualTo(80_000 - before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BATCH", "STREAMING"})
  void aJobWithoutCheckpointsCommitsOnceAtItsEnd(String mode) throws Exception {
    Configuration configuration = Cluster.checkpointing(1);
    configuration.removeKey("execution.checkpointing.interval");
    configuration.setString("execution.runtime-mode", mode);
    Faults.PLANTED.add(Faults.Point.BEFORE_ANY_CHECKPOINT);
    start(configuration, sink -> sink).getJobExecutionResult().get();
    assertThat(Faults.PLANTED).isEmpty();
    assertThat(copy.latest().version()).isOne();
    assertThat(Contents.lines(copy)).isEqualTo(Contents.lines(original));
  }
}
