package dev.tidelog.simulation;

import dev.tidelog.Replication;
import dev.tidelog.error.ErrorCode;

/** Copies the table to its replica. {@link ReplicaWatch} judges each step. */
final class Copier extends Actor {
  Copier(Site site) {
    super(site, "copier");
  }

  @Override
  void act() {
    if (world.chance(0.4)) {
      copy(world.chance(0.3) ? replication().withPrune() : replication());
    }
  }

  @Override
  void finish() {
    copy(replication());
  }

  private void copy(Replication replication) {
    attempt(
        "copy",
        operation -> {
          long reached = replication.copy().version();
          world.require(
              reached >= operation.headAtStart && ledger.hasCommit(site.replica(), reached),
              Invariant.WORK_GETS_DONE,
              () -> operation + " reported version " + reached + " of " + operation.headAtStart);
        },
        code ->
            (code == ErrorCode.CORRUPT_DATA && custody.hasForfeits())
                || (code == ErrorCode.REPLICA_DIVERGED && site.watch().manifestWentBack()));
  }

  private Replication replication() {
    return Replication.between(
        site.source().root().toString(), site.replica().root().toString(), machine.options());
  }
}
