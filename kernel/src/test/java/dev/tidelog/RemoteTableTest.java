package dev.tidelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.RefusedException;
import dev.tidelog.storage.RequestLimit;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The short cuts that a handle takes on a remote store end as the long way does. */
class RemoteTableTest {
  record Id(long id) {}

  record Named(long id, String name) {}

  @TempDir Path folder;

  private final TableOptions options = TableOptions.defaults().withStores(this::remote);
  private volatile boolean isLockedOut;
  private volatile boolean locksOutAtCommit;

  @Test
  void aWarmAppendSeesAColumnThatAnotherWriterAdded() {
    try (Table warm = warmTable("t");
        Table other = Table.open("remote://host/t", options)) {
      other.write().mergeSchema().append(Records.rows(List.of(new Named(2, "b"))));
      assertThat(warm.append(List.of(new Named(3, "c"))).version()).isEqualTo(3);
      assertThat(ids(warm)).containsExactly(1L, 2L, 3L);
    }
  }

  @Test
  void aWarmAppendStartsAgainAfterAChangeOfPropertiesAndLeavesNoOrphan() {
    try (Table warm = warmTable("t");
        Table other = Table.open("remote://host/t", options)) {
      other.write().set(Map.of("owner", "sales"));
      assertThat(warm.append(List.of(new Id(2))).version()).isEqualTo(3);
      assertThat(ids(warm)).containsExactly(1L, 2L);
      assertThat(folder.resolve("t").toFile().list((parent, name) -> name.endsWith(".parquet")))
          .hasSize(2);
    }
  }

  @Test
  void aWarmAppendObeysAConstraintThatAnotherWriterAdded() {
    try (Table warm = warmTable("t");
        Table other = Table.open("remote://host/t", options)) {
      other.write().set(Map.of("delta.constraints.positive", "id > 0"));
      assertThatThrownBy(() -> warm.append(List.of(new Id(-1)))).hasMessageContaining("positive");
      assertThat(ids(warm)).containsExactly(1L);
    }
  }

  @Test
  void aRefusedCommitIsAFailureEvenIfTheLogCannotBeReadBack() {
    try (Table warm = warmTable("t")) {
      locksOutAtCommit = true;
      assertThatThrownBy(() -> warm.append(List.of(new Id(2))))
          .isInstanceOfSatisfying(
              TidelogException.class,
              e -> assertThat(e.code()).isEqualTo(ErrorCode.STORAGE_FAILURE))
          .hasMessageContaining("403 Forbidden");
    }
  }

  @Test
  void aHandleThatHoldsTheWholeLogStillNoticesANewTable() throws IOException {
    try (Table first = warmTable("t")) {
      first.checkpoint();
      first.append(List.of(new Id(2)));
    }
    try (Table reader = Table.open("remote://host/t", options)) {
      assertThat(ids(reader)).containsExactly(1L, 2L);
      Files.move(folder.resolve("t"), folder.resolve("dropped"));
      warmTable("t").close();
      assertThatThrownBy(() -> ids(reader))
          .isInstanceOfSatisfying(
              TidelogException.class,
              e -> assertThat(e.code()).isEqualTo(ErrorCode.TABLE_REPLACED));
    }
  }

  @Test
  void aHandleCatchesUpOnManyCommits() {
    try (Table behind = warmTable("t");
        Table other = Table.open("remote://host/t", options)) {
      LongStream.rangeClosed(2, 30).forEach(id -> other.append(List.of(new Id(id))));
      assertThat(ids(behind)).isEqualTo(LongStream.rangeClosed(1, 30).boxed().toList());
    }
  }

  @Test
  void aCopyThatSendsFilesUnaskedStillMendsAWrongOneAndRefusesADamagedOne() throws IOException {
    List<String> files = new ArrayList<>();
    Replication mended = Replication.between("remote://host/t", "remote://host/mended", options);
    try (Table source = warmTable("t")) {
      mended.copy();
      source.append(List.of(new Id(2)));
      source.append(List.of(new Id(3)));
      try (Stream<DataFile> newestFirst = source.latest().scan().files()) {
        newestFirst.forEach(file -> files.add(file.path()));
      }
    }

    Files.writeString(folder.resolve("mended").resolve(files.get(0)), "half");
    mended.copy();
    assertThat(mended.verify(Depth.CONTENT).findings()).isEmpty();

    Files.writeString(
        folder.resolve("t").resolve(files.get(0)), "longer", StandardOpenOption.APPEND);
    assertThatThrownBy(
            Replication.between("remote://host/t", "remote://host/refused", options)::copy)
        .hasMessageContaining(files.get(0));
    assertThat(folder.resolve("refused").resolve(files.get(0))).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "1025", "many"})
  void aLimitOutOfRangeIsRefused(String limit) {
    assertThatThrownBy(() -> options.withConf(RequestLimit.OPTION, limit))
        .hasMessageContainingAll(RequestLimit.OPTION, limit);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void everyOperationEndsWithOneRequestInFlight() {
    TableOptions one = options.withRequestsInFlight(1);
    warmTable("t").close();
    try (Table table = Table.open("remote://host/t", one)) {
      table.append(List.of(new Id(2), new Id(3)));
      table.delete(Filter.eq("id", 2L));
      table.write().compact();
      table.checkpoint();
      assertThat(ids(table)).containsExactly(1L, 3L);
    }
    Replication replication = Replication.between("remote://host/t", "remote://host/copy", one);
    replication.copy();
    assertThat(replication.verify(Depth.CONTENT).findings()).isEmpty();
  }

  private Table warmTable(String name) {
    Table table =
        Table.create(
            "remote://host/" + name, TableDefinition.of(Records.schema(Id.class)), options);
    table.append(List.of(new Id(1)));
    return table;
  }

  private static List<Long> ids(Table table) {
    try (Stream<Id> rows = table.latest().scan().as(Id.class)) {
      return rows.map(Id::id).sorted().toList();
    }
  }

  /** Returns a folder on local disk that passes for a remote one. */
  private Store remote(URI root) throws IOException {
    Store local = Stores.standard(Map.of()).open(Stores.locate(folder + root.getPath()));
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().equals("root")) {
            return root;
          }
          if (locksOutAtCommit && method.getName().equals("createIfAbsent")) {
            ((Content) arguments[1]).writeTo(OutputStream.nullOutputStream());
            isLockedOut = true;
          }
          if (isLockedOut && arguments != null) {
            throw new RefusedException("403 Forbidden", new IOException());
          }
          try {
            return method.invoke(local, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    return (Store)
        Proxy.newProxyInstance(Store.class.getClassLoader(), new Class<?>[] {Store.class}, handler);
  }
}
