package dev.tidelog.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TimeBound;
import dev.tidelog.recovery.Depth;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
  private static final String FEATURE = "delta.enableInCommitTimestamps";
  private static final int UNSTAMPED = 4;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyTimeGivesTheSameVersionAfterLocalToS3ToHdfsToLocal(boolean featureTurnedOnLater)
      throws IOException {
    List<String> route =
        Stream.of(Site.LOCAL, Site.S3, Site.HDFS, Site.LOCAL).map(Site::newLocation).toList();
    write(route.get(0), featureTurnedOnLater);
    List<Instant> times;
    try (Table table = Table.open(route.get(0));
        Stream<Commit> history = table.history()) {
      times =
          history
              .map(Commit::timestamp)
              .flatMap(at -> Stream.of(at.minusMillis(1), at, at.plusMillis(1)))
              .filter(at -> !at.isBefore(PlainLog.START))
              .toList();
    }
    List<String> expected = answers(route.get(0), times);
    assertThat(new HashSet<>(expected)).hasSize(featureTurnedOnLater ? UNSTAMPED + 3 : UNSTAMPED);

    for (int hop = 1; hop < route.size(); hop++) {
      Replication replication =
          Replication.between(route.get(hop - 1), route.get(hop), Site.options());
      replication.copy();
      assertThat(replication.verify(Depth.CONTENT).isOk()).as(route.get(hop)).isTrue();
      assertThat(answers(route.get(hop), times)).as(route.get(hop)).isEqualTo(expected);
    }
  }

  /**
   * Writes versions whose only time is an mtime, with a fraction of a second that S3 would drop.
   */
  private static void write(String location, boolean featureTurnedOnLater) throws IOException {
    try (Table table = Table.create(location, Ids.TABLE.withProperty(FEATURE, "false"))) {
      LongStream.range(1, UNSTAMPED).forEach(id -> table.append(Ids.row(id)));
    }
    try (Store store = Site.store(location)) {
      for (int version = 0; version < UNSTAMPED; version++) {
        store.setModified(PlainLog.path(version), PlainLog.START.plusMillis(version * 3_600_123L));
      }
    }
    if (featureTurnedOnLater) {
      try (Table table = Table.open(location)) {
        table.write().set(Map.of(FEATURE, "true"));
        table.append(Ids.row(10));
        table.append(Ids.row(11));
      }
    }
  }

  private static List<String> answers(String location, List<Instant> times) {
    try (Table table = Table.open(location, Site.options())) {
      return times.stream()
          .map(time -> table.asOf(time, TimeBound.AT_OR_BEFORE_OR_LATEST))
          .map(
              snapshot ->
                  snapshot.version()
                      + " at "
                      + snapshot.time().timestamp()
                      + ": "
                      + Ids.in(snapshot))
          .toList();
    }
  }
}
