package dev.tidelog.simulation;

/** The table under test with its replica, and the judges that watch both. */
record Site(
    World world,
    Volume source,
    Volume replica,
    Ledger ledger,
    Custody custody,
    ReplicaWatch watch) {
  static Site in(World world) {
    Volume source = new Volume(world, world.scenario().source(), "source");
    Volume replica = new Volume(world, world.scenario().replica(), "replica");
    Ledger ledger = new Ledger(world);
    Custody custody = new Custody(world, source, ledger);
    source.observe(ledger);
    source.observe(custody);
    ReplicaWatch watch = new ReplicaWatch(world, source, replica, ledger);
    replica.observe(watch);
    return new Site(world, source, replica, ledger, custody, watch);
  }
}
