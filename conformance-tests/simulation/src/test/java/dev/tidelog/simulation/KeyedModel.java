package dev.tidelog.simulation;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The rows that each version must have. An operation says beforehand what it does to rows. When its
 * commit appears, that is applied to the rows of the version just before, whatever the operation
 * had read, and the result is held against really reading the table.
 */
final class KeyedModel implements Volume.Observer {
  /** A row. No two events share a {@code seq}, and {@code hits} shows a lost or doubled update. */
  record Entry(long id, LocalDate day, long seq, long hits) {}

  /** What an operation does to the rows of a table. */
  interface Effect extends UnaryOperator<List<Entry>> {}

  static final Comparator<Entry> ORDER =
      Comparator.comparingLong(Entry::seq)
          .thenComparingLong(Entry::id)
          .thenComparingLong(Entry::hits)
          .thenComparing(Entry::day);

  private final Site site;
  private final World world;
  private final Ledger ledger;
  private final Inspector inspector = new Inspector();
  private final Map<Operation, Effect> effects = new HashMap<>();
  private final List<List<Entry>> versions = new ArrayList<>();
  private long events;
  private boolean gaveUp;

  KeyedModel(Site site) {
    this.site = site;
    this.world = site.world();
    this.ledger = site.ledger();
  }

  long nextSeq() {
    return ++events;
  }

  List<Entry> at(long version) {
    return version < 0 ? List.of() : versions.get((int) version);
  }

  void expect(Operation operation, Effect effect) {
    effects.put(operation, effect);
  }

  /** The stated limit: a commit that lands after the vacuum window may name files that are gone. */
  boolean gaveUp() {
    return gaveUp;
  }

  /** Tells whether an effect changes nothing in one of the versions from a given one on. */
  boolean isIdleSince(long first, Effect effect) {
    return versions.stream().skip(first).anyMatch(rows -> sorted(effect.apply(rows)).equals(rows));
  }

  @Override
  public void written(String path, Volume.Blob file, Operation by) {
    Version head = ledger.head();
    if (head.commit() != file) {
      return;
    }
    gaveUp |= world.now() - by.started >= World.DAY / 2;
    versions.add(sorted(effectOf(by, head).apply(at(head.number() - 1))));
    if (head.number() > by.headAtStart + 1 && effects.containsKey(by)) {
      world.count("keyed: followed another commit");
    }
    if (!Collections.disjoint(head.added(), head.removed())) {
      world.count("keyed: deletion vector");
    }
    requireTrue(site.source(), head.number(), Invariant.COMMITS_ARE_SERIALIZABLE, by.toString());
  }

  @Override
  public void deleted(String path, Volume.Blob file, Operation by) {}

  private Effect effectOf(Operation by, Version version) {
    if (!by.name.equals("retain")) {
      return effects.getOrDefault(by, rows -> rows);
    }
    List<LocalDate> dropped = version.removed().stream().map(Writer::dayOf).toList();
    return rows -> rows.stream().filter(row -> !dropped.contains(row.day())).toList();
  }

  /** Reads a version of the table or of its replica, and compares it with the model. */
  void requireTrue(Volume volume, long version, Invariant invariant, String after) {
    Optional<List<Entry>> read =
        inspector.read(
            volume,
            version,
            snapshot -> {
              try (Stream<Entry> rows = snapshot.scan().as(Entry.class)) {
                return sorted(rows.toList());
              }
            });
    world.require(
        gaveUp || read.equals(Optional.of(at(version))),
        invariant,
        () ->
            "after "
                + after
                + ", version "
                + version
                + " of "
                + volume.root()
                + " has "
                + read
                + " instead of "
                + at(version));
  }

  private static List<Entry> sorted(List<Entry> rows) {
    return rows.stream().sorted(ORDER).toList();
  }
}
