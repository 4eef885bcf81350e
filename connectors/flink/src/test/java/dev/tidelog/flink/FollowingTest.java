package dev.tidelog.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Table;
import dev.tidelog.TableFollower;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class FollowingTest {
  private static final Schema SCHEMA = Schema.parse("id long not null, part int, n long");
  private static final AtomicLong LATE = new AtomicLong();
  private static final AtomicLong WATERMARK = new AtomicLong();

  @TempDir Path folder;
  private Table original;
  private Table mirror;

  /** It stands behind a shuffle, where the watermarks of all readers meet. */
  private static final class Lateness extends ProcessFunction<RowData, RowData> {
    private static final long serialVersionUID = 1;

    @Override
    public void processElement(RowData row, Context context, Collector<RowData> out) {
      WATERMARK.accumulateAndGet(context.timerService().currentWatermark(), Math::max);
      if (context.timestamp() <= context.timerService().currentWatermark()) {
        LATE.incrementAndGet();
      }
    }
  }

  @BeforeEach
  void fill() {
    original =
        Table.create(
            folder.resolve("original").toString(),
            TableDefinition.of(SCHEMA).partitionedBy("part"));
    original.append(rows(0, 2000, 0));
    mirror = Table.create(folder.resolve("mirror").toString(), SCHEMA);
  }

  @AfterEach
  void close() {
    Faults.PLANTED.clear();
    original.close();
    mirror.close();
  }

  private static Rows rows(long from, long to, long n) {
    return Rows.of(
        SCHEMA,
        LongStream.range(from, to).mapToObj(id -> Row.of(SCHEMA, id, (int) id % 5, n)).toList());
  }

  /** Makes commits of every kind. */
  private void change(long round) {
    original.write().upsert(rows(1900 + 100 * round, 2100 + 100 * round, round)).key("id").run();
    original.write().update(Map.of("id", "-id"), Filter.between("id", 10 * round, 10 * round + 5));
    original.write().compact();
    original.delete(Filter.between("id", 500 + 10 * round, 505 + 10 * round));
    original.append(rows(10_000 + round, 10_001 + round, round));
  }

  private JobClient start(Configuration configuration) throws Exception {
    StreamExecutionEnvironment environment = Cluster.environment(configuration);
    TidelogSource source =
        TidelogSource.builder(original.location().toString())
            .splitSize(1)
            .followChanges()
            .pollEvery(Duration.ofMillis(10))
            .holding("flink", Duration.ofHours(1))
            .build();
    DataStream<RowData> changes =
        source.read(environment).uid("source").map(new Faults()).uid("faults");
    changes.rebalance().process(new Lateness()).uid("lateness");
    changes
        .sinkTo(
            TidelogSink.builder(mirror.location().toString(), source.rowType())
                .upsertBy("id")
                .build())
        .uid("sink");
    return environment.executeAsync();
  }

  private void awaitMirror(JobClient job) throws Exception {
    List<String> expected = Contents.lines(original);
    Cluster.await(job, () -> Contents.lines(mirror).equals(expected));
  }

  @Test
  void aMirrorEqualsItsOriginalThroughFailuresAndARescaleAndNoRowIsLate() throws Exception {
    Faults.PLANTED.add(Faults.Point.BEFORE_ANY_CHECKPOINT);
    JobClient first = start(Cluster.checkpointing(3));
    Cluster.await(first, () -> !TableFollower.holdsOn(original).isEmpty());
    change(1);
    awaitMirror(first);
    long caughtUp = mirror.latest().version();
    int round = 1;
    for (Faults.Point point :
        List.of(Faults.Point.DURING_A_CHECKPOINT, Faults.Point.WHEN_A_CHECKPOINT_COMPLETES)) {
      Faults.PLANTED.add(point);
      change(++round);
      Cluster.await(first, Faults.PLANTED::isEmpty);
    }
    original.append(rows(20_000, 20_001, 0));
    awaitMirror(first);
    String savepoint = Cluster.stopAtSavepoint(first, folder);

    original
        .write()
        .set(Map.of("delta.enableChangeDataFeed", "true", "delta.enableDeletionVectors", "true"));
    change(4);
    JobClient second = start(Cluster.restoring(savepoint, 2));
    awaitMirror(second);
    // A reader that is still starting holds the watermark back, so only later rows must see it.
    long restored = original.latest().time().timestamp().toEpochMilli();
    Cluster.await(
        second,
        () -> {
          long id = 30_000 + original.latest().version();
          original.append(rows(id, id + 1, 0));
          return WATERMARK.get() >= restored;
        });
    awaitMirror(second);
    Cluster.await(
        second,
        () -> TableFollower.holdsOn(original).get(0).version() == original.latest().version());
    second.cancel().get();

    assertThat(LATE).hasValue(0);
    assertThat(WATERMARK).hasValueLessThan(original.latest().time().timestamp().toEpochMilli());
    Set<List<String>> versions =
        LongStream.rangeClosed(1, original.latest().version())
            .mapToObj(version -> Contents.lines(original.atVersion(version)))
            .collect(Collectors.toSet());
    assertThat(
            LongStream.rangeClosed(caughtUp, mirror.latest().version())
                .filter(version -> !versions.contains(Contents.lines(mirror.atVersion(version)))))
        .as("versions that the original never had")
        .isEmpty();
  }

  private TableEnvironment sql(String options) {
    TableEnvironment sql = TableEnvironment.create(Cluster.checkpointing(0));
    sql.executeSql(
        """
        CREATE TABLE original (id BIGINT NOT NULL, part INT, n BIGINT, commit_time TIMESTAMP_LTZ(3) METADATA VIRTUAL, WATERMARK FOR commit_time AS SOURCE_WATERMARK())
        WITH ('connector' = 'tidelog', 'path' = '%s', 'scan.poll-interval' = '10 ms', %s)"""
            .formatted(original.location(), options));
    return sql;
  }

  @Test
  void sqlMirrorsTheRowsThatMatchFromAnEarlierVersionOn() throws Exception {
    original.write().set(Map.of("delta.enableChangeDataFeed", "true"));
    change(1);
    TableEnvironment sql = sql("'scan.follow' = 'changes', 'scan.version' = '1'");
    sql.executeSql(
        "CREATE TABLE mirror (id BIGINT PRIMARY KEY NOT ENFORCED, part INT, n BIGINT) WITH ('connector' = 'tidelog', 'path' = '%s')"
            .formatted(mirror.location()));
    JobClient job =
        sql.executeSql("INSERT INTO mirror SELECT id, part, n FROM original WHERE n = 0")
            .getJobClient()
            .orElseThrow();
    List<String> expected =
        original.latest().scan().where(Filter.eq("n", 0)).rows().toList().stream()
            .map(Row::toString)
            .sorted()
            .toList();
    Cluster.await(job, () -> Contents.lines(mirror).equals(expected));
    job.cancel().get();
  }

  @Test
  void commitTimesCloseWindowsAndADeleteStopsAppends() throws Exception {
    Instant since = original.append(rows(3000, 3007, 1)).timestamp();
    original.append(rows(4000, 4002, 2));
    TableEnvironment sql = sql("'scan.follow' = 'appends', 'scan.since' = '" + since + "'");
    try (var windows =
        sql.executeSql(
                "SELECT COUNT(*) FROM TABLE(TUMBLE(TABLE original, DESCRIPTOR(commit_time), INTERVAL '0.001' SECOND)) GROUP BY window_start, window_end")
            .collect()) {
      assertThat(List.of(windows.next().getField(0), windows.next().getField(0)))
          .containsExactly(7L, 2L);
      original.delete(Filter.eq("id", 3000));
      assertThatThrownBy(windows::next).hasStackTraceContaining("deletes or updates rows");
    }
  }

  @Test
  void aParallelSnapshotIsNotFollowedWithoutCheckpoints() {
    TidelogSource source =
        TidelogSource.builder(original.location().toString()).followChanges().build();
    assertThatThrownBy(() -> source.read(Cluster.environment(Cluster.configuration())))
        .hasMessageContaining("execution.checkpointing.interval");
  }
}
