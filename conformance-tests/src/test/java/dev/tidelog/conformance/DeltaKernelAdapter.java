package dev.tidelog.conformance;

import com.fasterxml.jackson.databind.JsonNode;
import io.delta.kernel.Operation;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.Row;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.exceptions.ConcurrentTransactionException;
import io.delta.kernel.exceptions.ConcurrentWriteException;
import io.delta.kernel.exceptions.UnsupportedTableFeatureException;
import io.delta.kernel.expressions.Literal;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.TableImpl;
import io.delta.kernel.internal.UpdateTableTransactionBuilderImpl;
import io.delta.kernel.internal.snapshot.MetadataCleanup;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.transaction.UpdateTableTransactionBuilder;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.DataFileStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Answers the vectors with Delta Kernel. It reaches past the public API only to set the clock, to
 * search from a time, and to run the cleanup that otherwise follows a checkpoint.
 */
final class DeltaKernelAdapter implements Adapter {
  private static final Engine ENGINE = KernelTable.ENGINE;

  @Override
  public Reply ask(JsonNode question) throws IOException {
    try {
      return answer(new KernelTable(Path.of(question.get("table").asText())), question);
    } catch (RuntimeException e) {
      return new Reply.Refusal(kind(e), e.toString());
    }
  }

  private static Reply answer(KernelTable table, JsonNode question) throws IOException {
    long version = question.path("version").asLong();
    return switch (question.get("ask").asText()) {
      case "latestVersion" -> Reply.of(table.latest().getVersion());
      case "files" -> Reply.of(table.files(version));
      case "timeOf" -> Reply.of(table.timeOf(version).toString());
      case "versionAtOrBefore" ->
          isWholeMillis(question)
              ? Reply.of(table.versionAt(Questions.instant(question, "time")))
              : new Reply.Unsupported();
      case "versionAtOrAfter" ->
          isWholeMillis(question)
              ? Reply.of(
                  clocked(question).getVersionAtOrAfterTimestamp(ENGINE, millis(question, "time")))
              : new Reply.Unsupported();
      case "create" -> create(question);
      case "setProperties" ->
          Reply.of(
              update(table.latest(), question)
                  .withTablePropertiesAdded(Questions.texts(question.get("set")))
                  .build(ENGINE)
                  .commit(ENGINE, CloseableIterable.emptyIterable())
                  .getVersion());
      case "commit" ->
          question.has("read") || question.has("remove")
              ? new Reply.Unsupported()
              : append(table, question);
      case "cleanup" -> cleanUp(table.latest(), question);
      default -> new Reply.Unsupported();
    };
  }

  private static Reply create(JsonNode question) {
    return Reply.of(
        clocked(question)
            .createTransactionBuilder(ENGINE, "vectors", Operation.CREATE_TABLE)
            .withSchema(ENGINE, new StructType().add("id", LongType.LONG))
            .withTableProperties(ENGINE, Map.of("delta.enableInCommitTimestamps", "true"))
            .build(ENGINE)
            .commit(ENGINE, CloseableIterable.emptyIterable())
            .getVersion());
  }

  private static Reply append(KernelTable table, JsonNode question) throws IOException {
    UpdateTableTransactionBuilder builder =
        update(
            question.has("readVersion")
                ? table.at(question.get("readVersion").asLong())
                : table.latest(),
            question);
    if (question.has("application")) {
      builder.withTransactionId(
          question.at("/application/id").asText(), question.at("/application/version").asLong());
    }
    Transaction transaction;
    try {
      transaction = builder.build(ENGINE);
    } catch (ConcurrentTransactionException alreadyWritten) {
      return Reply.of(null);
    }
    if (question.has("domain")) {
      transaction.addDomainMetadata(
          question.at("/domain/name").asText(), question.at("/domain/configuration").asText());
    }
    Row state = transaction.getTransactionState(ENGINE);
    List<Row> actions = new ArrayList<>();
    for (JsonNode file : question.path("add")) {
      Map<String, Literal> partition = new HashMap<>();
      Questions.texts(file.path("partitionValues"))
          .forEach((column, value) -> partition.put(column, Literal.ofString(value)));
      Path path = Questions.writeDataFile(question, file);
      DataFileStatus status =
          new DataFileStatus("file:" + path, Files.size(path), 0, Optional.empty());
      Transaction.generateAppendActions(
              ENGINE,
              state,
              Utils.singletonCloseableIterator(status),
              Transaction.getWriteContext(ENGINE, state, partition))
          .forEachRemaining(actions::add);
    }
    return Reply.of(KernelTable.commit(transaction, actions));
  }

  private static Reply cleanUp(Snapshot latest, JsonNode question) throws IOException {
    TableFeatures.validateKernelCanWriteToTable(
        latest.getProtocol(), latest.getMetadata(), latest.getPath());
    return Reply.of(
        MetadataCleanup.cleanupExpiredLogs(
            ENGINE,
            () -> millis(question, "now"),
            latest.getDataPath(),
            TableConfig.LOG_RETENTION.fromMetadata(latest.getMetadata())));
  }

  private static UpdateTableTransactionBuilder update(Snapshot snapshot, JsonNode question) {
    var builder =
        (UpdateTableTransactionBuilderImpl)
            snapshot.buildUpdateTableTransaction("vectors", Operation.WRITE);
    return builder.withClock(() -> millis(question, "now"));
  }

  private static TableImpl clocked(JsonNode question) {
    return (TableImpl)
        TableImpl.forPath(ENGINE, question.get("table").asText(), () -> millis(question, "now"));
  }

  private static boolean isWholeMillis(JsonNode question) {
    Instant time = Questions.instant(question, "time");
    return time.equals(time.truncatedTo(ChronoUnit.MILLIS));
  }

  private static long millis(JsonNode question, String member) {
    return Questions.instant(question, member).toEpochMilli();
  }

  /** Most of Kernel's refusals share one class, so their words tell them apart. */
  private static String kind(RuntimeException e) {
    String message = String.valueOf(e.getMessage());
    if (e instanceof ConcurrentWriteException) {
      return "conflict";
    } else if (e instanceof UnsupportedTableFeatureException) {
      return "unsupported-feature";
    } else if (message.contains("is before the earliest available version")) {
      return "time-before-earliest";
    } else if (message.contains("is after the latest available version")) {
      return "time-after-latest";
    } else if (message.contains("Cannot load table version")) {
      return "version-unavailable";
    }
    return "corrupt-log";
  }
}
