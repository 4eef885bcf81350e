package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.Changes;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TimeBound;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.delta.DeltaLog;
import scala.Option;

/**
 * A table on which Spark and Tidelog take turns. Tidelog keeps one handle throughout, as a service
 * would. In SQL, {@code $t} stands for the table.
 */
final class SharedTable implements AutoCloseable {
  private final Path root;
  private final TableOptions options;
  private Table table;

  SharedTable(Path root) {
    this(root, TableOptions.defaults());
  }

  SharedTable(Path root, TableOptions options) {
    this.root = root;
    this.options = options;
  }

  Path root() {
    return root;
  }

  String location() {
    return root.toString();
  }

  Table table() {
    if (table == null) {
      table = Table.open(location(), options);
    }
    return table;
  }

  /** Spark takes a turn. */
  SharedTable spark(String... statements) {
    Stream.of(statements).forEach(this::query);
    return agree(statements[statements.length - 1]);
  }

  /** Tidelog takes a turn. */
  SharedTable tidelog(Consumer<Table> turn) {
    turn.accept(table());
    return agree("Tidelog's turn");
  }

  /** Two engines can agree on the wrong rows, so a test also says which should be there. */
  SharedTable holds(long... ids) {
    assertThat(table().latest().scan().select("id").rows().toList())
        .extracting(row -> row.getLong(0))
        .containsExactlyInAnyOrderElementsOf(LongStream.of(ids).boxed().toList());
    return this;
  }

  List<Object> query(String sql) {
    return Plain.rows(frame(sql).collectAsList());
  }

  Dataset<org.apache.spark.sql.Row> frame(String sql) {
    return Spark.SESSION.sql(sql.replace("$t", "delta.`" + root + "`"));
  }

  org.apache.spark.sql.delta.Snapshot sparkSnapshot() {
    return log().update(false, Option.empty(), Option.empty());
  }

  void sparkCheckpoints() {
    log().checkpoint(sparkSnapshot(), Option.empty());
  }

  private DeltaLog log() {
    return DeltaLog.forTable(Spark.SESSION, location());
  }

  /** Makes both engines forget the table, so that they next read it from its files. */
  SharedTable reopen() {
    close();
    DeltaLog.clearCache();
    return this;
  }

  /** Checks that both give the same rows, history timestamps and version for each time. */
  SharedTable agree(String after) {
    Snapshot latest = table().latest();
    String where = "version " + latest.version() + ", after " + after;
    Dataset<org.apache.spark.sql.Row> rows = frame("SELECT * FROM $t");
    assertThat(latest.schema().names()).as(where).containsExactly(rows.columns());
    assertThat(Plain.rows(latest.scan().rows().toList()))
        .as(where)
        .containsExactlyInAnyOrderElementsOf(Plain.rows(rows.collectAsList()));

    List<Commit> history = history();
    assertThat(
            history.stream()
                .map(commit -> List.of(commit.version(), commit.timestamp(), commit.operation()))
                .toList())
        .as(where)
        .isEqualTo(
            Plain.rows(
                frame("DESCRIBE HISTORY $t")
                    .select("version", "timestamp", "operation")
                    .collectAsList()));
    agreeOnTimes(history, where);
    return this;
  }

  /** Checks that both give the same rows for an earlier version, which Spark finds by its time. */
  SharedTable agreeOnVersion(long version) {
    Instant time = table().timeOf(version).timestamp();
    // Spark shifts this time unless its session is in the zone of the JVM.
    Spark.with(
        "spark.sql.session.timeZone",
        TimeZone.getDefault().getID(),
        () ->
            assertThat(Plain.rows(table().atVersion(version).scan().rows().toList()))
                .as("version " + version)
                .containsExactlyInAnyOrderElementsOf(
                    query("SELECT * FROM $t TIMESTAMP AS OF '" + time + "'")));
    return this;
  }

  /** Checks that both give the same change feed from a version on, and returns it. */
  List<Row> agreeOnChanges(long from) {
    List<Row> changes = Changes.of(table()).fromVersion(from).rows().toList();
    assertThat(Plain.rows(changes))
        .containsExactlyInAnyOrderElementsOf(
            query("SELECT * FROM table_changes_by_path('" + root + "', " + from + ")"));
    return changes;
  }

  List<Commit> history() {
    try (Stream<Commit> commits = table().history()) {
      return commits.toList();
    }
  }

  List<String> logFiles() {
    try (Stream<Path> files = Files.list(root.resolve("_delta_log"))) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> !name.startsWith("."))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void agreeOnTimes(List<Commit> history, String where) {
    long earliest = table().earliestVersion();
    for (Commit commit : history) {
      for (long back = 0; back <= 1 && commit.version() - back >= earliest; back++) {
        Instant time = commit.timestamp().minusMillis(back);
        long bySpark =
            log()
                .history()
                .getActiveCommitAtTime(Timestamp.from(time), Option.empty(), false, true, false)
                .version();
        assertThat(table().resolve(time, TimeBound.AT_OR_BEFORE).version())
            .as("the version at " + time + ", at " + where)
            .isEqualTo(bySpark)
            .isEqualTo(commit.version() - back);
      }
    }
  }

  @Override
  public void close() {
    if (table != null) {
      table.close();
      table = null;
    }
  }
}
