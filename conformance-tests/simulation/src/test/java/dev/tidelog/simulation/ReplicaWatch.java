package dev.tidelog.simulation;

import java.util.Arrays;

/** Checks after every change to the replica that it is a valid table, were the copy to die now. */
final class ReplicaWatch implements Volume.Observer {
  private final World world;
  private final Volume source;
  private final Volume replica;
  private final Ledger ledger;
  private long latest = -1;
  private long newestManifestWriter;
  private boolean manifestWentBack;

  ReplicaWatch(World world, Volume source, Volume replica, Ledger ledger) {
    this.world = world;
    this.source = source;
    this.replica = replica;
    this.ledger = ledger;
  }

  /** The stated limit: a write of the manifest that failed has landed on top of a later copy's. */
  boolean manifestWentBack() {
    return manifestWentBack;
  }

  @Override
  public void written(String path, Volume.Blob file, Operation by) {
    if (path.equals("_tidelog/replica.json")) {
      manifestWentBack |= by.started < newestManifestWriter;
      newestManifestWriter = Math.max(newestManifestWriter, by.started);
    }
    LogName.of(path)
        .ifPresent(
            name -> {
              latest = Math.max(latest, name.version());
              world.count("log file copied");
              world.require(
                  !name.isCommit() || ledger.hasCommit(replica, name.version()),
                  Invariant.A_REPLICA_IS_A_VALID_TABLE,
                  () -> by + " wrote " + path + ", which never was a version of the source");
              judge(by + " wrote " + path);
            });
  }

  @Override
  public void deleted(String path, Volume.Blob file, Operation by) {
    world.count("file pruned");
    judge(by + " deleted " + path);
  }

  private void judge(String deed) {
    if (latest < 0) {
      return;
    }
    world.require(
        ledger.canRebuild(replica, latest),
        Invariant.A_REPLICA_IS_A_VALID_TABLE,
        () -> "its version " + latest + " cannot be rebuilt after " + deed);
    for (String path : ledger.at(latest).files()) {
      // A version that the source has vacuumed passes through the replica without those files.
      world.require(
          source.file(path).map(original -> isCopied(path, original)).orElse(true),
          Invariant.A_REPLICA_IS_A_VALID_TABLE,
          () -> "its version " + latest + " lacks " + path + " after " + deed);
    }
  }

  private boolean isCopied(String path, Volume.Blob original) {
    return replica.file(path).filter(copy -> Arrays.equals(copy.bytes, original.bytes)).isPresent();
  }
}
