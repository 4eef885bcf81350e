package dev.tidelog.conformance.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidelog.Records;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Warehouse;
import dev.tidelog.WarehouseReplication;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.TableResult;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A warehouse fails over between two S3 servers with different credentials, and its processes are
 * killed on the way.
 */
class WarehouseDrillTest {
  private static final int TABLES = 6;
  private static final String STANDBY = "TIDELOG_STANDBY_S3_";

  record Id(long id) {}

  @Test
  @Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aKilledCopyAndAKilledPromotionAreSimplyRunAgain() throws Exception {
    assumeTrue(System.getenv(STANDBY + "ENDPOINT") != null, "needs two servers: source .ci/s3.sh");
    String lake = Site.S3.newLocation();
    String standby = Site.S3.newLocation();
    try (Store open = Site.store(lake)) {
      TableOptions options =
          TableOptions.defaults().withStores(Stores.sharing(open, Stores.standard(Site.conf())));
      for (int i = 0; i < TABLES; i++) {
        try (Table table =
            Table.create(
                lake + "/shop " + i % 2 + "/t" + i,
                TableDefinition.of(Records.schema(Id.class)),
                options)) {
          table.append(List.of(new Id(i)));
          table.append(List.of(new Id(100 + i)));
        }
      }
    }
    TableOptions there = TableOptions.defaults().withStores(Stores.standard(standbyConf()));
    Warehouse replica = Warehouse.at(standby, there);
    WarehouseReplication backup =
        Replication.between(lake, Site.options(), standby, there).recursively();

    kill("copy", lake, standby, ".parquet");
    assertThat(replica.status().isOk()).isFalse();
    assertThat(backup.copy())
        .hasSize(TABLES)
        .allSatisfy(result -> assertThat(result.orElseThrow().version()).isEqualTo(2));
    assertThat(backup.verify(Depth.CONTENT)).allMatch(result -> result.orElseThrow().isOk());
    assertThat(replica.status(Duration.ofHours(1)).isOk()).isTrue();
    assertThatThrownBy(Warehouse.at(standby, Site.options())::tables)
        .as("nothing went to the first server")
        .hasMessageContaining("no Delta table");

    kill("promote", lake, standby, "replica.json");
    assertThat(replica.status().tables())
        .extracting(result -> result.orElseThrow().replicaOf().isPresent())
        .contains(true, false);
    assertThat(replica.promote())
        .allSatisfy(result -> assertThat(result.orElseThrow().findings()).isEmpty());
    assertThat(
            replica.run(
                member -> {
                  try (Table table = Table.open(member.location(), member.options())) {
                    table.append(List.of(new Id(-1)));
                    try (Stream<Id> rows = table.latest().scan().as(Id.class)) {
                      return rows.mapToLong(Id::id).sum();
                    }
                  }
                }))
        .extracting(TableResult::orElseThrow)
        .containsExactly(99L, 103L, 107L, 101L, 105L, 109L);
  }

  /** Starts {@link #main}, and kills it with SIGKILL once it has stalled. */
  private static void kill(String... arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                WarehouseDrillTest.class.getName()));
    command.addAll(List.of(arguments));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try {
      assertThat(process.inputReader(UTF_8).readLine()).isEqualTo("stalled");
    } finally {
      process.destroyForcibly();
    }
    assertThat(process.waitFor()).isEqualTo(128 + 9);
  }

  /** Copies or promotes, and stalls at the fourth write of a path with a given ending. */
  public static void main(String[] arguments) {
    AtomicInteger writes = new AtomicInteger();
    StoreProvider stalling =
        root -> {
          Store real = Stores.standard(standbyConf()).open(root);
          return (Store)
              Proxy.newProxyInstance(
                  Store.class.getClassLoader(),
                  new Class<?>[] {Store.class},
                  (proxy, method, values) -> {
                    if (method.getName().matches("createIfAbsent|replace")
                        && values[0].toString().endsWith(arguments[3])
                        && writes.incrementAndGet() >= 4) {
                      System.out.println("stalled");
                      new CountDownLatch(1).await();
                    }
                    try {
                      return method.invoke(real, values);
                    } catch (InvocationTargetException e) {
                      throw e.getCause();
                    }
                  });
        };
    TableOptions there = TableOptions.defaults().withStores(stalling);
    System.out.println(
        arguments[0].equals("copy")
            ? Replication.between(arguments[1], Site.options(), arguments[2], there)
                .recursively()
                .withParallelism(2)
                .copy()
            : Warehouse.at(arguments[2], there).withParallelism(2).promote());
  }

  private static Map<String, String> standbyConf() {
    Map<String, String> conf = Site.conf();
    conf.put("fs.s3a.endpoint", System.getenv(STANDBY + "ENDPOINT"));
    conf.put("fs.s3a.access.key", System.getenv(STANDBY + "ACCESS_KEY"));
    conf.put("fs.s3a.secret.key", System.getenv(STANDBY + "SECRET_KEY"));
    return conf;
  }
}
