package dev.tidelog.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.tidelog.Attestation;
import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Retention;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Warehouse;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.recovery.Cut;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Everything that Tidelog publishes as JSON has a schema, and fits it. */
class SchemasTest {
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  private static final Schema EVENTS =
      Schema.parse("id long, at timestamp, s struct<note: string>");
  private static final Map<String, String> SCHEMA_BY_PATH =
      Map.ofEntries(
          Map.entry("_delta_log/\\d{20}\\.json", "action"),
          Map.entry("_delta_log/\\d{20}\\.crc", "version-checksum"),
          Map.entry("_delta_log/_last_checkpoint", "last-checkpoint"),
          Map.entry("_tidelog/replica\\.json", "replica"),
          Map.entry("_tidelog/intents/.*\\.json", "intent"),
          Map.entry("_tidelog/accepted\\.json", "accepted"),
          Map.entry("_tidelog/lineage\\.json", "lineage"),
          Map.entry("_tidelog/forks/[^/]*/_tidelog/fork\\.json", "fork"),
          Map.entry("_tidelog/materialized\\.json", "materialized"),
          Map.entry("_tidelog/pins\\.json", "pins"),
          Map.entry("_tidelog/current\\.json", "current"),
          Map.entry("_tidelog/append-only\\.json", "append-only"),
          Map.entry("_tidelog/removed\\.json", "removed"),
          Map.entry("_tidelog/replica-pins/.*\\.json", "replica-pin"),
          Map.entry("_tidelog/restored\\.json", "restored"),
          Map.entry("_delta_log/_tidelog_accepted", "accepted-notice"));

  /** What was written, by the name of its schema. A file that has none stands under its path. */
  private static final Map<String, List<JsonNode>> WRITTEN = new TreeMap<>();

  @BeforeAll
  static void writeEveryKindOfFile(@TempDir Path folder)
      throws IOException, NoSuchAlgorithmException {
    StoreJournal journal = new StoreJournal();
    TableOptions options =
        TableOptions.defaults()
            .withStores(journal)
            .withConf(RetentionPolicy.TIME_ZONE_OPTION, "true");
    Path source = folder.resolve("source");
    String replica = folder.resolve("replica").toString();
    useEveryOperation(source.toString(), options);
    Replication.between(source.toString(), replica, options).copy();
    Recovery.at(replica, options).promote();
    try (Table promoted = Table.open(replica, options)) {
      promoted.write().set(Map.of("forked", "yes"));
    }
    Replication.between(source.toString(), replica, options).withResync().withMaterialize().copy();
    defendAndRestore(source.toString(), replica, folder.resolve("restored").toString(), options);
    ByteArrayOutputStream signed = new ByteArrayOutputStream();
    Attestation.of(replica, options)
        .sign(KeyPairGenerator.getInstance("Ed25519").generateKeyPair().getPrivate(), signed);
    note("attestation", Specification.JSON.readTree(signed.toByteArray()));
    Files.writeString(
        source.resolve("_delta_log/00000000000000000003.json"),
        "{\"byHand\":{}}\n",
        StandardOpenOption.APPEND);
    Recovery.at(source.toString(), options).accept(3);
    cleanUpALongLog(folder.resolve("long").toString(), options);

    for (StoreJournal.Published file : journal.published()) {
      if (!file.path().endsWith(".parquet")
          && !file.path().startsWith("_tidelog/replaced/")
          && !file.path().matches("_tidelog/forks/[^/]*/_delta_log/.*")) {
        String schema =
            SCHEMA_BY_PATH.keySet().stream()
                .filter(file.path()::matches)
                .map(SCHEMA_BY_PATH::get)
                .findAny()
                .orElse(file.path());
        for (String line : file.content().lines().toList()) {
          note(schema, Specification.JSON.readTree(line));
        }
      }
    }
  }

  @Test
  void everyKindOfFileHasASchemaAndASample() {
    assertThat(WRITTEN.keySet())
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    SCHEMA_BY_PATH.values().stream(), Stream.of("statistics", "attestation", "cut"))
                .toList());
    assertThat(WRITTEN.get("action").stream().map(line -> line.fieldNames().next()).distinct())
        .containsExactlyInAnyOrder(
            "commitInfo", "protocol", "metaData", "add", "remove", "cdc", "txn", "domainMetadata");
    assertThat(
            WRITTEN.get("action").stream()
                .flatMap(line -> line.at("/commitInfo/tidelog").propertyStream())
                .map(Map.Entry::getKey))
        .contains("previousCommitSha256", "sealedTimes", "pin", "unpin");
  }

  @Test
  void whatWeWriteFitsItsSchema() {
    assertThat(
            WRITTEN.entrySet().stream()
                .flatMap(
                    kind -> kind.getValue().stream().flatMap(json -> faults(kind.getKey(), json)))
                .distinct())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"txn\": {\"appId\": \"job\"}}",
        "{\"protocol\": {\"minReaderVersion\": 1, \"minWriterVersion\": 7}}",
        "{\"cdc\": {\"path\": \"a\", \"partitionValues\": {}, \"size\": 1, \"dataChange\": false, \"tags\": {\"tidelog.checksum\": \"md5\"}}}"
      })
  void aWrongActionDoesNotFit(String line) throws IOException {
    assertThat(faults("action", Specification.JSON.readTree(line))).hasSize(1);
  }

  private static void useEveryOperation(String location, TableOptions options) {
    TableDefinition definition =
        TableDefinition.of(EVENTS)
            .partitionedBy("day(at)")
            .withProperties(
                Map.of(
                    "delta.enableInCommitTimestamps",
                    "false",
                    "delta.enableChangeDataFeed",
                    "true",
                    "delta.enableRowTracking",
                    "true"));
    try (Table table = Table.create(location, definition, options)) {
      table.append(SampleRows.of(EVENTS, 6));
      Recovery.at(location, options).adopt();
      table
          .write()
          .application("job", 1)
          .append(
              Rows.of(
                  EVENTS, List.of(Row.of(EVENTS, 7L, null, null), Row.of(EVENTS, 8L, null, null))));
      table.delete(Filter.eq("id", 7));
      table.write().compact();
      table.write().restore(table.atVersion(3));
      Retention.of(table).set(RetentionPolicy.keep(1, Granularity.DAY).inZone("Europe/Oslo"));
      Retention.of(table).run();
      Maintenance.of(table).pin("audit", table.latest());
      Maintenance.of(table).unpin("audit");
      table.checkpoint();
    }
  }

  private static void defendAndRestore(
      String source, String replica, String target, TableOptions options) throws IOException {
    Replication.between(source, replica, options)
        .withAppendOnly()
        .withPruneAfter(Duration.ofDays(30))
        .copy();
    try (Table table = Table.open(replica, options)) {
      Maintenance.of(table).pin("own", table.latest());
    }
    Cut cut = Warehouse.at(source, options).cut(Instant.now());
    note("cut", Specification.JSON.readTree(cut.toJson()));
    Replication.between(source, target, options).asOf(cut.instant()).copy();
  }

  /** Only a log of some length has its pins cached. */
  private static void cleanUpALongLog(String location, TableOptions options) {
    try (Table table = Table.create(location, TableDefinition.of(EVENTS), options)) {
      table.append(SampleRows.of(EVENTS, 1));
      table.delete(Filter.all());
      IntStream.range(0, 250).forEach(i -> table.transaction().application("job", i).commit());
      Maintenance.of(table).pin("audit", table.latest());
    }
    try (Table table =
        Table.open(
            location, options.withClock(Clock.offset(Clock.systemUTC(), Duration.ofDays(40))))) {
      Maintenance.of(table).vacuum();
      Maintenance.of(table).cleanup();
    }
  }

  private static void note(String schema, JsonNode json) throws IOException {
    WRITTEN.computeIfAbsent(schema, name -> new ArrayList<>()).add(json);
    if (json.at("/add/stats").isTextual()) {
      note("statistics", Specification.JSON.readTree(json.at("/add/stats").asText()));
    }
  }

  private static Stream<String> faults(String schema, JsonNode json) {
    return REGISTRY
        .getSchema(
            SchemaLocation.of(
                "classpath:" + Specification.RESOURCES + "schemas/" + schema + ".json"))
        .validate(json)
        .stream()
        .map(fault -> schema + ": " + fault);
  }
}
