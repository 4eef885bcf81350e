package dev.tidelog.simulation;

import dev.tidelog.Maintenance;
import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Depth;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The last act of an operator run: the standby defends itself against its source, or a table is
 * restored to an instant.
 */
final class Defences {
  private static final Duration WINDOW = Duration.ofDays(20);

  private final Deployment deployment;
  private final World world;
  private final CommandRunner runner;
  private final Location primary;
  private final Location replica;

  Defences(Deployment deployment, CommandRunner runner) {
    this.deployment = deployment;
    this.world = deployment.world;
    this.runner = runner;
    this.primary = deployment.primary;
    this.replica = deployment.standby();
  }

  /** Plays one act. {@code outage} lets the primary go on, and expire its log and files. */
  void play(Runnable outage) {
    if (world.chance(0.2)) {
      new CloneDrill(deployment, runner).play();
    }
    if (!replica.isReplica()
        || replica.head() != primary.head()
        || deployment.catalog.damages > 0) {
      return;
    }
    runner.faultShare = 0.4;
    switch (world.random().nextInt(8)) {
      case 0 -> window(outage);
      case 1 -> pin(outage);
      case 2 -> appendOnly();
      case 3, 4 -> restore();
      default -> {}
    }
  }

  private void window(Runnable outage) {
    outage.run();
    // The outage can have another engine clean the replica's own log.
    Map<Long, List<Long>> before = readable();
    for (int i = 0; i < 2; i++) {
      copy(replication().withPruneAfter(WINDOW));
      world.scheduler().pause(WINDOW.toMillis() / 3);
    }
    before.forEach((version, rows) -> requireRows(version, rows, "within the replica's window"));
    world.scheduler().pause(WINDOW.toMillis() / 2);
    if (copy(replication().withPruneAfter(WINDOW))
        .value()
        .filter(report -> !report.pruned().isEmpty())
        .isPresent()) {
      world.count("operator: pruned after the window");
    }
  }

  private void pin(Runnable outage) {
    long version = Math.max(0, replica.head().number() - world.random().nextInt(3));
    Optional<List<Long>> rows = deployment.inspector.rows(replica, version);
    boolean pinned =
        onReplica(
                "replica pin", table -> Maintenance.of(table).pin("own", table.atVersion(version)))
            .value()
            .isPresent();
    outage.run();
    // Another engine's cleanup of the replica does not know the pin.
    boolean taken = rows.isPresent() && deployment.inspector.rows(replica, version).isEmpty();
    copy(replication().withPrune());
    onReplica("maintain", table -> Maintenance.of(table).maintain());
    if (pinned && !taken) {
      requireRows(version, rows.orElse(List.of(-1L)), "under the replica's pin");
    }
  }

  private void appendOnly() {
    if (copy(replication().withAppendOnly()).value().isEmpty()) {
      return;
    }
    Location struck = deployment.pick(0.7);
    world.oneOf(List.of(Damage.values())).strike(deployment, struck);
    Map<String, Volume.Blob> before = replica.volume.under("");
    before
        .keySet()
        .removeIf(path -> path.startsWith("_tidelog/") || path.startsWith("_delta_log/_"));
    primary.commits.forEach(
        (version, commit) -> {
          if (commit.condition() == Catalog.Condition.EDITED) {
            deployment.catalog.accepted.add(version);
          }
        });
    for (long version : List.copyOf(deployment.catalog.accepted)) {
      runner.run(
          "accept",
          primary + " " + version,
          CommandRunner.Effect.TRANSFERS,
          () -> Recovery.at(primary.uri(), deployment.machine.options()).accept(version));
    }
    copy(world.chance(0.5) ? replication() : replication().withResync());
    runner.run(
        "repair from",
        "append-only",
        CommandRunner.Effect.TRANSFERS,
        () ->
            Recovery.at(replica.uri(), deployment.machine.options())
                .repairFrom(primary.uri(), Depth.CONTENT));
    world.count("operator: append-only judged");
    before.forEach(
        (path, file) ->
            world.require(
                replica
                    .volume
                    .file(path)
                    .filter(now -> Arrays.equals(now.bytes, file.bytes))
                    .isPresent(),
                Invariant.A_REPLICA_DEFENDS_ITSELF,
                () -> path + " was changed in an append-only replica"));
  }

  private void restore() {
    Revision wanted =
        primary.head().at(Math.max(0, primary.head().number() - world.random().nextInt(4)));
    if (!wanted.version.isStamped() || !primary.head().version.requiresStamp()) {
      return;
    }
    Instant instant = Instant.ofEpochMilli(wanted.version.stamp());
    Location source = deployment.pick(0.5);
    long changes = primary.changes + replica.changes;
    // Naming the other site as the new place is a slip.
    restore(source, deployment.otherThan(source).uri(), instant);
    CommandRunner.Result<CopyReport> result =
        restore(source, deployment.spare.root().toString(), instant);
    if (result.operation().metFault) {
      runner.faultShare = 0;
      result = restore(source, deployment.spare.root().toString(), instant);
    }
    Optional<List<Long>> rows = deployment.inspector.rows(deployment.spare, Inspector.LATEST);
    CommandRunner.Result<CopyReport> last = result;
    boolean isExcused =
        last.error().filter(error -> error.code() == ErrorCode.TIME_BEFORE_EARLIEST).isPresent()
            || deployment.inspector.rows(source, wanted.number()).isEmpty();
    world.require(
        last.value().isPresent() ? rows.equals(Optional.of(wanted.rows())) : isExcused,
        Invariant.A_RESTORE_IS_TRUE,
        () -> last + " gave " + rows + " for " + wanted);
    world.require(
        primary.changes + replica.changes == changes,
        Invariant.A_RESTORE_IS_TRUE,
        () -> last + " changed a site");
  }

  private CommandRunner.Result<CopyReport> restore(
      Location source, String target, Instant instant) {
    return runner.run(
        "copy as of",
        source + " " + target + " " + instant,
        CommandRunner.Effect.TRANSFERS,
        Replication.between(source.uri(), target, deployment.machine.options()).asOf(instant)
            ::copy);
  }

  /** Returns the rows of the replica's newest versions that read. */
  private Map<Long, List<Long>> readable() {
    Map<Long, List<Long>> rows = new TreeMap<>();
    for (long version = Math.max(0, replica.head().number() - 3);
        version <= replica.head().number();
        version++) {
      Optional<List<Long>> there = deployment.inspector.rows(replica, version);
      if (there.isPresent()) {
        rows.put(version, there.get());
      }
    }
    return rows;
  }

  private void requireRows(long version, List<Long> rows, String why) {
    world.require(
        deployment.inspector.rows(replica, version).equals(Optional.of(rows)),
        Invariant.A_REPLICA_DEFENDS_ITSELF,
        () -> "version " + version + " no longer reads " + why);
  }

  private CommandRunner.Result<?> onReplica(String name, Function<Table, ?> work) {
    return runner.run(
        name,
        replica.name,
        CommandRunner.Effect.WRITES,
        () -> {
          try (Table table = Table.open(replica.uri(), deployment.machine.options())) {
            return work.apply(table);
          }
        });
  }

  private CommandRunner.Result<CopyReport> copy(Replication replication) {
    return runner.run("copy", "with a defence", CommandRunner.Effect.TRANSFERS, replication::copy);
  }

  private Replication replication() {
    return Replication.between(primary.uri(), replica.uri(), deployment.machine.options());
  }
}
