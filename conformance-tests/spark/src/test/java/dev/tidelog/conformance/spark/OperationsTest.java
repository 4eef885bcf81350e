package dev.tidelog.conformance.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Transaction;
import dev.tidelog.data.Row;
import dev.tidelog.error.ConflictException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.Commit;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Spark and Tidelog take turns over every operation. */
class OperationsTest extends OnSharedTable {
  private static final Schema CITIES = Schema.parse("id long, city string");

  @Test
  void bothAppendOverwriteDeleteCompactAndRestore() {
    Table.create(shared.location(), TableDefinition.of(CITIES).partitionedBy("city")).close();
    shared
        .tidelog(table -> table.append(in("Oslo", 1, 2)))
        .spark("INSERT INTO $t VALUES (3, 'Oslo'), (4, 'a/b=c %20+é:'), (5, NULL), (6, 'Rome')")
        .tidelog(table -> table.delete(Filter.parse("id IN (1, 6)")))
        .holds(2, 3, 4, 5)
        .tidelog(table -> table.write().compact())
        .holds(2, 3, 4, 5)
        .tidelog(
            table ->
                table
                    .write()
                    .overwrite(in("a/b=c %20+é:", 7, 8), Filter.eq("city", "a/b=c %20+é:")))
        .holds(2, 3, 5, 7, 8)
        .spark("DELETE FROM $t WHERE id = 7")
        .holds(2, 3, 5, 8)
        .tidelog(table -> table.delete(Filter.isNull("city")))
        .holds(2, 3, 8)
        .tidelog(table -> table.overwrite(in("Lima", 9)))
        .holds(9)
        .tidelog(table -> table.write().restore(table.atVersion(2)))
        .holds(1, 2, 3, 4, 5, 6)
        .spark("OPTIMIZE $t", "RESTORE TABLE $t TO VERSION AS OF 5")
        .holds(2, 3, 5, 7, 8)
        .agreeOnVersion(3);
  }

  @Test
  void bothAddColumnsAndReplaceTheSchema() {
    Table.create(shared.location(), Schema.parse("id long, s struct<a: int>")).close();
    Schema wider = Schema.parse("a int, b string");
    shared
        .spark("INSERT INTO $t VALUES (1, named_struct('a', 1))")
        .tidelog(
            table ->
                table
                    .write()
                    .mergeSchema()
                    .append(
                        rows(
                            "id long, s struct<a: int, b: string>, at timestamp_ntz",
                            2L,
                            Row.of(wider, 2, "b"),
                            LocalDateTime.parse("2024-03-10T02:30"))))
        .spark(
            "ALTER TABLE $t ADD COLUMN note STRING AFTER id",
            "INSERT INTO $t (id, note) VALUES (3, 'n')")
        .tidelog(table -> table.append(rows("id long, note string", 4L, "m")))
        .holds(1, 2, 3, 4)
        .tidelog(
            table ->
                table
                    .write()
                    .replace(TableDefinition.of(CITIES).partitionedBy("city"), in("Oslo", 5)))
        .spark("INSERT INTO $t VALUES (6, 'Rome')")
        .holds(5, 6)
        .tidelog(table -> table.write().restore(table.atVersion(2)))
        .holds(1, 2);

    assertThat(shared.history())
        .extracting(Commit::timestampSource)
        .containsOnly(TimestampSource.IN_COMMIT);
  }

  @Test
  void eachSkipsWhatTheOtherWroteForAnApplication() {
    Table.create(shared.location(), CITIES).close();
    shared.table().write().application("job", 5).append(in("Oslo", 1));
    shared.table().checkpoint();

    sparkAppends(2, 5);
    sparkAppends(3, 6);
    shared
        .agree("Spark's appends")
        .holds(1, 3)
        .tidelog(
            table -> {
              table.write().application("job", 6).append(in("Oslo", 4));
              table.write().application("job", 7).append(in("Oslo", 5));
            })
        .holds(1, 3, 5);
  }

  @Test
  void sparkReadsAGroupCommitAsOneVersion() {
    Table.create(shared.location(), CITIES).close();
    try (Table table = Table.open(shared.location(), TableOptions.defaults().withGroupCommit())) {
      LongStream.rangeClosed(1, 4)
          .mapToObj(id -> table.write().application("job", id).appendAsync(in("Oslo", id)))
          .toList()
          .forEach(CompletableFuture::join);
    }

    sparkAppends(5, 4);
    shared.agree("the appends").holds(1, 2, 3, 4);
  }

  @Test
  void aTransactionLosesToASparkCommitThatContradictsIt() {
    shared.query("CREATE TABLE $t USING delta AS SELECT 1L AS id, 'Oslo' AS city");
    Transaction transaction = shared.table().transaction();
    transaction.read(Filter.all()).forEach(transaction::remove);
    shared.query("UPDATE $t SET id = 2");

    assertThatThrownBy(transaction::commit)
        .isInstanceOfSatisfying(
            ConflictException.class,
            conflict -> assertThat(conflict.winningVersion()).isEqualTo(1));
    shared.agree("the conflict").holds(2);
  }

  @Test
  void tidelogTurnsTimestampsOnAndSparkCarriesThemOn() {
    shared
        .spark("CREATE TABLE $t USING delta AS SELECT 1L AS id, 'Oslo' AS city")
        .tidelog(table -> table.append(in("Oslo", 2)))
        .tidelog(
            table ->
                table
                    .write()
                    .set(
                        Map.of(
                            "delta.enableInCommitTimestamps",
                            "true",
                            "delta.isolationLevel",
                            "WriteSerializable")))
        .spark("DELETE FROM $t WHERE id = 1")
        .tidelog(table -> table.write().restore(table.atVersion(0)))
        .holds(1);

    assertThat(shared.history())
        .extracting(commit -> commit.timestampSource().toString())
        .containsExactly("in-commit", "in-commit", "in-commit", "file-time", "file-time");
  }

  @Test
  void sparkStampsPastAFastClockOfOurs() {
    Clock fast = Clock.offset(Clock.systemUTC(), Duration.ofHours(5));
    Table.create(
            shared.location(), TableDefinition.of(CITIES), TableOptions.defaults().withClock(fast))
        .close();

    shared.spark("INSERT INTO $t VALUES (1, 'Oslo')").tidelog(table -> table.append(in("Oslo", 2)));

    assertThat(shared.table().timeOf(2).timestamp())
        .isEqualTo(shared.table().timeOf(0).timestamp().plusMillis(2));
  }

  private void sparkAppends(long id, long applicationVersion) {
    shared
        .frame("SELECT " + id + "L AS id, 'Rome' AS city")
        .write()
        .format("delta")
        .mode("append")
        .option("txnAppId", "job")
        .option("txnVersion", applicationVersion)
        .save(shared.location());
  }
}
