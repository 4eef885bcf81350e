package dev.tidelog.simulation;

import dev.tidelog.Records;
import dev.tidelog.Statement;
import dev.tidelog.Write;
import dev.tidelog.error.ConflictException;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import dev.tidelog.simulation.KeyedModel.Effect;
import dev.tidelog.simulation.KeyedModel.Entry;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Changes rows by a handful of keys, so that its operations meet those of the other writers. */
final class KeyedWriter extends Actor {
  private static final int KEYS = 10;
  private static final String APPLICATION = "mirror";

  /** A change event, which deletes its key if it is {@code gone}. */
  record Event(long id, LocalDate day, long seq, long hits, boolean gone) {}

  private final KeyedModel model;

  KeyedWriter(Site site, KeyedModel model, String name) {
    super(site, name);
    this.model = model;
  }

  @Override
  void act() {
    switch (world.random().nextInt(12)) {
      case 0, 1, 2 -> upsert();
      case 3 -> upsertOnce();
      case 4, 5 -> merge();
      case 6 -> update();
      case 7 -> delete();
      case 8, 9 -> append();
      case 10 -> change("compact", rows -> rows, () -> table().write().compact());
      default -> attempt("checkpoint", unused -> table().checkpoint(), code -> false);
    }
  }

  @Override
  void finish() {
    attempt("refresh", unused -> table().latest(), code -> false);
    merge();
    Operation last = machine.operation();
    world.require(
        last.versions.size() == 1 || model.gaveUp(),
        Invariant.WORK_GETS_DONE,
        () -> last + " failed");
  }

  private void upsert() {
    List<Event> events = events();
    change("upsert " + events, upserting(events), () -> upsert(table().write(), events));
  }

  /** Writes the application's next batch, as another writer may be doing. */
  private void upsertOnce() {
    List<Event> events = events();
    long batch = lastBatch(ledger.head()) + 1;
    commit(
        "upsertOnce " + batch + " " + events,
        operation -> {
          operation.premise = previous -> lastBatch(previous) < batch;
          model.expect(operation, upserting(events));
          WriteResult result = upsert(table().write().application(APPLICATION, batch), events);
          world.require(
              lastBatch(ledger.head()) >= batch,
              Invariant.NO_ACKNOWLEDGED_COMMIT_IS_LOST,
              () -> operation + " was skipped, but is not in the table");
          return result.commit();
        });
  }

  private static long lastBatch(Version version) {
    return version.applications().getOrDefault(APPLICATION, 0L);
  }

  private static WriteResult upsert(Write write, List<Event> events) {
    return write
        .upsert(Records.rows(events))
        .key("id")
        .latestBy("seq")
        .deleteWhen(Filter.eq("gone", true))
        .run()
        .write();
  }

  private static Effect upserting(List<Event> events) {
    Map<Long, Event> newest = new TreeMap<>();
    events.forEach(event -> newest.merge(event.id(), event, (a, b) -> a.seq() > b.seq() ? a : b));
    return rows -> {
      List<Entry> after = new ArrayList<>();
      for (Entry row : rows) {
        Event event = newest.get(row.id());
        if (event == null || event.seq() < row.seq()) {
          after.add(row);
        } else if (!event.gone()) {
          after.add(entryOf(event));
        }
      }
      newest.values().stream()
          .filter(event -> !event.gone() && lacks(rows, event.id()))
          .forEach(event -> after.add(entryOf(event)));
      return after;
    };
  }

  /**
   * Counts a hit for each key, and now and then deletes the rows of the other keys that have many.
   */
  private void merge() {
    List<Entry> source = entries();
    boolean bySource = world.chance(0.3);
    change(
        "merge " + source + (bySource ? " by source" : ""),
        rows ->
            Stream.concat(
                    rows.stream()
                        .filter(row -> !(bySource && lacks(source, row.id()) && row.hits() > 1))
                        .map(row -> lacks(source, row.id()) ? row : hit(row)),
                    source.stream().filter(row -> lacks(rows, row.id())))
                .toList(),
        () ->
            table()
                .write()
                .executing(
                    Statement.parse(
                            "MERGE INTO t USING s ON t.id = s.id WHEN MATCHED THEN UPDATE SET hits = t.hits + 1 WHEN NOT MATCHED THEN INSERT *"
                                + (bySource
                                    ? " WHEN NOT MATCHED BY SOURCE AND hits > 1 THEN DELETE"
                                    : ""))
                        .using(() -> Records.rows(source)))
                .commit()
                .write());
  }

  private void update() {
    long id = someKey();
    change(
        "update " + id,
        rows -> rows.stream().map(row -> row.id() == id ? hit(row) : row).toList(),
        () -> table().write().update(Map.of("hits", "hits + 1"), Filter.eq("id", id)).write());
  }

  private void delete() {
    long id = someKey();
    change(
        "delete " + id,
        rows -> rows.stream().filter(row -> row.id() != id).toList(),
        () -> table().write().delete(Filter.eq("id", id)));
  }

  /** An append reads nothing, so it may give a key a second row. */
  private void append() {
    List<Entry> fresh = entries();
    change(
        "append " + fresh,
        rows -> Stream.concat(rows.stream(), fresh.stream()).toList(),
        () -> table().write().append(Records.rows(fresh)));
  }

  private void change(String name, Effect effect, Supplier<WriteResult> work) {
    if (model.gaveUp()) {
      return;
    }
    commit(
        name,
        operation -> {
          model.expect(operation, effect);
          WriteResult result;
          try {
            result = work.get();
          } catch (ConflictException conflict) {
            // All but a compaction carry on by themselves after a lost race.
            world.require(
                name.equals("compact"),
                Invariant.WORK_GETS_DONE,
                () -> operation + " gave up: " + conflict.getMessage());
            throw conflict;
          }
          world.require(
              result.commit().isEmpty()
                  ? model.isIdleSince(operation.headAtStart, effect)
                  : result.rowsAdded() - result.rowsRemoved()
                      == model.at(result.version()).size() - model.at(result.version() - 1).size(),
              Invariant.COMMITS_ARE_SERIALIZABLE,
              () -> operation + " reported " + result);
          return result.commit();
        });
  }

  /**
   * Returns events in no order. A key may have several, and some are older than the table's rows.
   */
  private List<Event> events() {
    List<Event> events = new ArrayList<>();
    for (int left = world.random().nextInt(1, 7); left > 0; left--) {
      long seq = model.nextSeq();
      events.add(
          world.random().nextInt(events.size() + 1),
          new Event(someKey(), someDay(), world.chance(0.2) ? -seq : seq, 0, world.chance(0.2)));
    }
    return events;
  }

  private List<Entry> entries() {
    Map<Long, Entry> byKey = new TreeMap<>();
    events().forEach(event -> byKey.put(event.id(), entryOf(event)));
    return List.copyOf(byKey.values());
  }

  private long someKey() {
    return world.random().nextInt(KEYS);
  }

  private LocalDate someDay() {
    return LocalDate.ofEpochDay(world.now() / World.DAY - (world.chance(0.15) ? 1 : 0));
  }

  private static Entry entryOf(Event event) {
    return new Entry(event.id(), event.day(), event.seq(), event.hits());
  }

  private static Entry hit(Entry row) {
    return new Entry(row.id(), row.day(), row.seq(), row.hits() + 1);
  }

  private static boolean lacks(List<Entry> rows, long id) {
    return rows.stream().noneMatch(row -> row.id() == id);
  }
}
