package dev.tidelog.conformance.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Table;
import dev.tidelog.conformance.stores.SentRequests.Request;
import dev.tidelog.history.TimeBound;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The HTTP requests that the log's operations send to a real server. */
class S3RequestsTest {
  private static final long CHECKPOINT = 1_100;
  private static final long LATEST = 1_105;

  private static String location;

  @BeforeAll
  static void writeMoreThanOnePageOfLog() throws IOException {
    location = Site.S3.newLocation();
    PlainLog.write(location, 0, CHECKPOINT);
    try (Table table = Table.open(location, Site.options())) {
      table.checkpoint();
    }
    PlainLog.write(location, CHECKPOINT + 1, LATEST);
  }

  @Test
  void aWarmCommitIsOneWriteBetweenTwoSmallReads() throws IOException {
    String fresh = Site.S3.newLocation();
    PlainLog.write(fresh, 0, 0);
    try (Table table = Table.open(fresh, Site.options())) {
      table.appendFiles(PlainLog.file("first"));
      List<Request> sent = SentRequests.during(() -> table.appendFiles(PlainLog.file("second")));
      assertThat(sent).hasSize(3);
      assertThat(sent.get(1).kind()).isEqualTo("PUT");
      assertThat(List.of(sent.get(0), sent.get(2)))
          .allMatch(
              read -> read.kind().equals("HEAD") || read.detail().matches("bytes=0-\\d{1,4}"));
    }
  }

  @Test
  void openingTheLatestVersionListsOnlyFromTheLastCheckpoint() {
    List<Request> sent =
        SentRequests.during(
            () -> {
              try (Table table = Table.open(location, Site.options())) {
                assertThat(table.latest().version()).isEqualTo(LATEST);
              }
            });
    assertThat(sent)
        .filteredOn(request -> request.kind().equals("LIST"))
        .singleElement()
        .matches(
            list -> list.detail().compareTo(list.path() + "0".repeat(16) + (CHECKPOINT - 1)) >= 0);
  }

  @Test
  void aTimeLookupOnAWarmHandleListsNothing() {
    try (Table table = Table.open(location, Site.options())) {
      table.resolve(PlainLog.timeOf(900), TimeBound.AT_OR_BEFORE);
      Map<String, Long> sent =
          SentRequests.countDuring(
              () ->
                  assertThat(table.resolve(PlainLog.timeOf(333), TimeBound.AT_OR_BEFORE).version())
                      .isEqualTo(333));
      assertThat(sent).doesNotContainKeys("LIST", "PUT");
      assertThat(sent.values().stream().mapToLong(Long::longValue).sum()).isBetween(1L, 14L);
    }
  }
}
