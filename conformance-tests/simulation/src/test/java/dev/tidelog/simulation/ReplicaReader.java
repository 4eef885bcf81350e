package dev.tidelog.simulation;

import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimeBound;
import java.time.Instant;
import java.util.Optional;

/** Opens the replica at odd moments, as a fail-over would, and compares it with the ledger. */
final class ReplicaReader extends Actor {
  ReplicaReader(Site site) {
    super(site, "standby");
  }

  @Override
  void act() {
    if (world.chance(0.3)) {
      finish();
    }
  }

  @Override
  void finish() {
    Optional<Version> known =
        ledger.from(0).stream()
            .filter(version -> ledger.hasCommit(site.replica(), version.number()))
            .reduce((older, newer) -> newer);
    if (known.isEmpty()) {
      return;
    }
    long newest = known.get().number();
    Version asked = ledger.at(world.random().nextLong(newest + 1));
    attempt(
        "failOver " + newest + " " + asked.number(),
        operation -> {
          Table replica = Table.open(site.replica().root().toString(), machine.options());
          Snapshot latest = replica.latest();
          Reader.requireTrue(latest, site);
          world.require(
              latest.version() >= newest,
              Invariant.A_REPLICA_IS_A_VALID_TABLE,
              () -> operation + " found only " + latest);
          if (asked.isStamped()) {
            CommitTime found =
                replica.resolve(Instant.ofEpochMilli(asked.stamp()), TimeBound.AT_OR_BEFORE);
            world.require(
                found.version() == asked.number(),
                Invariant.A_TIME_KEEPS_ITS_ANSWER,
                () -> operation + " gave " + found);
          }
        },
        code ->
            (code == ErrorCode.TIME_BEFORE_EARLIEST
                    || code == ErrorCode.VERSION_UNAVAILABLE
                    || (code == ErrorCode.CORRUPT_LOG && site.watch().manifestWentBack()))
                && asked.number() < custody.retainedFrom());
  }
}
