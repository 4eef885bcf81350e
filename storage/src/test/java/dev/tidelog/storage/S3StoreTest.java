package dev.tidelog.storage;

import static dev.tidelog.storage.FaultyProxy.Fault.BAD_REQUEST;
import static dev.tidelog.storage.FaultyProxy.Fault.CONFLICT;
import static dev.tidelog.storage.FaultyProxy.Fault.CUT_BODY;
import static dev.tidelog.storage.FaultyProxy.Fault.EMPTY_PAGE;
import static dev.tidelog.storage.FaultyProxy.Fault.FORBIDDEN;
import static dev.tidelog.storage.FaultyProxy.Fault.IGNORE_CONDITION;
import static dev.tidelog.storage.FaultyProxy.Fault.LAST_PAGE;
import static dev.tidelog.storage.FaultyProxy.Fault.LOSE_REPLY;
import static dev.tidelog.storage.FaultyProxy.Fault.NONE;
import static dev.tidelog.storage.FaultyProxy.Fault.NOT_IMPLEMENTED;
import static dev.tidelog.storage.FaultyProxy.Fault.THROTTLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("server")
@EnabledIf(value = "isConfigured", disabledReason = "needs -Pstores and TIDELOG_S3_ENDPOINT")
class S3StoreTest {
  private static final String ENDPOINT = System.getenv("TIDELOG_S3_ENDPOINT");

  static boolean isConfigured() {
    String httpClient = "/software/amazon/awssdk/http/apache/ApacheHttpClient.class";
    return ENDPOINT != null && S3StoreTest.class.getResource(httpClient) != null;
  }

  private static Store connect(String endpoint, URI root, Map<String, String> more)
      throws IOException {
    Map<String, String> conf = new HashMap<>();
    conf.put("fs.s3a.endpoint", endpoint);
    conf.put("fs.s3a.endpoint.region", "us-east-1");
    conf.put("fs.s3a.path.style.access", "true");
    conf.put(
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    conf.put("fs.s3a.access.key", System.getenv("TIDELOG_S3_ACCESS_KEY"));
    conf.put("fs.s3a.secret.key", System.getenv("TIDELOG_S3_SECRET_KEY"));
    conf.put("fs.s3a.multipart.size", "5M");
    conf.putAll(more);
    return Stores.standard(conf).open(root);
  }

  private static URI newRoot() {
    return Stores.locate(
        "s3a://" + System.getenv("TIDELOG_S3_BUCKET") + "/a b/" + UUID.randomUUID());
  }

  @Test
  void aMissingBucketOrAWrongKeyIsNotTakenForAMissingFile() throws IOException {
    URI noBucket = Stores.locate("s3a://no-" + UUID.randomUUID() + "/t");
    try (Store nowhere = connect(ENDPOINT, noBucket, Map.of());
        Store locked = connect(ENDPOINT, newRoot(), Map.of("fs.s3a.secret.key", "mistyped"))) {
      assertThatThrownBy(() -> nowhere.stat("f"))
          .hasMessageContainingAll("bucket", "does not exist");
      assertThatThrownBy(() -> locked.read("f", 0, 1))
          .isInstanceOf(AccessDeniedException.class)
          .hasMessageContaining("SignatureDoesNotMatch")
          .hasMessageNotContaining("mistyped");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3a://b--usw2-az1--x-s3/t", "s3a://point--usw2-az1--xa-s3/t"})
  void aDirectoryBucketIsRefusedByName(String location) {
    assertThatThrownBy(() -> connect(ENDPOINT, Stores.locate(location), Map.of()))
        .isInstanceOf(UnsupportedStoreException.class)
        .hasMessageContaining("directory bucket");
  }

  @Nested
  class Contract extends StoreContract {
    @Override
    Store open() throws IOException {
      return connect(ENDPOINT, newRoot(), Map.of());
    }
  }

  @Nested
  class ThroughAProxy {
    private final FaultyProxy proxy = new FaultyProxy(URI.create(ENDPOINT));
    private final Store store = connect(proxy.endpoint(), newRoot(), Map.of());
    private final Content content = StoreContract.text("abc");

    ThroughAProxy() throws IOException {}

    @AfterEach
    void close() throws IOException {
      store.close();
      proxy.close();
    }

    private void warm() throws IOException {
      store.requireWritable();
      proxy.drain();
    }

    private List<String> names(String after) throws IOException {
      try (Stream<Entry> entries = store.list("", after)) {
        return entries.map(Entry::name).toList();
      }
    }

    @Test
    void afterOneProbeEachCallIsOneRequest() throws IOException {
      store.createIfAbsent("0", content);
      assertThat(proxy.drain()).containsExactly("PUT", "PUT", "DELETE", "PUT");
      assertThat(store.createIfAbsent("1", content)).isTrue();
      assertThat(store.createIfAbsent("1", content)).isFalse();
      store.replace("2", content);
      store.create("3").close();
      store.read("1", 0, 4096);
      store.open("1").close();
      store.stat("1");
      assertThat(names("1")).containsExactly("2", "3");
      assertThat(proxy.drain())
          .containsExactly("PUT", "PUT", "PUT", "PUT", "GET", "GET", "HEAD", "LIST");
      store.delete("1");
      assertThat(proxy.drain()).containsExactly("HEAD", "DELETE");
    }

    @Test
    void aServerThatIgnoresTheConditionIsRefusedAndLeftEmpty() throws IOException {
      proxy.inject(IGNORE_CONDITION, IGNORE_CONDITION);
      assertThatThrownBy(() -> store.createIfAbsent("0", content))
          .isInstanceOf(UnsupportedStoreException.class)
          .hasMessageContaining("If-None-Match");
      assertThat(names("")).isEmpty();
    }

    @Test
    void aServerThatRejectsTheConditionIsRefused() {
      proxy.inject(NOT_IMPLEMENTED);
      assertThatThrownBy(() -> store.create("data")).isInstanceOf(UnsupportedStoreException.class);
    }

    @Test
    void aSingleWriterNeedsNoCondition() throws IOException {
      try (Store alone =
          connect(proxy.endpoint(), store.root(), Map.of(Stores.SINGLE_WRITER, "true"))) {
        assertThat(alone.createIfAbsent("0", content)).isTrue();
        assertThat(alone.createIfAbsent("0", content)).isFalse();
      }
      assertThat(proxy.drain()).containsExactly("HEAD", "PUT", "HEAD");
    }

    @Test
    void conflictsAndThrottlingAreRetried() throws IOException {
      warm();
      proxy.inject(CONFLICT, THROTTLE, THROTTLE, CONFLICT);
      assertThat(store.createIfAbsent("0", content)).isTrue();
      assertThat(proxy.drain()).hasSize(5).containsOnly("PUT");
    }

    @Test
    void aRetryNamesTheRequestAndItsCause() throws IOException {
      store.replace("f", content);
      List<String> warnings = new ArrayList<>();
      S3Requests requests =
          new S3Requests(
              (S3AFileSystem) ((S3Store) store).fs,
              new WaitNotices(store.root(), Duration.ofHours(1), warnings::add));
      proxy.inject(CUT_BODY, CUT_BODY, CUT_BODY, CUT_BODY, CUT_BODY, CUT_BODY);
      assertThat(requests.get(store.root().getPath().substring(1) + "f", 0, 3)).hasSize(3);
      assertThat(warnings)
          .singleElement()
          .asString()
          .contains("Could not read s3a://", "/f (attempt 1: ", "Trying again");
    }

    @Test
    void endlessConflictsFailAndAreNotReportedAsTaken() throws IOException {
      warm();
      proxy.inject(Collections.nCopies(8, CONFLICT).toArray(FaultyProxy.Fault[]::new));
      assertThatThrownBy(() -> store.createIfAbsent("0", content)).hasMessageContaining("409");
      assertThat(names("")).isEmpty();
    }

    @Test
    void aRetryThatMeetsItsOwnFirstAttemptReportsTakenAndKeepsTheContent() throws IOException {
      warm();
      proxy.inject(LOSE_REPLY);
      assertThat(store.createIfAbsent("0", content)).isFalse();
      assertThat(proxy.drain()).containsExactly("PUT", "PUT");
      assertThat(store.read("0", 0, 9)).containsExactly('a', 'b', 'c');
    }

    @Test
    void aRefusalIsDefiniteOnlyIfNoAttemptCameBeforeIt() throws IOException {
      warm();
      proxy.inject(BAD_REQUEST, FORBIDDEN, LOSE_REPLY, FORBIDDEN);
      assertThatThrownBy(() -> store.createIfAbsent("0", content))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("400 InvalidRequest");
      assertThatThrownBy(() -> store.createIfAbsent("0", content))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("403 AccessDenied");
      assertThatThrownBy(() -> store.createIfAbsent("0", content))
          .isNotInstanceOf(AccessDeniedException.class)
          .hasMessageContaining("403 AccessDenied");
      assertThat(names("")).containsExactly("0");
    }

    @Test
    void aFolderIsFoundBeyondAnEmptyPage() throws IOException {
      warm();
      proxy.inject(NONE, EMPTY_PAGE, LAST_PAGE, NONE, EMPTY_PAGE, LAST_PAGE);
      assertThat(store.stat("d").map(Entry::kind)).contains(Entry.Kind.FOLDER);
      assertThatThrownBy(() -> store.delete("d")).isInstanceOf(DirectoryNotEmptyException.class);
    }

    @Test
    void aLostReplyDoesNotMisleadTheProbe() throws IOException {
      proxy.inject(LOSE_REPLY);
      assertThat(store.createIfAbsent("0", content)).isTrue();
      assertThat(names("")).containsExactly("0");
    }

    @Test
    void aBrokenDownloadResumes() throws IOException {
      byte[] bytes = StoreContract.noise(500_000);
      store.replace("f", Content.of(bytes));
      proxy.drain();
      proxy.inject(CUT_BODY, CUT_BODY);
      try (InputStream in = store.open("f")) {
        assertThat(Arrays.mismatch(in.readAllBytes(), bytes)).isEqualTo(-1);
      }
      assertThat(proxy.drain()).containsExactly("GET", "GET", "GET");
      proxy.inject(CUT_BODY);
      assertThat(Arrays.mismatch(store.read("f", 0, bytes.length), bytes)).isEqualTo(-1);
    }

    @Test
    void aListingIsPagedLazilyAndKeepsItsOrderAcrossPages() throws IOException {
      List<String> expected = new ArrayList<>();
      try (Store direct = connect(ENDPOINT, store.root(), Map.of())) {
        for (int i = 0; i < 1_010; i++) {
          expected.add((10_000 + i) + ".json");
          direct.replace(expected.get(i), content);
        }
        // The server puts this folder on the second page, after a file that it precedes by name.
        direct.replace("10999/f", content);
        expected.add(999, "10999");
      }
      assertThat(names("")).isEqualTo(expected);
      assertThat(proxy.drain()).containsExactly("LIST", "LIST");
      try (Stream<Entry> entries = store.list("", "")) {
        assertThat(entries.findFirst().map(Entry::name)).contains("10000.json");
      }
      assertThat(names("11007.json")).containsExactly("11008.json", "11009.json");
      assertThat(proxy.drain()).containsExactly("LIST", "LIST");
    }
  }
}
