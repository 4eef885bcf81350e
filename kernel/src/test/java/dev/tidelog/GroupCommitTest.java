package dev.tidelog;

import static dev.tidelog.fixture.RawLog.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.fixture.Tables;
import dev.tidelog.history.Commit;
import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.Committed;
import dev.tidelog.internal.commit.Committer;
import dev.tidelog.internal.log.LogState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GroupCommitTest {
  @TempDir Path folder;
  private final StoreSpy spy = new StoreSpy();

  private static Change append(String prefix, int files, Action... more) {
    Stream<Action> adds = IntStream.range(0, files).mapToObj(i -> file(prefix + i, "a").action());
    return Change.of("WRITE", Stream.concat(adds, Stream.of(more)).toList());
  }

  /** Submits the changes while version 1 is held up, so that they all wait together. */
  private List<CompletableFuture<Committed>> together(TableOptions options, Change... changes)
      throws IOException {
    CompletableFuture<Boolean> held = new CompletableFuture<>();
    CompletableFuture<Boolean> queued = new CompletableFuture<>();
    spy.once(
        "createIfAbsent",
        LogNames.commitPath(1),
        call -> held.complete(true) && queued.join() && (Boolean) call.run());
    try (Table table = new RawLog(folder).born(0).open(options.withStores(spy))) {
      LogState basis = table.latest().state();
      Committer committer = table.context().committer();
      CompletableFuture<Committed> first = committer.submit(basis, append("first", 1));
      held.join();
      List<CompletableFuture<Committed>> results =
          Stream.of(changes).map(change -> committer.submit(basis, change)).toList();
      queued.complete(true);
      assertThat(first.join().state().version()).isEqualTo(1);
      return results;
    }
  }

  private static List<Long> versions(List<CompletableFuture<Committed>> results) {
    return results.stream()
        .map(
            result ->
                result
                    .handle(
                        (done, failure) ->
                            failure != null ? -1L : done.commit().map(Commit::version).orElse(0L))
                    .join())
        .toList();
  }

  @Test
  void byDefaultEachCallerGetsAVersionInTurn() throws IOException {
    assertThat(
            versions(
                together(
                    TableOptions.defaults(),
                    append("a", 1, new AppTransaction("job", 1, null)),
                    append("b", 1, new AppTransaction("job", 2, null)))))
        .containsExactly(2L, 3L);
  }

  @Test
  void aGroupHoldsAtMostAThousandActionsUnlessOneCallerBringsMore() throws IOException {
    assertThat(
            versions(
                together(
                    TableOptions.defaults().withGroupCommit(),
                    append("a", 600),
                    append("b", 400),
                    append("c", 1),
                    append("d", 1500),
                    append("e", 1),
                    append("e", 1))))
        .containsExactly(2L, 2L, 3L, 4L, 5L, 6L);
  }

  @Test
  void aBadBatchFailsAloneAndAnApplicationIsRecordedOnce() throws IOException {
    List<CompletableFuture<Committed>> results =
        together(
            TableOptions.defaults().withGroupCommit(),
            append("a", 1, new AppTransaction("job", 1, null)),
            append("bad", 1, new AppTransaction("x", 1, null), new AppTransaction("x", 2, null)),
            append("repeat", 1, new AppTransaction("job", 1, null)),
            append("b", 1, new AppTransaction("job", 2, null)));
    assertThat(versions(results)).containsExactly(2L, -1L, 0L, 2L);
    List<String> lines = Files.readAllLines(new RawLog(folder).commitFile(2));
    assertThat(lines)
        .hasSize(4)
        .filteredOn(line -> line.startsWith("{\"txn\""))
        .singleElement()
        .asString()
        .contains("\"version\":2");
  }

  @Test
  void manyThreadsLoseNothing() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(16);
    try (Table table = new RawLog(folder).born(0).open(TableOptions.defaults().withGroupCommit())) {
      List<Callable<Commit>> appends =
          IntStream.range(0, 800)
              .<Callable<Commit>>mapToObj(i -> () -> table.appendFiles(List.of(file("f" + i, "a"))))
              .toList();
      for (Future<Commit> commit : threads.invokeAll(appends)) {
        assertThat(commit.get().version()).isPositive();
      }
      assertThat(table.latest().size().numFiles()).isEqualTo(800);
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void everyFutureIsDoneWhenCloseReturns() {
    for (int round = 0; round < 20; round++) {
      CompletableFuture<WriteResult> last;
      try (Table table =
          Table.openOrCreate(folder.toString(), Tables.define("id int"), TableOptions.defaults())) {
        last = table.write().appendAsync(Tables.rows("id int", round));
      }
      assertThat(last).isCompletedWithValueMatching(result -> result.commit().isPresent());
    }
    try (Table table = Table.open(folder.toString())) {
      assertThat(Tables.lines(table)).hasSize(20);
    }
  }
}
