package dev.tidelog.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.conformance.stores.Traffic.Request;
import dev.tidelog.history.TimeBound;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The HTTP requests that the log's operations send to a real server. */
class S3RequestsTest {
  private static final long CHECKPOINT = 1_100;
  private static final long LATEST = 1_105;

  private static String location;
  private static LatencyProxy proxy;

  @BeforeAll
  static void writeMoreThanOnePageOfLog() throws IOException {
    proxy = Site.proxy();
    location = Site.S3.newLocation();
    PlainLog.write(location, 0, CHECKPOINT);
    try (Table table = Table.open(location, Site.through(proxy))) {
      table.checkpoint();
    }
    PlainLog.write(location, CHECKPOINT + 1, LATEST);
  }

  @AfterAll
  static void stopProxy() throws IOException {
    if (proxy != null) {
      proxy.close();
    }
  }

  private static List<Request> sent(Runnable work) {
    return proxy.during(Duration.ZERO, work).requests();
  }

  private static Map<String, Long> count(Runnable work) {
    return proxy.during(Duration.ZERO, work).byKind();
  }

  @Test
  void aWarmCommitIsOneWriteBetweenTwoSmallReads() throws IOException {
    String fresh = Site.S3.newLocation();
    PlainLog.write(fresh, 0, 0);
    try (Table table = Table.open(fresh, Site.through(proxy))) {
      table.appendFiles(PlainLog.file("first"));
      List<Request> sent = sent(() -> table.appendFiles(PlainLog.file("second")));
      assertThat(sent).hasSize(3);
      assertThat(sent.get(1).kind()).isEqualTo("PUT");
      assertThat(List.of(sent.get(0), sent.get(2)))
          .allMatch(read -> read.kind().equals("HEAD") || read.range().matches("bytes=0-\\d{1,4}"));
    }
  }

  @Test
  void openingTheLatestVersionListsOnlyFromTheLastCheckpoint() {
    List<Request> sent =
        sent(
            () -> {
              try (Table table = Table.open(location, Site.through(proxy))) {
                assertThat(table.latest().version()).isEqualTo(LATEST);
              }
            });
    assertThat(sent)
        .filteredOn(request -> request.kind().equals("LIST"))
        .singleElement()
        .matches(list -> list.target().matches(".*start-after=[^&]*0{16}" + CHECKPOINT + "(&.*)?"));
  }

  @Test
  void aTimeLookupOnAWarmHandleListsNothing() {
    try (Table table = Table.open(location, Site.through(proxy))) {
      table.resolve(PlainLog.timeOf(900), TimeBound.AT_OR_BEFORE);
      Map<String, Long> sent =
          count(
              () ->
                  assertThat(table.resolve(PlainLog.timeOf(333), TimeBound.AT_OR_BEFORE).version())
                      .isEqualTo(333));
      assertThat(sent).doesNotContainKeys("LIST", "PUT");
      assertThat(sent.values().stream().mapToLong(Long::longValue).sum()).isBetween(1L, 14L);
    }
  }
}
