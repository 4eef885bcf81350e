package dev.tidelog.simulation;

import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Warehouse;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.RepairReport;
import dev.tidelog.recovery.TableResult;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Copy, promote and repair, rightly and by mistake, each with what must hold after it. */
final class RecoveryCommands {
  /** An option of a copy. */
  enum Option {
    PRUNE,
    RESYNC,
    FORCE
  }

  private final Deployment deployment;
  private final World world;
  private final Catalog catalog;
  private final CommandRunner runner;

  RecoveryCommands(Deployment deployment, CommandRunner runner) {
    this.deployment = deployment;
    this.world = deployment.world;
    this.catalog = deployment.catalog;
    this.runner = runner;
  }

  /** Draws options, with a given chance of a resync. */
  Set<Option> someOptions(double resyncShare) {
    Set<Option> options = EnumSet.noneOf(Option.class);
    for (Option option : Option.values()) {
      if (world.chance(
          switch (option) {
            case PRUNE -> 0.4;
            case RESYNC -> resyncShare;
            case FORCE -> 0.15;
          })) {
        options.add(option);
      }
    }
    return options;
  }

  /** Copies from the primary to the standby. */
  void copy(Set<Option> options) {
    Location source = deployment.primary;
    Location target = deployment.standby();
    boolean forked = !source.head().includes(target.head());
    boolean replicaIsAhead = forked && target.isReplica() && target.head().includes(source.head());
    // After a dead copy and a cleanup, nothing may be left to show where another engine's commit
    // was made.
    boolean isUntraceable =
        target.settled < target.head().number()
            && !"Tidelog".equals(target.head().version.info().text("engineInfo"))
            && !source.commits.containsKey(target.head().number());
    boolean follows = !forked && !isUntraceable && (target.isReplica() || !target.hasTable());
    CommandRunner.Result<CopyReport> result = copy(source.uri(), target.uri(), options);
    if (options.contains(Option.RESYNC) ? !replicaIsAhead : follows) {
      runner.requireDone(result);
    }
    if (result.wasRefused() && forked) {
      world.count("operator: fork refused");
    }
    result
        .value()
        .ifPresent(
            report -> {
              options.forEach(option -> world.count("operator: copy with " + option));
              count("operator: fork set aside", forked && !report.setAside().isEmpty());
              count("operator: files pruned", !report.pruned().isEmpty());
              requireEqual(source, target, result.operation());
            });
  }

  /**
   * Copies from the standby to the primary, which must come to no harm. The one exception is how a
   * drill ends: a resync from the old primary makes that the primary again.
   */
  void copySwapped(Set<Option> options) {
    Location primary = deployment.primary;
    Location standby = deployment.standby();
    if (primary.volume.under("").isEmpty()) {
      // Filling a place that has lost everything is no slip.
      return;
    }
    boolean endsADrill = !standby.isReplica() && options.contains(Option.RESYNC);
    world.count(
        standby.isReplica() ? "slip: copy from the replica" : "slip: copy from the old primary");
    Map<Long, Catalog.LogEntry> commits = new TreeMap<>(primary.commits);
    CommandRunner.Result<CopyReport> result = copy(standby.uri(), primary.uri(), options);
    if (endsADrill && primary.isReplica()) {
      world.count("operator: drill ended");
      deployment.primary = standby;
      result.value().ifPresent(report -> requireEqual(standby, primary, result.operation()));
      return;
    }
    world.require(
        !primary.isReplica() && primary.commits.equals(commits),
        Invariant.ROLES_ARE_RESPECTED,
        () -> result.operation() + " demoted the live primary or changed its commits");
  }

  /** Names a wrong folder as one side of a copy or a repair. */
  void mistake(ForeignFiles.WrongFolder kind) {
    String wrong = deployment.foreign.folders().get(kind).root().toString();
    Location site = deployment.pick(0.5);
    Revision before = site.head();
    world.count("slip: " + kind);
    // Copying or repairing the unrelated table into an empty site would be no mistake.
    switch (world.random().nextInt(site.hasTable() ? 5 : 3)) {
      case 0, 1 -> copy(site.uri(), wrong, someOptions(0.5));
      case 2 -> repairFrom(wrong, site.uri(), Depth.SIZE);
      case 3 -> copy(wrong, site.uri(), someOptions(0.5));
      default -> repairFrom(site.uri(), wrong, Depth.CONTENT);
    }
    world.require(
        site.head() == before,
        Invariant.ROLES_ARE_RESPECTED,
        () -> deployment.machine.operation() + " moved " + site + " to " + site.head());
  }

  /** Promotes a site. It is the primary from the moment that it stops being a replica. */
  void promote(Location site) {
    boolean wasReplica = site.isReplica();

    // The sites' clocks disagree, so the time of a promotion cannot say which came last.
    deployment.machine.skewClock(world.chance(0.3) ? -world.random().nextLong(3 * World.DAY) : 0);
    CommandRunner.Result<Long> result =
        runner.run(
            "promote",
            site.name,
            CommandRunner.Effect.TRANSFERS,
            () ->
                world.isOneIn(2)
                    ? only(Warehouse.at(site.uri(), deployment.machine.options())
                            .promoteDespiteDamage())
                        .version()
                    : recovery(site.uri()).promote());
    deployment.machine.resetClock();
    world.require(
        result.value().isEmpty() || !site.isReplica(),
        Invariant.ROLES_ARE_RESPECTED,
        () -> result + " left a replica");
    if (wasReplica && !site.isReplica()) {
      count("operator: fail back", site == deployment.sites.get(0));
      deployment.primary = site;
      // A copy that died among versions whose files the source had vacuumed left such a head.
      for (RowFile lacking : site.harmedFiles(site.head()).values()) {
        lacking.wasDamaged = true;
        catalog.damages++;
      }
    }
  }

  void repair(Location site) {
    Depth depth = world.oneOf(List.of(Depth.values()));
    keepingGoodCommits(
        site,
        () ->
            runner.run(
                "repair",
                site + " " + depth,
                CommandRunner.Effect.TRANSFERS,
                () -> recovery(site.uri()).repair(depth)));
  }

  CommandRunner.Result<RepairReport> repairFromOther(Location site, Depth depth) {
    return keepingGoodCommits(
        site, () -> repairFrom(site.uri(), deployment.otherThan(site).uri(), depth));
  }

  /** Accepts an edited commit if the site has one, and else its latest. */
  void accept(Location site) {
    long version =
        site.commits.values().stream()
            .filter(commit -> commit.condition() == Catalog.Condition.EDITED)
            .map(commit -> commit.revision().number())
            .findFirst()
            .orElse(Math.max(0, site.head().number()));
    catalog.accepted.add(version);
    keepingGoodCommits(
        site,
        () ->
            runner.run(
                "accept",
                site + " " + version,
                CommandRunner.Effect.TRANSFERS,
                () -> recovery(site.uri()).accept(version)));
  }

  private CommandRunner.Result<RepairReport> keepingGoodCommits(
      Location site, Supplier<CommandRunner.Result<RepairReport>> repair) {
    List<Revision> good =
        site.commits.values().stream()
            .map(Catalog.LogEntry::revision)
            .filter(site::hasGoodCommitOf)
            .filter(revision -> !catalog.accepted.contains(revision.number()))
            .filter(site.head()::includes)
            .toList();
    CommandRunner.Result<RepairReport> result = repair.get();
    for (Revision revision : good) {
      world.require(
          site.hasGoodCommitOf(revision) || catalog.gapWasFilled,
          Invariant.A_REPAIR_RESTORES,
          () ->
              result.operation()
                  + " replaced the good commit of "
                  + revision
                  + " with "
                  + site.commits.get(revision.number()));
    }
    return result;
  }

  private void requireEqual(Location source, Location replica, Operation copy) {
    Revision head = source.head();
    if (catalog.gapWasFilled) {
      return;
    }
    world.require(
        replica.head() == head && replica.isReplica(),
        Invariant.A_COPY_EQUALS_ITS_SOURCE,
        () -> copy + " left " + replica.head() + ", and the source has " + head);
    // A copy does not look again at what it has copied, so damage since then is for verify to find.
    Map<String, RowFile> harmed = replica.harmedFiles(head);
    world.require(
        !catalog.knowsRows() || harmed.values().stream().allMatch(file -> file.wasDamaged),
        Invariant.A_COPY_EQUALS_ITS_SOURCE,
        () -> copy + " left " + harmed.keySet() + " missing or with other content");
    Optional<List<Long>> rows = deployment.inspector.rows(replica, Inspector.LATEST);
    world.require(
        rows.isPresent()
            ? !catalog.knowsRows() || rows.get().equals(head.rows())
            : !harmed.isEmpty() || catalog.logWasDamaged,
        Invariant.A_COPY_EQUALS_ITS_SOURCE,
        () -> copy + " left a replica that reads as " + rows + ", and the source has " + head);
  }

  private CommandRunner.Result<CopyReport> copy(String from, String to, Set<Option> options) {
    Replication replication = Replication.between(from, to, deployment.machine.options());
    for (Option option : options) {
      replication =
          switch (option) {
            case PRUNE -> replication.withPrune();
            case RESYNC -> replication.withResync();
            case FORCE -> replication.withDamagedFilesSkipped();
          };
    }
    Replication chosen = replication;
    // Each site is also a warehouse of one table.
    boolean recursive =
        world.isOneIn(2)
            && deployment.sites.stream().anyMatch(site -> site.uri().equals(from))
            && deployment.sites.stream().anyMatch(site -> site.uri().equals(to));
    deployment.machine.skewClock((world.now() % 3 - 1) * Monitor.MAX_SKEW);
    CommandRunner.Result<CopyReport> result =
        runner.run(
            "copy",
            from + " " + to + " " + options,
            CommandRunner.Effect.TRANSFERS,
            () -> recursive ? only(chosen.recursively().copy()) : chosen.copy());
    deployment.machine.resetClock();
    count("operator: recursive copy", recursive && result.value().isPresent());
    return result;
  }

  private CommandRunner.Result<RepairReport> repairFrom(String table, String from, Depth depth) {
    return runner.run(
        "repair from",
        from + " into " + table + " " + depth,
        CommandRunner.Effect.TRANSFERS,
        () -> recovery(table).repairFrom(from, depth));
  }

  private Recovery recovery(String uri) {
    return Recovery.at(uri, deployment.machine.options());
  }

  private void count(String event, boolean happened) {
    if (happened) {
      world.count(event);
    }
  }

  private static <T> T only(List<TableResult<T>> results) {
    return results.get(0).orElseThrow();
  }
}
