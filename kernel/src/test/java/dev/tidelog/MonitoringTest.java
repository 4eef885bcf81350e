package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.error.ConflictException;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.StoreSpy;
import dev.tidelog.history.Commit;
import dev.tidelog.history.ScanReport;
import dev.tidelog.history.TableListener;
import dev.tidelog.history.WriteResult;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a listener hears, and the notes that the history shows. */
@Timeout(120)
class MonitoringTest implements TableListener {
  private static final String COLUMNS = "id long, part string";

  @TempDir Path root;
  private final StoreSpy store = new StoreSpy();
  private final List<Long> timedVersions = new CopyOnWriteArrayList<>();
  private final List<Integer> depths = new CopyOnWriteArrayList<>();
  private final List<ConflictException> conflicts = new CopyOnWriteArrayList<>();
  private final List<ScanReport> scans = new CopyOnWriteArrayList<>();
  private Table table;

  @Override
  public void commitLatency(Commit commit, Duration latency) {
    if (latency.compareTo(Duration.ZERO) > 0) {
      timedVersions.add(commit.version());
    }
  }

  @Override
  public void queueDepth(int changes) {
    depths.add(changes);
  }

  @Override
  public void conflicted(ConflictException conflict) {
    conflicts.add(conflict);
  }

  @Override
  public void scanned(ScanReport scan) {
    scans.add(scan);
  }

  @BeforeEach
  void create() {
    table =
        Table.create(
            root.toString(),
            define(COLUMNS).partitionedBy("part"),
            TableOptions.defaults().withStores(store).withListener(this).withGroupCommit());
  }

  @AfterEach
  void close() {
    table.close();
  }

  private static Rows row(long id, String part) {
    Schema schema = Schema.parse(COLUMNS);
    return Rows.of(schema, List.of(Row.of(schema, id, part)));
  }

  private List<String> notes() {
    try (Table fresh = Table.open(root.toString());
        Stream<Commit> history = fresh.history()) {
      return history.map(commit -> commit.userMetadata().orElse("none")).toList();
    }
  }

  @Test
  void aScanReportsWhatPartitionsAndStatisticsSpared() {
    table.append(row(1, "a"));
    table.append(row(2, "a"));
    table.append(row(1, "b"));
    Scan scan = table.latest().scan().where(Filter.parse("id = 1 AND part = 'a'"));
    assertThat(scan.rows().toList()).hasSize(1);

    assertThat(scans).hasSize(1);
    ScanReport report = scans.get(0);
    assertThat(List.of(report.version(), report.filesRead(), report.filesSkipped()))
        .containsExactly(3L, 1L, 2L);
    assertThat(report.bytesRead()).isPositive().isLessThan(report.bytesSkipped());
    assertThat(report.bytesRead() + report.bytesSkipped())
        .isEqualTo(table.latest().size().sizeBytes());
  }

  @Test
  void aConflictIsHeardOnce() {
    Transaction stale = table.transaction().application("job", 1);
    table.write().set(Map.of("owner", "finance"));
    assertFails(ErrorCode.CONFLICT, stale::commit);
    assertThat(conflicts).hasSize(1);
    assertThat(timedVersions).containsExactly(0L, 1L);
  }

  @Test
  void appendsThatQueueAreCountedAndShareOnlyAnEqualNote() {
    CompletableFuture<Void> entered = new CompletableFuture<>();
    CompletableFuture<Void> gate = new CompletableFuture<>();
    store.once(
        "createIfAbsent",
        "01.json",
        call -> {
          entered.complete(null);
          gate.join();
          return call.run();
        });
    var unused = table.write().appendAsync(row(0, "a"));
    entered.join();
    List<CompletableFuture<WriteResult>> queued =
        Stream.of("x", "x", "y")
            .map(note -> table.write().userMetadata(note).appendAsync(row(1, "a")))
            .toList();
    gate.complete(null);
    assertThat(queued).map(result -> result.join().version()).containsExactly(2L, 2L, 3L);
    table.close();

    assertThat(depths).contains(4).endsWith(0);
    assertThat(notes()).containsExactly("y", "x", "none", "none");
  }

  @Test
  void everyKindOfWriteKeepsItsNoteWhereSparkDoes() throws IOException {
    Write noted = table.write().userMetadata("ticket \"7\"\n");
    noted.append(row(1, "a"));
    noted.upsert(row(2, "a")).key("id").run();
    noted.compact();
    noted.delete(Filter.eq("id", 1));
    noted.restore(table.atVersion(1));
    noted.set(Map.of("owner", "finance"));
    noted.execute("ALTER TABLE t ADD COLUMN more int");
    table.transaction().application("job", 1).userMetadata("ticket \"7\"\n").commit();

    assertThat(notes()).hasSize(9).endsWith("none").filteredOn("ticket \"7\"\n"::equals).hasSize(8);
    assertThat(Files.readAllLines(root.resolve("_delta_log/00000000000000000001.json")).get(0))
        .containsOnlyOnce("userMetadata")
        .endsWith(",\"userMetadata\":\"ticket \\\"7\\\"\\n\"}}");
  }

  @Test
  void theLongestNoteLeavesTheTimeReadableAndALongerOneIsRefused() {
    String longest = "\u00e9".repeat(65_536);
    Commit commit = table.write().userMetadata(longest).append(row(1, "a")).commit().orElseThrow();
    assertFails(ErrorCode.INVALID_INPUT, () -> table.write().userMetadata(longest + "!"));
    try (Table fresh = Table.open(root.toString())) {
      assertThat(fresh.asOf(commit.timestamp()).version()).isEqualTo(1);
    }
    assertThat(notes()).containsExactly(longest, "none");
  }
}
