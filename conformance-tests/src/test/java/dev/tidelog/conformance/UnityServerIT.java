package dev.tidelog.conformance;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidelog.Changes;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Write;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.Commit;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import dev.tidelog.unity.UnityCatalog;
import io.delta.kernel.TableManager;
import io.delta.kernel.internal.files.ParsedLogData;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs against the Unity Catalog server that {@code .ci/unity} starts, and only from there. */
class UnityServerIT {
  private static final String URL =
      requireNonNull(System.getenv("TIDELOG_UNITY_URL"), "Run .ci/unity.");
  private static final String TOKEN = System.getenv("TIDELOG_CATALOG_TOKEN");
  private static final TableOptions OPTIONS = through(URL);
  private static final Schema IDS = Schema.parse("id long");

  private final String table = "t" + UUID.randomUUID().toString().substring(0, 8);
  private final String name = "main.sales." + table;

  private static TableOptions through(String url) {
    return TableOptions.defaults().withCatalog(UnityCatalog.at(url).withToken(() -> TOKEN));
  }

  @Test
  void fourWritersLoseNothingUnderLostReplies() throws Exception {
    long each = 20;
    Random random = new Random(1);
    LossyProxy.Fault[] kinds = LossyProxy.Fault.values();
    Table.create(
            name,
            TableDefinition.of(IDS)
                .withProperty("delta.checkpointInterval", "25")
                .withProperty("delta.enableRowTracking", "true"),
            OPTIONS)
        .close();
    Map<Long, Long> idByVersion = new ConcurrentHashMap<>();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try (LossyProxy proxy =
        new LossyProxy(
            URL, () -> kinds[random.nextBoolean() ? 0 : 1 + random.nextInt(kinds.length - 1)])) {
      List<Future<?>> writers =
          IntStream.range(0, 4)
              .<Future<?>>mapToObj(
                  writer ->
                      threads.submit(
                          () -> {
                            try (Table own = Table.open(name, through(proxy.url()))) {
                              LongStream.range(writer * each, (writer + 1) * each)
                                  .forEach(id -> idByVersion.put(append(own, id).version(), id));
                            }
                          }))
              .toList();
      for (Future<?> writer : writers) {
        writer.get();
      }
      assertThat(proxy.counts).containsOnlyKeys(kinds);
      System.out.println("Requests by fault: " + new TreeMap<>(proxy.counts));
    } finally {
      threads.shutdownNow();
    }
    List<Long> all = LongStream.range(0, 4 * each).boxed().toList();
    assertThat(idsByKernel()).containsExactlyInAnyOrderElementsOf(all);
    try (Table reader = Table.open(name, OPTIONS)) {
      assertThat(reader.latest().version()).isEqualTo(all.size());
      assertThat(Changes.of(reader).rows().toList())
          .hasSize(all.size())
          .allSatisfy(
              row ->
                  assertThat(idByVersion)
                      .containsEntry(row.getLong("_commit_version"), row.getLong("id")));
    }
    assertThat(Recovery.at(name, OPTIONS).check(Depth.CONTENT).findings()).isEmpty();
    assertThat(request("GET").path("commits")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUEST_LOST", "REPLY_LOST", "GATEWAY_TIMEOUT", "DELAYED"})
  void aCreationWhoseReplyIsLostMakesOneTable(LossyProxy.Fault fault) throws IOException {
    Queue<LossyProxy.Fault> once = new ConcurrentLinkedQueue<>(List.of(fault));
    try (LossyProxy proxy =
        new LossyProxy(URL, () -> once.isEmpty() ? LossyProxy.Fault.NONE : once.remove())) {
      Write.toNewTable(name, TableDefinition.of(IDS), through(proxy.url())).append(rows(7));
    }
    assertThat(once).isEmpty();
    assertThat(idsByKernel()).containsExactly(7L);
    assertFails(ErrorCode.TABLE_EXISTS, () -> Table.create(name, TableDefinition.of(IDS), OPTIONS));
  }

  @Test
  void unpublishedCommitsAreReadCopiedAndPublishedByTheNextWriter(@TempDir Path replica)
      throws Exception {
    Table.create(name, TableDefinition.of(IDS), OPTIONS).close();
    List<Commit> commits;
    try (Table dying = Table.open(name, OPTIONS.withStores(UnityServerIT::neverPublishing))) {
      // That is as many as the server holds.
      commits = LongStream.range(0, 10).mapToObj(id -> append(dying, id)).toList();
    }
    assertThat(request("GET").path("commits")).hasSize(10);
    assertThat(idsByKernel()).hasSize(10);

    Replication replication = Replication.between(name, replica.toString(), OPTIONS);
    assertThat(replication.copy().version()).isEqualTo(10);
    assertThat(replication.verify(Depth.CONTENT).findings()).isEmpty();
    KernelTable promoted = new KernelTable(replica);
    assertThat(promoted.rows(Recovery.at(replica.toString()).promote())).hasSize(10);
    assertThat(promoted.append(rows(99).toList(), Map.of())).isEqualTo(12);

    try (Table next = Table.open(name, OPTIONS)) {
      assertThat(next.asOf(commits.get(4).timestamp()).scan().rows().toList()).hasSize(5);
      assertThat(append(next, 10).version()).isEqualTo(11);
      next.delete(Filter.lt("id", 9));
    }
    assertThat(request("GET").path("commits")).isEmpty();
    assertThat(idsByKernel()).containsExactlyInAnyOrder(9L, 10L);
  }

  @Test
  void theCatalogFollowsChangesOfSchemaPropertiesAndProtocol() throws Exception {
    TableDefinition definition =
        TableDefinition.of(
                Schema.parse(
                    "id long, tags array<string>, byName map<string, struct<aB: decimal(9,2)>>"))
            .clusteredBy("id")
            .withProperty("owner", "a")
            .withProperty("delta.columnMapping.mode", "name");
    try (Table created = Table.create(name, definition, OPTIONS)) {
      Schema wider = Schema.parse("id long, city string");
      created.write().mergeSchema().append(Rows.of(wider, List.of(Row.of(wider, 1L, "Oslo"))));
      created.write().set(Map.of("delta.enableChangeDataFeed", "true"));
      created.write().unset(List.of("owner"));
      assertFails(
          ErrorCode.INVALID_INPUT, () -> created.write().unset(List.of("io.unitycatalog.tableId")));
      assertThat(created.latest().version()).isEqualTo(3);
    }
    JsonNode known = request("GET").path("metadata");
    assertThat(known.at("/columns/fields"))
        .extracting(field -> field.path("name").asText())
        .containsExactly("id", "tags", "byName", "city");
    assertThat(known.at("/columns/fields/2/type/value-type/fields/0/type").asText())
        .isEqualTo("decimal(9,2)");
    assertThat(known.at("/columns/fields/3/metadata").fieldNames())
        .toIterable()
        .contains("delta.columnMapping.physicalName");
    assertThat(known.path("properties").fieldNames())
        .toIterable()
        .contains("delta.enableChangeDataFeed", "delta.feature.changeDataFeed")
        .doesNotContain("owner");
  }

  @Test
  void aHandleNeverWritesToAnotherTableOfItsName() throws Exception {
    try (Table first = Table.create(name, TableDefinition.of(IDS), OPTIONS)) {
      request("DELETE");
      assertFails(ErrorCode.NOT_A_TABLE, () -> Table.open(name, OPTIONS));
      Table.create(name, TableDefinition.of(IDS), OPTIONS).close();
      assertFails(ErrorCode.TABLE_REPLACED, () -> append(first, 1));
    }
    assertThat(idsByKernel()).isEmpty();
  }

  @Test
  void aWrongTokenIsRefusedAndNotShown() {
    String wrong = TOKEN.substring(0, TOKEN.length() - 8) + "AAAAAAAA";
    assertThatThrownBy(() -> UnityCatalog.at(URL).withToken(() -> wrong).open(name))
        .hasMessageContaining("HTTP 401")
        .hasMessageNotContaining(wrong)
        .hasNoCause();
  }

  /** Has Delta Kernel read the table, from what the server says and without the connector. */
  private List<Long> idsByKernel() throws IOException {
    JsonNode known = request("GET");
    Path root = Path.of(URI.create(known.at("/metadata/location").asText()));
    List<ParsedLogData> staged = new ArrayList<>();
    for (JsonNode commit : known.path("commits")) {
      String file =
          "file:" + root.resolve("_delta_log/_staged_commits/" + commit.path("file-name").asText());
      staged.add(
          0,
          ParsedLogData.forFileStatus(
              FileStatus.of(
                  file,
                  commit.path("file-size").asLong(),
                  commit.path("file-modification-timestamp").asLong())));
    }
    return KernelTable.rows(
            TableManager.loadSnapshot(root.toString())
                .withLogData(staged)
                .withMaxCatalogVersion(known.path("latest-table-version").asLong())
                .build(KernelTable.ENGINE))
        .stream()
        .map(row -> row.getLong("id"))
        .toList();
  }

  private JsonNode request(String method) throws IOException {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(
                    URL
                        + "/api/2.1/unity-catalog/delta/v1/catalogs/main/schemas/sales/tables/"
                        + table))
            .version(HttpClient.Version.HTTP_1_1)
            .header("Authorization", "Bearer " + TOKEN)
            .method(method, HttpRequest.BodyPublishers.noBody())
            .build();
    HttpResponse<String> reply =
        HttpClient.newHttpClient().sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    assertThat(reply.statusCode()).as(reply.body()).isIn(200, 204);
    return new ObjectMapper().readTree(reply.body());
  }

  private static Store neverPublishing(URI root) throws IOException {
    Store real = Stores.standard(Map.of()).open(root);
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("createIfAbsent")
                  && arguments[0].toString().matches("_delta_log/\\d+\\.json")) {
                throw new IOException("The writer is gone.");
              }
              try {
                return method.invoke(real, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private static Rows rows(long id) {
    return Rows.of(IDS, List.of(Row.of(IDS, id)));
  }

  private static Commit append(Table table, long id) {
    return table.append(rows(id));
  }

  private static void assertFails(ErrorCode code, Runnable call) {
    assertThatThrownBy(call::run)
        .isInstanceOfSatisfying(
            TidelogException.class, e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
  }
}
