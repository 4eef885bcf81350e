package dev.tidelog.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidelog.Attestation;
import dev.tidelog.DataFile;
import dev.tidelog.Forks;
import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Retention;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Transaction;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TimeBound;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.VerifyReport;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.HadoopStores;
import dev.tidelog.storage.Stores;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;

/** Answers the vectors through Tidelog's public API. */
final class TidelogAdapter implements Adapter {
  private final String scheme;
  private final TableOptions base;

  private TidelogAdapter(String scheme, TableOptions base) {
    this.scheme = scheme;
    this.base = base;
  }

  static TidelogAdapter onLocalStore() {
    return new TidelogAdapter("", TableOptions.defaults());
  }

  static TidelogAdapter onHadoopStore() {
    Configuration hadoop = new Configuration();
    hadoop.set("fs." + HadoopFolders.SCHEME + ".impl", HadoopFolders.class.getName());
    hadoop.setBoolean(Stores.SINGLE_WRITER, true);
    return new TidelogAdapter(
        HadoopFolders.SCHEME + "://",
        TableOptions.defaults().withStores(HadoopStores.using(hadoop)));
  }

  @Override
  public Reply ask(JsonNode question) throws IOException {
    TableOptions options =
        question.has("now")
            ? base.withClock(Clock.fixed(Questions.instant(question, "now"), ZoneOffset.UTC))
            : base;
    try {
      return ask(scheme + question.get("table").asText(), options, question);
    } catch (TidelogException e) {
      return new Reply.Refusal(
          e.code().name().toLowerCase(Locale.ROOT).replace('_', '-'), e.getMessage());
    }
  }

  private Reply ask(String location, TableOptions options, JsonNode question) throws IOException {
    String source = scheme + question.path("source").asText();
    return switch (question.get("ask").asText()) {
      case "create" ->
          done(
              () ->
                  Table.create(location, TableDefinition.of(Schema.parse("id long")), options)
                      .close());
      case "adopt" -> done(() -> Recovery.at(location, options).adopt());
      case "promote" -> done(() -> Recovery.at(location, options).promote());
      case "isHealthy" -> Reply.of(Recovery.at(location, options).check(Depth.CONTENT).isOk());
      case "copy" -> done(() -> Replication.between(source, location, options).copy());
      case "resync" ->
          done(() -> Replication.between(source, location, options).withResync().copy());
      case "inventoryDigest" ->
          Reply.of(
              Attestation.of(location, options).tables().get(0).value().orElseThrow().digest());
      case "fitsAttestation" ->
          Reply.of(
              Attestation.read(
                      new ByteArrayInputStream(
                          question.get("attestation").toString().getBytes(UTF_8)),
                      Attestation.publicKey(question.get("publicKey").asText()))
                  .check(location, options, Depth.SIZE)
                  .isOk());
      case "verify" -> {
        VerifyReport report = Replication.between(source, location, options).verify(Depth.SIZE);
        yield Reply.of(Map.of("ok", report.isOk(), "safeVersion", report.safeVersion().orElse(-1)));
      }
      default -> {
        try (Table table = Table.open(location, options)) {
          yield ask(table, question);
        }
      }
    };
  }

  private static Reply ask(Table table, JsonNode question) throws IOException {
    long version = question.path("version").asLong();
    return switch (question.get("ask").asText()) {
      case "latestVersion" -> Reply.of(table.latest().version());
      case "files" ->
          Reply.of(files(table.atVersion(version)).stream().map(DataFile::path).sorted().toList());
      case "forks" ->
          Reply.of(
              Forks.of(table).list().stream()
                  .map(fork -> List.of(fork.versions().first(), fork.versions().last()))
                  .toList());
      case "timeOf" -> Reply.of(table.timeOf(version).timestamp().toString());
      case "versionAtOrBefore" ->
          Reply.of(
              table.resolve(Questions.instant(question, "time"), TimeBound.AT_OR_BEFORE).version());
      case "versionAtOrAfter" ->
          Reply.of(
              table.resolve(Questions.instant(question, "time"), TimeBound.AT_OR_AFTER).version());
      case "commit" -> Reply.of(commit(table, question).map(Commit::version).orElse(null));
      case "retain" -> done(() -> Retention.of(table).run());
      case "setProperties" ->
          Reply.of(table.write().set(Questions.texts(question.get("set"))).version());
      case "cleanup" -> done(() -> Maintenance.of(table).cleanup());
      case "vacuum" -> done(() -> Maintenance.of(table).vacuum());
      case "pin" ->
          done(
              () ->
                  Maintenance.of(table)
                      .pin(question.get("name").asText(), table.atVersion(version)));
      case "unpin" -> done(() -> Maintenance.of(table).unpin(question.get("name").asText()));
      case "isFresh" ->
          Reply.of(
              Maintenance.of(table)
                  .freshness()
                  .isWithin(Duration.ofSeconds(question.get("maxAgeSeconds").asLong())));
      default -> new Reply.Unsupported();
    };
  }

  private static Optional<Commit> commit(Table table, JsonNode question) throws IOException {
    Snapshot snapshot =
        question.has("readVersion")
            ? table.atVersion(question.get("readVersion").asLong())
            : table.latest();
    Transaction transaction = snapshot.transaction();
    Questions.texts(question.path("read"))
        .forEach((column, value) -> transaction.read(Filter.eq(column, value)));
    List<String> removed = question.path("remove").valueStream().map(JsonNode::asText).toList();
    files(snapshot).stream()
        .filter(file -> removed.contains(file.path()))
        .forEach(transaction::remove);
    for (JsonNode file : question.path("add")) {
      String path = Questions.writeDataFile(question, file).getFileName().toString();
      transaction.add(transaction.inspect(path, Questions.texts(file.path("partitionValues"))));
    }
    if (question.has("application")) {
      transaction.application(
          question.at("/application/id").asText(), question.at("/application/version").asLong());
    }
    if (question.has("domain")) {
      transaction.setDomain(
          question.at("/domain/name").asText(), question.at("/domain/configuration").asText());
    }
    return transaction.commit();
  }

  private static List<DataFile> files(Snapshot snapshot) {
    try (Stream<DataFile> files = snapshot.scan().files()) {
      return files.toList();
    }
  }

  private static Reply done(Runnable operation) {
    operation.run();
    return Reply.of(null);
  }
}
