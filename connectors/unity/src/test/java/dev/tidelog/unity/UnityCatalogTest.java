package dev.tidelog.unity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpServer;
import dev.tidelog.catalog.CatalogTable;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.storage.Entry;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a real server is hard to make do. UnityServerIT has the rest. */
class UnityCatalogTest {
  private static final String TOKEN = "s3cr3t-t0k3n";
  private static final String NAME = "main.sales.orders";
  private static final String TABLE =
      """
      {"metadata": {"table-uuid": "1", "location": "s3://bucket/t", "properties": {"delta.feature.catalogManaged": "supported"}},
       "commits": [], "latest-table-version": 0}""";

  /** A status of 0 breaks the connection, and one of 1 stalls after the headers. */
  private record Answer(int status, String body) {}

  private record Commit(
      long version,
      Instant timestamp,
      Entry file,
      List<String> tableActions,
      Optional<String> previousMetadata)
      implements CatalogTable.Proposal {}

  private static final Commit COMMIT =
      new Commit(
          1,
          Instant.EPOCH,
          new Entry("a/b.json", Entry.Kind.FILE, 1, Instant.EPOCH),
          List.of(),
          Optional.empty());

  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private String url;
  private UnityCatalog catalog;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.getRequestBody().readAllBytes();
          requests.add(
              exchange.getRequestURI()
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization"));
          Answer answer = answers.isEmpty() ? new Answer(200, TABLE) : answers.remove();
          if (answer.status() == 1) {
            exchange.sendResponseHeaders(200, 100);
            return;
          } else if (answer.status() > 1) {
            exchange.getResponseHeaders().add("Location", url + "/elsewhere");
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
          }
          exchange.close();
        });
    server.start();
    url = "http://127.0.0.1:" + server.getAddress().getPort();
    catalog = UnityCatalog.at(url).withToken(() -> TOKEN);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  private static TidelogException failureOf(Runnable call) {
    TidelogException failure = catchThrowableOfType(TidelogException.class, call::run);
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    assertThat(trace.toString()).doesNotContain(TOKEN);
    return failure;
  }

  @Test
  void aNameIsThreePartsAndNoPath() {
    assertThat(List.of("a.b.c", "a-1.b_2.Ø")).allMatch(catalog::isName);
    assertThat(List.of("a.b", "a.b.c.d", "./a.b.c", "a..c", "s3a://a.b.c", "a.b.c/", "C:a.b.c", ""))
        .noneMatch(catalog::isName);
  }

  @Test
  void aNameStaysOneSegmentOfThePath() {
    CatalogTable table =
        UnityCatalog.at(url + "/api/2.1/unity-catalog/")
            .withToken(() -> TOKEN)
            .open("a?x.b#y.c%2F");
    assertThat(requests)
        .containsExactly(
            "/api/2.1/unity-catalog/delta/v1/catalogs/a%3Fx/schemas/b%23y/tables/c%252F Bearer "
                + TOKEN);
    assertThat(table.location()).isEqualTo("s3a://bucket/t");
  }

  @ParameterizedTest
  @CsvSource({
    "0, OUTCOME_UNKNOWN",
    "200, OUTCOME_UNKNOWN",
    "408, OUTCOME_UNKNOWN",
    "500, OUTCOME_UNKNOWN",
    "504, OUTCOME_UNKNOWN",
    "307, STORAGE_FAILURE",
    "400, STORAGE_FAILURE",
    "401, STORAGE_FAILURE",
    "403, STORAGE_FAILURE"
  })
  void onlyARefusalIsCertainAndAProposalIsSentOnce(int status, ErrorCode code) {
    CatalogTable table = catalog.open(NAME);
    answers.add(new Answer(status, "<html>" + TOKEN));
    assertThat(failureOf(() -> table.ratify(COMMIT)).code()).isEqualTo(code);
    assertThat(requests).hasSize(2);
  }

  @Test
  void aReplyThatStallsIsUnknown() {
    CatalogTable table = catalog.withTimeout(Duration.ofSeconds(2)).open(NAME);
    answers.add(new Answer(1, ""));
    assertThat(failureOf(() -> table.ratify(COMMIT)).code()).isEqualTo(ErrorCode.OUTCOME_UNKNOWN);
  }

  @Test
  void aReadIsTriedAgain() {
    answers.addAll(List.of(new Answer(503, ""), new Answer(429, "")));
    assertThat(catalog.open(NAME).isManaged()).isTrue();
    assertThat(requests).hasSize(3);
  }

  @Test
  void aWrongUrlIsNotTakenForAMissingTable() {
    answers.add(new Answer(404, "Not found"));
    assertThat(failureOf(() -> catalog.open(NAME)).code()).isEqualTo(ErrorCode.STORAGE_FAILURE);
    answers.add(
        new Answer(
            404, "{\"error\": {\"type\": \"NoSuchTableException\", \"message\": \"none\"}}"));
    assertThat(failureOf(() -> catalog.open(NAME)).code()).isEqualTo(ErrorCode.NOT_A_TABLE);
  }

  @Test
  void noErrorShowsTheToken() {
    answers.add(new Answer(401, "{\"message\": \"" + "x".repeat(495) + TOKEN + "\"}"));
    assertThat(failureOf(() -> catalog.open(NAME)))
        .hasMessageContaining("HTTP 401")
        .hasMessageNotContaining("s3c");
    assertThat(failureOf(() -> catalog.withToken(() -> TOKEN + "\nx").open(NAME)).code())
        .isEqualTo(ErrorCode.INVALID_INPUT);
    for (String bad : List.of("http://" + TOKEN + "@127.0.0.1", url + "?t=" + TOKEN, TOKEN)) {
      assertThat(failureOf(() -> UnityCatalog.at(bad)).code()).isEqualTo(ErrorCode.INVALID_INPUT);
    }
    assertThat(catalog.toString()).doesNotContain(TOKEN);
  }
}
