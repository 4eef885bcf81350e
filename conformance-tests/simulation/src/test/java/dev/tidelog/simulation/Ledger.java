package dev.tidelog.simulation;

import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.Sha256;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The table's true history: the first file that was ever published under each version's name. It
 * forgets nothing, and judges each commit at the instant when it appears.
 */
final class Ledger implements Volume.Observer {
  private final World world;
  private final Set<Long> deleted = new HashSet<>();
  private final List<Operation> authors = new ArrayList<>();
  private final List<Version> versions = new ArrayList<>();

  Ledger(World world) {
    this.world = world;
  }

  Version head() {
    return versions.isEmpty() ? Version.NONE : versions.get(versions.size() - 1);
  }

  Version at(long number) {
    return versions.get((int) number);
  }

  Operation authorOf(long number) {
    return authors.get((int) number);
  }

  List<Version> from(long number) {
    return versions.subList((int) Math.max(0, number), versions.size());
  }

  /** Returns the version that held at a time, or -1. Versions without a stamp count as ancient. */
  long heldAt(long millis) {
    int number = versions.size() - 1;
    while (number >= 0 && versions.get(number).stamp() > millis) {
      number--;
    }
    return number;
  }

  /** Tells whether a volume holds a version's true commit. */
  boolean hasCommit(Volume in, long number) {
    return in.file(LogName.commit(number))
        .filter(file -> Arrays.equals(file.bytes, at(number).commit().bytes))
        .isPresent();
  }

  /** Tells whether a volume holds the log files from which a version can be rebuilt. */
  boolean canRebuild(Volume in, long number) {
    for (long at = number; at >= 0; at--) {
      if (in.has(LogName.checkpoint(at))) {
        return true;
      } else if (!hasCommit(in, at)) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void written(String path, Volume.Blob file, Operation by) {
    Optional<Long> named = LogName.of(path).filter(LogName::isCommit).map(LogName::version);
    if (named.isEmpty()) {
      return;
    }
    long number = named.get();
    if (number == versions.size()) {
      Version previous = head();
      Version version = previous.next(file);
      versions.add(version);
      authors.add(by);
      by.versions.add(number);
      world.count("commit");
      judgeOrder(previous, version, by);
      judgeTime(previous, version);
    } else if (number < versions.size()) {
      world.count("stray commit in the cleaned range");
      world.require(
          deleted.contains(number),
          Invariant.NO_ACKNOWLEDGED_COMMIT_IS_LOST,
          () -> by + " overwrote version " + number);
    } else {
      world.require(
          false, Invariant.COMMITS_FORM_A_CHAIN, () -> by + " left a gap before " + number);
    }
  }

  @Override
  public void deleted(String path, Volume.Blob file, Operation by) {
    LogName.of(path).filter(LogName::isCommit).ifPresent(name -> deleted.add(name.version()));
  }

  private void judgeOrder(Version previous, Version version, Operation by) {
    world.require(
        !by.refused,
        Invariant.NO_REFUSED_COMMIT_APPEARS,
        () -> by + " was refused, and then became version " + version.number());
    world.require(
        previous.files().containsAll(version.removed()) && by.premise.test(previous),
        Invariant.COMMITS_ARE_SERIALIZABLE,
        () -> by + " became version " + version.number() + " although what it read had changed");
    world.require(
        previous.number() < 0
            || Sha256.of(previous.commit().bytes)
                .equals(version.info().object("tidelog").text(CommitInfo.PREVIOUS_HASH)),
        Invariant.COMMITS_FORM_A_CHAIN,
        () -> "version " + version.number() + " does not carry its predecessor's hash");
  }

  private void judgeTime(Version previous, Version version) {
    world.require(
        version.requiresStamp()
            ? version.stamp() > previous.stamp()
            : !version.isStamped() && !previous.isStamped(),
        Invariant.TIMESTAMPS_RISE,
        () ->
            "version %d has %d after %d"
                .formatted(version.number(), version.stamp(), previous.stamp()));
    if (version.isStamped() && previous.number() >= 0 && !previous.isStamped()) {
      world.count("timestamps turned on");
      Map<String, String> properties = version.properties();
      world.require(
          Long.toString(version.number())
                  .equals(properties.get("delta.inCommitTimestampEnablementVersion"))
              && Long.toString(version.stamp())
                  .equals(properties.get("delta.inCommitTimestampEnablementTimestamp"))
              && (version.stamp() > previous.commit().modified
                  || world.scenario().has(Scenario.Trait.SCRAMBLED_MTIMES)),
          Invariant.TIMESTAMPS_RISE,
          () -> "the enabling version " + version.number() + " is out of step: " + properties);
    }
  }
}
