package dev.tidelog.simulation;

import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What the table has promised to keep. Each deletion is judged at the instant when it happens, by
 * the clock of whoever deletes: a process whose clock runs fast cannot know better.
 */
final class Custody implements Volume.Observer {
  private final World world;
  private final Volume volume;
  private final Ledger ledger;
  private final Map<String, Long> pins = new TreeMap<>();
  private final Map<String, Operation> authors = new HashMap<>();
  private final Set<String> withdrawn = new HashSet<>();
  private final Set<String> forfeited = new HashSet<>();
  private final Set<Long> acknowledgedRestores = new HashSet<>();
  private final Set<String> acknowledgedPins = new HashSet<>();
  private long retainedFrom;

  /** The version before which an erasure has given up the history. */
  private long erasedBefore;

  private long cleanedThrough = -1;

  Custody(World world, Volume volume, Ledger ledger) {
    this.world = world;
    this.volume = volume;
    this.ledger = ledger;
  }

  /** Returns the oldest version whose log must still be there. */
  long promisedFrom() {
    return pins.values().stream().reduce(retainedFrom, Math::min);
  }

  /** Returns the oldest version within the log's retention, as far as any cleanup has seen. */
  long retainedFrom() {
    return retainedFrom;
  }

  /**
   * Tells whether a version since this one has a pin that came too late and was not acknowledged.
   */
  boolean hasLatePinSince(long first) {
    return ledger.from(first).stream()
        .flatMap(version -> version.properties().entrySet().stream())
        .filter(property -> property.getKey().startsWith(Curator.PIN_PREFIX))
        .filter(
            pin -> !acknowledgedPins.contains(pin.getKey().substring(Curator.PIN_PREFIX.length())))
        .anyMatch(
            pin -> !ledger.canRebuild(volume, Long.parseLong(pin.getValue().split(":", -1)[1])));
  }

  boolean holdsPin(String name) {
    return pins.containsKey(name);
  }

  /** Tells whether a cleanup has deleted a log file of this version or a later one. */
  boolean cleanupReached(long version) {
    return cleanedThrough >= 0 && cleanedThrough >= version;
  }

  /** Tells whether a committed file was lost within one of the stated limits. */
  boolean hasForfeits() {
    return ledger.from(0).stream().anyMatch(v -> !Collections.disjoint(v.added(), forfeited));
  }

  /** Tells whether a version's log and data are all there. */
  boolean isWhole(long version) {
    return version >= promisedFrom() && ledger.at(version).files().stream().allMatch(volume::has);
  }

  /** Starts to hold the table to a pin that was acknowledged. */
  void pinned(String name, long version) {
    pins.put(name, version);
    acknowledgedPins.add(name);
    requireLogFrom(version, Invariant.PINNED_VERSIONS_STAY_READABLE, "acknowledging " + name);
    requireData(version, Invariant.PINNED_VERSIONS_STAY_READABLE, "acknowledging " + name);
  }

  void release(String name) {
    pins.remove(name);
  }

  /** Starts to hold the table to a restore that was acknowledged. */
  void restored(long version) {
    acknowledgedRestores.add(version);
    if (ledger.head().number() == version) {
      requireData(version, Invariant.RETAINED_VERSIONS_STAY_READABLE, "acknowledging a restore");
    }
  }

  @Override
  public void written(String path, Volume.Blob file, Operation by) {
    if (isData(path)) {
      authors.put(path, by);
    } else if (ledger.head().commit() == file) {
      if (ledger.head().info().object("tidelog").get("erasure") != null) {
        erasedBefore = ledger.head().number();
        retainedFrom = Math.max(retainedFrom, erasedBefore);
      }
      world.require(
          Collections.disjoint(ledger.head().added(), withdrawn),
          Invariant.RETAINED_VERSIONS_STAY_READABLE,
          () -> by + " committed a file that it had deleted");
    }
  }

  @Override
  public void deleted(String path, Volume.Blob file, Operation by) {
    if (isData(path)) {
      judgeData(path, file, by);
    }
    LogName.of(path)
        .filter(name -> !name.isCommit() || ledger.at(name.version()).commit() == file)
        .ifPresent(name -> judgeLog(name, by + " deleted " + path, by));
  }

  private void judgeLog(LogName name, String deed, Operation by) {
    world.count("log file cleaned up");
    cleanedThrough = Math.max(cleanedThrough, name.version());
    long cutoff = by.latestReading - world.scenario().logRetention().toMillis();
    retainedFrom = Math.max(retainedFrom, ledger.heldAt(cutoff));
    requireLogFrom(retainedFrom, Invariant.RETAINED_VERSIONS_STAY_READABLE, deed);
    pins.values()
        .forEach(pin -> requireLogFrom(pin, Invariant.PINNED_VERSIONS_STAY_READABLE, deed));
  }

  private void judgeData(String path, Volume.Blob file, Operation by) {
    world.count("data file deleted");
    long cutoff = by.latestReading - world.scenario().fileRetention().toMillis();
    List<Version> adding = ledger.from(0).stream().filter(v -> v.added().contains(path)).toList();
    boolean unknownToIt = adding.isEmpty() || adding.get(0).number() > by.headAtStart;
    if (unknownToIt && file.oldestSeen <= cutoff) {
      // The stated limit: a write that stays in flight for longer than the vacuum window.
      world.count("file in flight for longer than the window");
      forfeited.add(path);
      return;
    }
    if (adding.isEmpty()) {
      withdrawn.add(path);
    }
    // An erasure may take a file in flight, and must then keep its writer from committing.
    world.require(
        !adding.isEmpty() || authors.get(path) == by || by.name.startsWith("erase"),
        Invariant.RETAINED_VERSIONS_STAY_READABLE,
        () -> by + " deleted " + path + ", which is young enough to be in flight");
    for (Version version : ledger.from(Math.max(erasedBefore, ledger.heldAt(cutoff)))) {
      if (version.files().contains(path) && isOwedToAnUnsettledRestore(adding, version, by)) {
        world.count("restore in flight for longer than its hold");
        forfeited.add(path);
      }
      world.require(
          !version.files().contains(path) || forfeited.contains(path),
          Invariant.RETAINED_VERSIONS_STAY_READABLE,
          () -> by + " deleted " + path + ", which version " + version.number() + " needs");
    }
    pins.values()
        .forEach(
            pin ->
                requireData(pin, Invariant.PINNED_VERSIONS_STAY_READABLE, by + " deleted " + path));
  }

  /**
   * The stated limit: a restore whose hold has lapsed promises nothing until it is acknowledged.
   */
  private boolean isOwedToAnUnsettledRestore(List<Version> adding, Version needing, Operation by) {
    List<Long> restores =
        adding.stream().skip(1).map(Version::number).filter(at -> at <= needing.number()).toList();
    long last = restores.isEmpty() ? -1 : restores.get(restores.size() - 1);
    return last > by.headAtStart
        && !acknowledgedRestores.contains(last)
        && ledger.authorOf(last).mayLookAbandoned(world);
  }

  private void requireLogFrom(long first, Invariant invariant, String deed) {
    world.require(
        ledger.canRebuild(volume, first)
            && ledger.from(first).stream().allMatch(v -> ledger.hasCommit(volume, v.number())),
        invariant,
        () -> "the log from version " + first + " on is incomplete after " + deed);
  }

  private void requireData(long version, Invariant invariant, String deed) {
    for (String path : ledger.at(version).files()) {
      world.require(
          volume.has(path) || forfeited.contains(path),
          invariant,
          () -> "version " + version + " lacks " + path + " after " + deed);
    }
  }

  static boolean isData(String path) {
    return !path.startsWith("_");
  }
}
