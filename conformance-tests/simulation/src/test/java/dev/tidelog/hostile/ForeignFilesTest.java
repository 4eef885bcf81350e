package dev.tidelog.hostile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Maintenance;
import dev.tidelog.ParquetFiles;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.recovery.Depth;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A log names a file on another host. That host is a mock, backed by a local folder. */
class ForeignFilesTest {
  private static final Schema SCHEMA = Schema.parse("id long");
  private static final String OPT_IN = "tidelog.read.foreignFiles.enabled";
  private static final String PASSWORD = "hunter2hunter2";

  @TempDir Path folder;
  private final List<URI> opened = new CopyOnWriteArrayList<>();
  private final StoreProvider local = Stores.standard(Map.of());

  @Test
  void theOtherHostIsNotContactedWithoutTheOptIn() throws IOException {
    String table = tableNaming("mock://elsewhere/rows.parquet");

    assertThatThrownBy(() -> read(table, options()))
        .isInstanceOfSatisfying(
            TidelogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.UNSAFE_OPERATION))
        .hasMessageContaining(OPT_IN);
    everythingSaidAbout(table, options());
    assertThat(opened).isEmpty();
  }

  @Test
  void withTheOptInItIsRead() throws IOException {
    String table = tableNaming("mock://elsewhere/rows.parquet");

    assertThat(read(table, options().withConf(OPT_IN, "true"))).containsExactly(7L);
    assertThat(opened).containsExactly(URI.create("mock://elsewhere/"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mock://user:PASSWORD@elsewhere/gone.parquet",
        "mock://elsewhere/gone.parquet?sig=PASSWORD"
      })
  void aCredentialInAPathReachesNoErrorOrReport(String path) throws IOException {
    String table = tableNaming(path.replace("PASSWORD", PASSWORD));

    assertThat(
            everythingSaidAbout(table, options())
                + everythingSaidAbout(table, options().withConf(OPT_IN, "true")))
        .contains("gone.parquet")
        .doesNotContain(PASSWORD);
  }

  @Test
  void aCredentialInAStoresFailureOrInALocationReachesNoError() {
    TableOptions failing =
        TableOptions.defaults()
            .withStores(
                root -> {
                  throw new IOException("403 for fs.s3a.secret.key=" + PASSWORD);
                });

    assertThat(said(() -> Table.open("mock://elsewhere/t", failing)))
        .contains("403")
        .doesNotContain(PASSWORD);
    assertThat(said(() -> Table.open("mock://user:" + PASSWORD + "@elsewhere/t", failing)))
        .contains("elsewhere")
        .doesNotContain(PASSWORD);
  }

  private String everythingSaidAbout(String table, TableOptions options) {
    String replica = folder.resolve("replica").toString();
    Replication replication = Replication.between(table, replica, options);
    return String.join(
        "\n",
        said(() -> read(table, options)),
        said(replication::copy),
        said(() -> replication.verify(Depth.CONTENT)),
        said(() -> Recovery.at(table, options).check(Depth.CONTENT)),
        said(() -> Recovery.at(table, options).repairFrom(replica, Depth.CONTENT)),
        said(
            () -> {
              try (Table open = Table.open(table, options)) {
                return Maintenance.of(open).vacuum();
              }
            }));
  }

  private static String said(Supplier<Object> operation) {
    try {
      return operation.get().toString();
    } catch (TidelogException refusal) {
      return refusal.getMessage();
    }
  }

  private TableOptions options() {
    return TableOptions.defaults()
        .withStores(
            root -> {
              if (root.getScheme().equals("file")) {
                return local.open(root);
              }
              opened.add(root);
              return local.open(folder.resolve("elsewhere").toUri());
            });
  }

  private String tableNaming(String path) throws IOException {
    Path rows = Files.createDirectory(folder.resolve("elsewhere")).resolve("rows.parquet");
    ParquetFiles.write(Rows.of(SCHEMA, List.of(Row.of(SCHEMA, 7L))), rows);
    String location = folder.resolve("table").toString();
    try (Table table = Table.create(location, SCHEMA)) {
      Files.writeString(
          folder.resolve("table/_delta_log/%020d.json".formatted(1)),
          """
          {"commitInfo":{"inCommitTimestamp":%d}}
          {"add":{"path":"%s","partitionValues":{},"size":%d,"modificationTime":0,"dataChange":true}}
          """
              .formatted(table.timeOf(0).timestamp().toEpochMilli() + 1, path, Files.size(rows)));
    }
    return location;
  }

  private static List<Long> read(String location, TableOptions options) {
    List<Long> ids = new ArrayList<>();
    try (Table table = Table.open(location, options);
        Rows rows = table.latest().scan().rows()) {
      rows.forEach(row -> ids.add(row.getLong("id")));
    }
    return ids;
  }
}
