package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ConflictException;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.WriteResult;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ExactlyOnceTest {
  @TempDir Path folder;
  private final StoreSpy spy = new StoreSpy();
  private final TableOptions options = TableOptions.defaults().withStores(spy);

  private Table create(TableOptions with) {
    return Table.create(folder.toString(), define("id int"), with);
  }

  private static CompletableFuture<WriteResult> send(Table table, int batch) {
    return table.write().application("feed", batch).appendAsync(rows("id int", batch));
  }

  /** Returns the outcome, the kind of conflict or the error code. */
  private static String end(CompletableFuture<WriteResult> future) {
    return future
        .handle(
            (result, failure) -> {
              if (failure == null) {
                return result.outcome().name();
              }
              Throwable cause =
                  failure instanceof CompletionException ? failure.getCause() : failure;
              return cause instanceof ConflictException conflict
                  ? conflict.kind().name()
                  : ((TidelogException) cause).code().name();
            })
        .join();
  }

  private static List<String> sendAll(Table table, int... batches) {
    return IntStream.of(batches).mapToObj(batch -> send(table, batch)).toList().stream()
        .map(ExactlyOnceTest::end)
        .toList();
  }

  /** Holds version 1 up inside the store until the returned future is completed. */
  private CompletableFuture<Boolean> holdUp(Runnable starter, StoreSpy.Interceptor then) {
    CompletableFuture<Boolean> held = new CompletableFuture<>();
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    spy.once(
        "createIfAbsent",
        LogNames.commitPath(1),
        call -> {
          held.complete(true);
          released.join();
          return then.around(call);
        });
    starter.run();
    held.join();
    return released;
  }

  @Test
  void everyApplicationOfAWriteIsRecorded() {
    Write.toNewTable(folder.toString(), define("id int"), options)
        .application("p0", 1)
        .application("p1", 2)
        .append(rows("id int", 1));
    try (Table table = Table.open(folder.toString())) {
      Write both = table.write().application("p0", 9).application("p0", 10).application("p1", 20);
      both.append(rows("id int", 2));
      assertThat(both.append(rows("id int", 2)).outcome())
          .isEqualTo(WriteResult.Outcome.ALREADY_WRITTEN);
      assertThat(table.atVersion(0).applicationVersion("p0")).hasValue(1);
      assertThat(table.atVersion(0).applicationVersion("p1")).hasValue(2);
      assertThat(table.latest().applicationVersion("p0")).hasValue(10);
      assertThat(table.latest().applicationVersion("p1")).hasValue(20);
      assertThat(lines(table)).containsExactly("1", "2");
    }
  }

  @Test
  void aWriteThatRepeatsOnlySomeApplicationsIsNeitherSkippedNorWritten() throws IOException {
    try (Table table = create(options)) {
      table.write().application("p0", 10).append(rows("id int", 1));
      assertFails(
              ErrorCode.INVALID_INPUT,
              () ->
                  table
                      .write()
                      .application("p0", 10)
                      .application("p1", 20)
                      .append(rows("id int", 2)))
          .hasMessageContainingAll("'p0'", "'p1'");
      assertFails(
          ErrorCode.INVALID_INPUT,
          table.transaction().application("p1", 20).application("p0", 10)::commit);
      assertThat(table.latest().version()).isEqualTo(1);
      assertThat(stored(folder)).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noBatchOvertakesOneThatASchemaChangeFailed(boolean grouped) throws IOException {
    try (Table table = create(grouped ? options.withGroupCommit() : options);
        Table other = Table.open(folder.toString())) {
      List<CompletableFuture<WriteResult>> sent = new ArrayList<>();
      CompletableFuture<Boolean> release =
          holdUp(() -> sent.add(send(table, 1)), StoreSpy.RealCall::run);
      sent.add(send(table, 2));
      other.write().mergeSchema().append(rows("id int, more int", 0, 0));
      sent.add(send(table, 3));
      sent.add(table.write().application("another", 9).appendAsync(rows("id int", 9)));
      release.complete(true);
      assertThat(sent.stream().map(ExactlyOnceTest::end))
          .containsExactly(
              "METADATA_CHANGED", "METADATA_CHANGED", "EARLIER_BATCH_FAILED", "COMMITTED");

      // The producer has not noticed yet, and goes on between the retries.
      assertThat(sendAll(table, 1, 4)).containsExactly("COMMITTED", "EARLIER_BATCH_FAILED");
      assertThat(sendAll(table, 2, 3, 4, 5)).containsOnly("COMMITTED");
      assertThat(lines(table))
          .containsExactly("0,0", "1,null", "2,null", "3,null", "4,null", "5,null", "9,null");
      assertThat(stored(folder)).hasSize(7);
    }
  }

  @Test
  void aBatchThatFailsBeforeItIsQueuedHoldsBackTheNext() {
    try (Table table = create(options)) {
      assertThat(end(table.write().application("feed", 1).appendAsync(rows("id string", "bad"))))
          .isEqualTo("INVALID_INPUT");
      assertFails(
              ErrorCode.CONFLICT,
              () -> table.write().application("feed", 2).append(rows("id int", 2)))
          .hasMessageContaining("Version 1 of the application 'feed'");
      assertFails(ErrorCode.CONFLICT, table.transaction().application("feed", 2)::commit);
      table.write().application("feed", 1).append(rows("id int"));
      assertThat(sendAll(table, 2)).containsExactly("COMMITTED");

      Iterator<Row> broken =
          Stream.<Row>generate(
                  () -> {
                    throw new IllegalStateException("the source is gone");
                  })
              .iterator();
      assertThatThrownBy(
              () ->
                  table
                      .write()
                      .application("feed", 3)
                      .appendAsync(Rows.of(Schema.parse("id int"), broken, () -> {})))
          .hasMessage("the source is gone");
      assertThat(sendAll(table, 4)).containsExactly("EARLIER_BATCH_FAILED");
    }
    try (Table reopened = Table.open(folder.toString())) {
      assertThat(sendAll(reopened, 7)).containsExactly("COMMITTED");
      assertThat(lines(reopened)).containsExactly("2", "7");
    }
  }

  @Test
  void aCallerThatWasHandedItsFailureMayGoOnButWhatQueuedBehindItMayNot() {
    try (Table table = create(options)) {
      List<CompletableFuture<WriteResult>> sent = new ArrayList<>();
      CompletableFuture<Boolean> release =
          holdUp(
              () ->
                  sent.add(
                      CompletableFuture.supplyAsync(
                          () -> table.write().application("feed", 1).append(rows("id int", 1)))),
              call -> {
                throw new IOException("quota");
              });
      sent.add(send(table, 2));
      release.complete(true);
      assertThat(sent.stream().map(ExactlyOnceTest::end))
          .containsExactly("STORAGE_FAILURE", "EARLIER_BATCH_FAILED");
      assertThat(sendAll(table, 2)).containsExactly("COMMITTED");

      assertFails(
          ErrorCode.INVALID_INPUT,
          () -> table.write().application("feed", 3).append(rows("id string", "bad")));
      assertThat(
              end(
                  table
                      .write()
                      .dryRun()
                      .application("feed", 3)
                      .appendAsync(rows("id string", "bad"))))
          .isEqualTo("INVALID_INPUT");
      assertThat(sendAll(table, 4)).containsExactly("COMMITTED");
    }
  }

  @Test
  void aBatchThatAddsAColumnFollowsItsOwnQueuedPredecessor() {
    try (Table table = create(options)) {
      List<CompletableFuture<WriteResult>> sent = new ArrayList<>();
      CompletableFuture<Boolean> release =
          holdUp(() -> sent.add(send(table, 1)), StoreSpy.RealCall::run);
      for (int batch = 2; batch <= 3; batch++) {
        sent.add(
            table
                .write()
                .application("feed", batch)
                .mergeSchema()
                .appendAsync(rows("id int, more int", batch, 7)));
      }
      release.complete(true);
      assertThat(sent.stream().map(ExactlyOnceTest::end)).containsOnly("COMMITTED");
      assertThat(lines(table)).containsExactly("1,null", "2,7", "3,7");
    }
  }
}
