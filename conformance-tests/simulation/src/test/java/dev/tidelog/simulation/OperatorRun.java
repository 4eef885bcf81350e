package dev.tidelog.simulation;

import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.RepairReport;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * An operator keeps a table at two sites through fail-overs, outages, damage and slips of their
 * own. Commands run one after another, so each can be judged by what it alone changed.
 */
final class OperatorRun {
  private static final int EPISODES = 12;

  private final World world;
  private final Deployment deployment;
  private final CommandRunner runner;
  private final TableCommands tables;
  private final RecoveryCommands recovery;
  private final Verdicts verdicts;
  private final Erasures erasures;
  private final Monitor monitor;
  private final OtherEngine engine;
  private final Evidence evidence;

  /** The share of writes that the other engine makes. */
  private final double engineShare;

  /** How much more damage may come. Much of it would soon leave no table to work on. */
  private int damagesLeft;

  OperatorRun(World world) {
    this.world = world;
    this.deployment = new Deployment(world);
    this.runner = new CommandRunner(deployment);
    this.tables = new TableCommands(deployment, runner);
    this.recovery = new RecoveryCommands(deployment, runner);
    this.verdicts = new Verdicts(deployment, runner);
    this.erasures = new Erasures(deployment, runner);
    this.monitor = new Monitor(deployment);
    this.engine = new OtherEngine(deployment);
    this.evidence = new Evidence(deployment, runner);
    this.engineShare = world.oneOf(List.of(0.0, 0.4, 0.9));
    this.damagesLeft = world.oneOf(List.of(0, 1, 1, 2, 3));
  }

  void play() {
    setUp();
    int attestedAt = world.random().nextInt(2 * EPISODES);
    for (int i = 0; i < EPISODES && !world.hasFailed(); i++) {
      if (i == attestedAt) {
        evidence.attest(deployment.pick(0.8));
      }
      episode();
      monitor.look();
    }
    if (!world.hasFailed()) {
      finish();
      monitor.look();
      new Defences(deployment, runner).play(this::outage);
    }
  }

  private void setUp() {
    Location primary = deployment.primary;
    if (world.chance(engineShare)) {
      engine.create(primary);
    }
    // A first write that crashed is repeated.
    while (!primary.hasTable() && !world.hasFailed()) {
      runner.requireDone(tables.create(primary.volume));
    }
    write(primary);
    if (world.chance(0.15)) {
      engine.copyFiles(primary, deployment.standby());
      verdicts.verify(primary, deployment.standby(), someDepth());
      // Until a copy takes it over, nothing on disk says which of the two is the primary.
      while (!deployment.standby().isReplica() && !world.hasFailed()) {
        recovery.copy(Set.of(RecoveryCommands.Option.RESYNC));
      }
    } else {
      recovery.copy(Set.of());
    }
  }

  private void episode() {
    if (world.chance(0.02)) {
      erase(deployment.pick(0.8));
    }

    switch (world.random().nextInt(24)) {
      case 0, 1, 2 -> write(deployment.pick(0.75));
      case 3, 4, 5 -> recovery.copy(recovery.someOptions(0.3));
      case 6, 7, 8, 9 -> keepHouse(deployment.pick(0.8));
      case 10, 11 -> outage();
      case 12, 13, 14 -> failOver();
      case 15, 16, 17 -> damage();
      case 18 -> judge();
      case 19 -> repair(deployment.pick(0.5));
      case 20 -> recovery.copySwapped(recovery.someOptions(0.7));
      case 21, 22 -> wrongFolder();
      default -> addForeignFiles(deployment.pick(0.5));
    }
  }

  /** Once the faults end, an undamaged pair can be brought level, and the primary takes writes. */
  private void finish() {
    runner.faultShare = 0;
    evidence.checkAgainst(deployment.pick(0.6));
    tables.appendAfresh();
    recovery.copy(EnumSet.of(RecoveryCommands.Option.RESYNC, RecoveryCommands.Option.PRUNE));
    deployment.sites.forEach(site -> verdicts.requireTrueRows(site, Inspector.LATEST));
    if (world.chance(0.3)) {
      verdicts.verify(deployment.primary, deployment.standby(), Depth.CONTENT);
    }
  }

  private void write(Location site) {
    boolean appends = world.chance(0.8);
    if (world.chance(engineShare)) {
      world.scheduler().pause(world.random().nextLong(2_000, World.DAY / 24));
      if (appends) {
        engine.append(site);
      } else {
        engine.delete(site);
      }
    } else if (appends) {
      tables.append(site);
    } else {
      tables.delete(site);
    }
  }

  private void keepHouse(Location site) {
    switch (world.random().nextInt(11)) {
      case 0 -> tables.vacuum(site);
      case 1 -> tables.cleanUp(site);
      case 2 -> tables.maintain(site);
      case 3 -> tables.retain(site);
      case 4, 5, 6 -> tables.pinOrUnpin(site);
      case 7 -> tables.restore(site);
      case 8 -> tables.compact(site);
      case 9 -> erase(site);
      default -> tables.adopt(site);
    }
  }

  /** Whatever else the operator runs must hold on an erased table. */
  private void erase(Location site) {
    if (world.chance(0.5)) {
      evidence.attest(site);
    }
    if (erasures.erase(site).isPresent()) {
      evidence.checkAgainst(site);
      tables.vacuum(site);
      recovery.copy(recovery.someOptions(0.6));
      judge();
    }
  }

  /** The primary goes on with no copy, for longer than it keeps its log and its removed files. */
  private void outage() {
    Location primary = deployment.primary;
    write(primary);
    write(primary);
    tables.checkpoint(primary);
    waitPastRetention();
    if (world.chance(engineShare / 2)) {
      engine.cleanUp(deployment.pick(0.8));
    } else if (world.chance(0.5)) {
      tables.maintain(primary);
    } else {
      tables.vacuum(primary);
      tables.cleanUp(primary);
    }
    if (!primary.commits.containsKey(deployment.standby().head().number())) {
      world.count("outage: log cleaned past the standby");
    }
  }

  /**
   * The standby takes over, both sites may take writes, and the old primary may be made to follow.
   */
  private void failOver() {
    if (!deployment.standby().isReplica() || world.chance(0.5)) {
      recovery.copy(recovery.someOptions(0.8));
    }
    Location old = deployment.primary;
    if (world.chance(0.7)) {
      write(old);
    }
    recovery.promote(deployment.standby().isReplica() ? deployment.standby() : old);
    if (world.chance(0.8)) {
      write(deployment.primary);
    }
    if (world.chance(0.3)) {
      outage();
    }
    if (world.chance(0.25)) {
      recovery.copySwapped(recovery.someOptions(0.7));
    }
    if (world.chance(0.7)) {
      Revision given = old.head();
      recovery.copy(recovery.someOptions(0.7));
      if (!old.head().includes(given) && old.head() == deployment.primary.head()) {
        evidence.requireRowsInForks(old, given, old.head());
      }
      if (world.chance(0.3)) {
        tables.append(old);
      }
    }
  }

  private void damage() {
    if (damagesLeft == 0) {
      write(deployment.primary);
      return;
    }
    damagesLeft--;
    if (world.chance(0.6)) {
      recovery.copy(recovery.someOptions(0.5));
    } else {
      write(deployment.primary);
    }
    Location site = deployment.pick(0.6);
    Location other = deployment.otherThan(site);
    Revision head = site.head();
    boolean hasTwin =
        deployment.catalog.damages == 0
            && other.head() == head
            && deployment.standby().isReplica()
            && deployment.standby().settled == head.number();
    Damage damage = world.oneOf(List.of(Damage.values()));
    if (!damage.strike(deployment, site)) {
      return;
    }
    hasTwin &= deployment.catalog.damages == 1;
    // With no log and no live file, nothing shows whose folder it is.
    hasTwin &= site.hasTable() || !head.files.isEmpty();
    if (world.chance(hasTwin ? 0.2 : 0.6)) {
      hasTwin = false;
      recovery.copy(recovery.someOptions(0.5));
    }
    if (world.chance(0.8)) {
      judge();
    }
    if (damage.isEdit() && world.chance(0.6)) {
      // The operator takes the wrong side for the damaged one.
      world.count("slip: repair from the damaged site");
      recovery.repairFromOther(other, someDepth());
    }
    if (hasTwin && !damage.isEdit() && world.chance(0.6)) {
      restoreFromTwin(site, head);
    } else if (world.chance(0.5)) {
      repair(site);
    }
  }

  /** One piece of damage, beside a site that has the same versions, must be mended in full. */
  private void restoreFromTwin(Location site, Revision head) {
    CommandRunner.Result<RepairReport> result = recovery.repairFromOther(site, Depth.CONTENT);
    if (!result.operation().metFault) {
      world.count("operator: damage mended");
      world.require(
          site.head() == head
              && deployment.inspector.rows(site, Inspector.LATEST).equals(Optional.of(head.rows())),
          Invariant.A_REPAIR_RESTORES,
          () -> result + " did not bring " + site + " back to " + head + ": " + result.value());
    }
  }

  private void repair(Location site) {
    switch (world.random().nextInt(4)) {
      case 0 -> recovery.repair(site);
      case 1 -> recovery.accept(site);
      default -> recovery.repairFromOther(site, someDepth());
    }
    verdicts.requireTrueRows(site, Inspector.LATEST);
  }

  private void judge() {
    evidence.checkAgainst(deployment.pick(0.6));
    if (world.chance(0.35)) {
      verdicts.check(deployment.pick(0.5), someDepth());
    } else {
      Location source = deployment.pick(0.85);
      verdicts.verify(source, deployment.otherThan(source), someDepth());
    }
  }

  private void wrongFolder() {
    ForeignFiles.WrongFolder kind = world.oneOf(List.of(ForeignFiles.WrongFolder.values()));
    Volume folder = deployment.foreign.folders().get(kind);
    if (world.chance(0.65)) {
      recovery.mistake(kind);
      return;
    }
    world.count("slip: create over " + kind);
    if (tables.create(folder).value().isPresent()) {
      waitPastRetention();
      tables.maintain(folder);
    }
  }

  /** Someone moves old files, or a whole table, into a site's folder. */
  private void addForeignFiles(Location site) {
    if (!site.hasTable()) {
      return;
    }
    if (world.chance(0.5)) {
      deployment.outsideChange("slip", "older file inside a table", site);
      deployment.foreign.addParquetFile(site.volume);
    } else {
      deployment.outsideChange("slip", "table inside a table", site);
      deployment.foreign.addTable(site.volume, "archive/");
    }
  }

  private void waitPastRetention() {
    world.scheduler().pause(world.random().nextLong(3 * World.DAY, 5 * World.DAY));
  }

  private Depth someDepth() {
    return world.chance(0.4) ? Depth.CONTENT : world.oneOf(List.of(Depth.values()));
  }
}
