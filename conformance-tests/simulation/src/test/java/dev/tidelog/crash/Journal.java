package dev.tidelog.crash;

import dev.tidelog.Maintenance;
import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.Commit;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * A table whose right contents are easy to know: entry {@code n} is written at hour {@code n}, and
 * replaces the entry that came {@link #SLOTS} before it.
 */
final class Journal implements AutoCloseable {
  static final int SLOTS = 4;
  static final int HOURS_KEPT = 12;
  private static final Schema SCHEMA = Schema.parse("entry long, slot long");
  private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

  /** An entry that its writer was told is committed. */
  record Receipt(long entry, long version, Instant time) {
    static Receipt parse(String line) {
      String[] words = line.split(" ", -1);
      return new Receipt(
          Long.parseLong(words[1]), Long.parseLong(words[2]), Instant.parse(words[3]));
    }

    String line() {
      return "committed " + entry + " " + version + " " + time;
    }
  }

  private final AtomicLong hour = new AtomicLong();
  private final Table table;

  Journal(String location, TableOptions options) {
    InstantSource time = () -> START.plus(Duration.ofHours(hour.get()));
    this.table = Table.open(location, options.withClock(time.withZone(ZoneOffset.UTC)));
  }

  static void create(String location) {
    TableDefinition definition =
        TableDefinition.of(SCHEMA)
            .partitionedBy("slot")
            .withProperty("delta.checkpointInterval", "5")
            .withProperty("delta.enableExpiredLogCleanup", "false")
            .withProperty("delta.logRetentionDuration", HOURS_KEPT + " hours")
            .withProperty("delta.deletedFileRetentionDuration", HOURS_KEPT + " hours");
    Table.create(
            location,
            definition,
            TableOptions.defaults().withClock(Clock.fixed(START, ZoneOffset.UTC)))
        .close();
  }

  /** Returns the entries that the table holds once an entry is written. */
  static List<Long> contentsAfter(long entry) {
    return LongStream.rangeClosed(Math.max(1, entry - SLOTS + 1), entry).boxed().toList();
  }

  static List<Long> contentsOf(Snapshot snapshot) {
    List<Long> entries = new ArrayList<>();
    try (Rows rows = snapshot.scan().rows()) {
      rows.forEach(row -> entries.add(row.getLong("entry")));
    }
    Collections.sort(entries);
    return entries;
  }

  Table table() {
    return table;
  }

  long lastEntry() {
    return contentsOf(table.latest()).stream().reduce(0L, Math::max);
  }

  Receipt write(long entry) {
    hour.set(entry);
    long slot = entry % SLOTS;
    Rows rows = Rows.of(SCHEMA, List.of(Row.of(SCHEMA, entry, slot)));
    Commit commit = table.write().overwrite(rows, Filter.eq("slot", slot)).commit().orElseThrow();
    return new Receipt(entry, commit.version(), commit.timestamp());
  }

  void deleteWhatHasExpired() {
    hour.set(lastEntry());
    Maintenance.of(table).vacuum();
    Maintenance.of(table).cleanup();
  }

  @Override
  public void close() {
    table.close();
  }
}
