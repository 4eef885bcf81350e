package dev.tidelog.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One call that an actor makes to the kernel, and what the world saw it do. */
final class Operation {
  final String actor;
  final String name;
  final long started;

  /** The table's latest version when the call began. */
  final long headAtStart;

  /** The versions that it made. */
  final List<Long> versions = new ArrayList<>();

  /** The latest time that its clock showed. It may act on that time and on no later one. */
  long latestReading;

  /** The oldest version that it tried to publish. */
  long oldestTried = Long.MAX_VALUE;

  long storeCalls;
  boolean metFault;
  boolean refused;

  /** What must be true of the version before its commit, for that commit to be in order. */
  Predicate<Version> premise = any -> true;

  Operation(String actor, String name, long started, long headAtStart) {
    this.started = started;
    this.actor = actor;
    this.name = name;
    this.headAtStart = headAtStart;
  }

  /** Tells whether the mtimes of its files can make it seem to have died a day ago. */
  boolean mayLookAbandoned(World world) {
    return world.now() - started >= World.DAY
        || world.scenario().has(Scenario.Trait.SCRAMBLED_MTIMES);
  }

  @Override
  public String toString() {
    return actor + "'s " + name;
  }
}
