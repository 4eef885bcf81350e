package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.ManualClock;
import dev.tidelog.fixture.RawLog;
import dev.tidelog.fixture.TableFolder;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The disk takes empty files and deletions, and not one byte more. */
class FullDiskTest {
  @TempDir Path root;
  private final ManualClock clock = new ManualClock(RawLog.T0);
  private boolean isFull;
  private Runnable beforeDeletingData = () -> {};

  @BeforeEach
  void writeATableWithExpiredFilesAndAnExpiredLog() {
    TableDefinition definition =
        TableDefinition.of(Records.schema(Item.class))
            .withProperty("delta.checkpointInterval", "5");
    try (Table table = Table.create(root.toString(), definition, options())) {
      LongStream.range(0, 12).forEach(id -> table.append(List.of(new Item(id))));
      table.delete(Filter.eq("id", 0L));
    }
    clock.set(RawLog.T0.plus(Duration.ofDays(60)));
    isFull = true;
  }

  record Item(long id) {}

  @Test
  void maintainStillVacuumsAndCleansUp() throws IOException {
    try (Table table = Table.open(root.toString(), options())) {
      Maintenance.Report report = Maintenance.of(table).maintain();

      assertThat(report.compactedFiles()).isZero();
      assertThat(report.vacuum().deleted()).hasSize(1);
      assertThat(report.cleanup().orElseThrow().earliestVersion()).isEqualTo(10);
      assertThat(table.latest().scan().as(Item.class)).hasSize(11);
    }
    assertThat(new TableFolder(root).files()).noneMatch(path -> path.startsWith("_tidelog"));
  }

  @Test
  void aPinStillSeesAVacuumThatHadNoRoomForItsIntent() {
    try (Table table = Table.open(root.toString(), options())) {
      beforeDeletingData =
          () -> {
            isFull = false;
            assertFails(
                ErrorCode.CONFLICT, () -> Maintenance.of(table).pin("late", table.atVersion(12)));
          };
      assertThat(Maintenance.of(table).vacuum().deleted()).hasSize(1);
      assertThat(isFull).as("the pin was tried").isFalse();
    }
  }

  private TableOptions options() {
    return TableOptions.defaults().withClock(clock).withStores(this::open);
  }

  private Store open(URI location) throws IOException {
    Store real = Stores.standard(Map.of()).open(location);
    InvocationHandler disk =
        (proxy, method, arguments) -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          if (isFull
              && arguments != null
              && arguments[arguments.length - 1] instanceof Content content) {
            content.writeTo(bytes);
          }
          if (bytes.size() > 0 || (isFull && method.getName().equals("create"))) {
            throw new IOException("No space left on device");
          }
          if (method.getName().equals("delete")
              && isFull
              && Files.exists(root.resolve((String) arguments[0]))
              && arguments[0].toString().startsWith("part-")) {
            beforeDeletingData.run();
          }
          try {
            return method.invoke(real, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Store)
        Proxy.newProxyInstance(Store.class.getClassLoader(), new Class<?>[] {Store.class}, disk);
  }
}
