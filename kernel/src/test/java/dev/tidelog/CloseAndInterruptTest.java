package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.rows;
import static dev.tidelog.fixture.Tables.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.LogNames;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TableListener;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CloseAndInterruptTest {
  @TempDir Path folder;

  private Table create(TableOptions options) {
    Table table = Table.create(folder.toString(), define("id int"), options);
    table.write().append(rows("id int", 1));
    table.write().append(rows("id int", 2));
    return table;
  }

  private static Runnable write(String operation, Table table) {
    Snapshot first = table.atVersion(1);
    return switch (operation) {
      case "append" -> () -> table.write().append(rows("id int", 3));
      case "async" -> () -> table.write().appendAsync(rows("id int", 3)).join();
      case "pin" -> () -> Maintenance.of(table).pin("audit", first);
      default -> () -> table.write().restore(first);
    };
  }

  /** Returns stores whose deletes fail once they are closed, as remote ones do. */
  private static StoreProvider strict(StoreProvider stores) {
    return root -> {
      Store real = stores.open(root);
      AtomicBoolean closed = new AtomicBoolean();
      return (Store)
          Proxy.newProxyInstance(
              Store.class.getClassLoader(),
              new Class<?>[] {Store.class},
              (proxy, method, arguments) -> {
                closed.compareAndSet(false, method.getName().equals("close"));
                if (method.getName().equals("delete") && closed.get()) {
                  throw new IOException("Filesystem closed");
                }
                try {
                  return method.invoke(real, arguments);
                } catch (InvocationTargetException e) {
                  throw e.getCause();
                }
              });
    };
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "async", "pin", "restore"})
  void aWriteOnAClosedHandleLeavesNothing(String operation) throws IOException {
    StoreSpy spy = new StoreSpy();
    Table table = create(TableOptions.defaults().withStores(strict(spy)));
    List<Path> before = stored(folder);
    Runnable write = write(operation, table);
    spy.beforeCall(0, table::close);
    assertThatThrownBy(write::run)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
    spy.takeCalls();
    assertThatThrownBy(write::run).isInstanceOf(IllegalStateException.class);
    assertThat(spy.takeCalls()).isEmpty();
    assertThat(stored(folder)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"append", "pin", "restore"})
  void anInterruptAtAnyRequestCommitsOrLeavesNothingAndKeepsTheFlag(String operation)
      throws IOException {
    StoreSpy spy = new StoreSpy();
    try (Table table = create(TableOptions.defaults().withStores(spy))) {
      Runnable write = write(operation, table);
      List<Path> before = stored(folder);
      for (int call = 0; ; call++) {
        spy.beforeCall(call, Thread.currentThread()::interrupt);
        Throwable failure = catchThrowable(write::run);
        spy.beforeCall(0, () -> {});
        assertThat(Thread.interrupted()).as("the flag, at request %s", call).isTrue();
        if (failure == null) {
          assertThat(call).isGreaterThan(2);
          break;
        }
        assertFails(
            ErrorCode.INTERRUPTED,
            () -> {
              throw failure;
            });
        assertThat(stored(folder)).as("at request %s", call).isEqualTo(before);
        assertThat(table.latest().version()).isEqualTo(2);
      }
      assertThat(table.latest().version()).isEqualTo(3);
      assertThat(stored(folder)).hasSize(operation.equals("append") ? 3 : 2);
    }
  }

  @Test
  void anInterruptedThreadIsToldSoByReadsAndWritesAlike() {
    try (Table table = create(TableOptions.defaults())) {
      Rows unread = table.latest().scan().rows();
      Thread.currentThread().interrupt();
      assertFails(ErrorCode.INTERRUPTED, table::latest);
      assertFails(ErrorCode.INTERRUPTED, unread::toList);
      assertFails(ErrorCode.INTERRUPTED, () -> table.write().set(Map.of("owner", "me")));
      assertFails(ErrorCode.INTERRUPTED, () -> table.delete(Filter.all()));
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"committed", "checkpointed"})
  void aListenerMayCloseItsTable(String event) {
    CompletableFuture<Table> handle = new CompletableFuture<>();
    CompletableFuture<Boolean> closed = new CompletableFuture<>();
    TableListener listener =
        new TableListener() {
          @Override
          public void committed(Commit commit, int attempts, int callers) {
            closeOn("committed");
          }

          @Override
          public void checkpointed(long version, Duration took) {
            closeOn("checkpointed");
          }

          private void closeOn(String heard) {
            if (heard.equals(event) && handle.isDone()) {
              handle.join().close();
              closed.complete(true);
            }
          }
        };
    TableDefinition definition = define("id int").withProperty("delta.checkpointInterval", "1");
    try (Table table =
        Table.create(
            folder.toString(), definition, TableOptions.defaults().withListener(listener))) {
      handle.complete(table);
      assertThat(table.write().append(rows("id int", 1)).version()).isEqualTo(1);
      closed.join();
      assertThatThrownBy(() -> table.delete(Filter.all()))
          .isInstanceOf(IllegalStateException.class);
    }
    assertThat(new RawLog(folder).checkpointFile(1)).exists();
  }

  @Test
  void theCallbackOfAnAppendMayCloseItsTable() {
    StoreSpy spy = new StoreSpy();
    CompletableFuture<Boolean> attached = new CompletableFuture<>();
    spy.once(
        "createIfAbsent", LogNames.commitPath(3), call -> attached.join() && (Boolean) call.run());
    Table table = create(TableOptions.defaults().withStores(spy));
    CompletableFuture<Void> closed =
        table.write().appendAsync(rows("id int", 3)).thenRun(table::close);
    attached.complete(true);
    closed.join();
    assertThatThrownBy(() -> table.delete(Filter.all())).isInstanceOf(IllegalStateException.class);
  }
}
