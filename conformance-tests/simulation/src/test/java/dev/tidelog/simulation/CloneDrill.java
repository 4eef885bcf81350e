package dev.tidelog.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.Recovery;
import dev.tidelog.Replication;
import dev.tidelog.TableOptions;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.recovery.CopyReport;
import dev.tidelog.recovery.Depth;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a replica of a shallow clone under faults, and fails over after losing both the clone and
 * its parent.
 */
final class CloneDrill {
  private final Deployment deployment;
  private final World world;
  private final CommandRunner runner;
  private final Volume replica;
  private final Operation engine;

  /** The rows of each version of the clone. */
  private final List<List<Long>> versions = new ArrayList<>();

  private boolean isMaterialized;

  CloneDrill(Deployment deployment, CommandRunner runner) {
    this.deployment = deployment;
    this.world = deployment.world;
    this.runner = runner;
    this.replica = deployment.cloneReplica;
    this.engine = new Operation("other engine", "clone", world.now(), -1);
  }

  void play() {
    runner.faultShare = 0.5;
    commit(OtherEngine.header("clone", Map.of(), world.now()), List.of());
    for (int round = 0; round < 3 && !world.hasFailed(); round++) {
      borrowOrDrop();
      copy(world.chance(0.6));
      verify();
    }
    runner.faultShare = 0;
    copy(!isMaterialized);
    deployment
        .elsewhere
        .under("")
        .keySet()
        .forEach(path -> deployment.elsewhere.delete(path, engine));
    runner.faultShare = 0.7;
    promote();
    runner.faultShare = 0;
    requireDone(promote());
    Optional<List<String>> files = deployment.inspector.files(replica, Inspector.LATEST);
    world.require(
        rowsAlone().equals(Optional.of(latest()))
            && files.orElseThrow().stream().allMatch(replica::has),
        Invariant.NO_ROW_IS_LOST,
        () ->
            "the promoted clone reads "
                + rowsAlone()
                + " from "
                + files
                + ", and its source had "
                + latest());
    world.count("operator: clone stands alone");
  }

  private void borrowOrDrop() {
    List<Long> rows = new ArrayList<>(latest());
    String actions = "";
    if (!rows.isEmpty() && world.chance(0.4)) {
      actions =
          "{\"remove\":{\"path\":\""
              + deployment.elsewhere.root()
              + pathOf(rows.remove(0))
              + "\",\"dataChange\":true}}\n";
    }
    long row = SampleFiles.FIRST_ROW + versions.size();
    byte[] data = SampleFiles.bytesOf(row);
    deployment.elsewhere.put(pathOf(row), data, engine);
    rows.add(row);
    commit(
        actions
            + OtherEngine.addAction(
                    OtherEngine.batchPath(OtherEngine.FIRST_DAY, 1), data.length, world.now())
                .replace(
                    "\"path\":\"",
                    "\"path\":\"" + deployment.elsewhere.root() + "parent-" + row + "/"),
        rows);
  }

  /** Each parent's file has the same name. */
  private static String pathOf(long row) {
    return "parent-" + row + "/" + OtherEngine.batchPath(OtherEngine.FIRST_DAY, 1);
  }

  private void commit(String actions, List<Long> rows) {
    world.scheduler().pause(2_000);
    deployment.clone.put(LogName.commit(versions.size()), actions.getBytes(UTF_8), engine);
    versions.add(rows);
  }

  private void copy(boolean materializes) {
    Replication plain = world.chance(0.4) ? replication().withPrune() : replication();
    CommandRunner.Result<CopyReport> result =
        runner.run(
            "copy of a clone",
            materializes ? "materialize" : "",
            CommandRunner.Effect.TRANSFERS,
            (materializes ? plain.withMaterialize() : plain)::copy);
    requireDone(result);
    isMaterialized |= materializes && result.value().isPresent();
    // From then on it holds at every instant, however a later copy ends.
    world.require(
        !isMaterialized || rowsAlone().filter(versions::contains).isPresent(),
        Invariant.A_COPY_EQUALS_ITS_SOURCE,
        () -> result + " left a replica that needs the parent");
  }

  private void verify() {
    Depth depth = world.oneOf(List.of(Depth.values()));
    runner
        .run(
            "verify of a clone",
            depth.name(),
            CommandRunner.Effect.READS,
            () -> replication().verify(depth))
        .value()
        .ifPresent(
            report ->
                world.require(
                    report.isOk() == rowsAlone().isPresent(),
                    Invariant.VERDICTS_ARE_TRUE,
                    () ->
                        "verify found "
                            + report.findings()
                            + " in a clone's replica that alone reads as "
                            + rowsAlone()));
  }

  private CommandRunner.Result<Long> promote() {
    return runner.run(
        "promote of a clone",
        "",
        CommandRunner.Effect.TRANSFERS,
        Recovery.at(replica.root().toString(), options())::promote);
  }

  private void requireDone(CommandRunner.Result<?> result) {
    world.require(!result.wasRefused(), Invariant.WORK_GETS_DONE, result::toString);
  }

  /** The inspector can reach no store but the replica's. */
  private Optional<List<Long>> rowsAlone() {
    return deployment.inspector.rows(replica, Inspector.LATEST);
  }

  private List<Long> latest() {
    return versions.get(versions.size() - 1);
  }

  private Replication replication() {
    return Replication.between(
        deployment.clone.root().toString(), replica.root().toString(), options());
  }

  private TableOptions options() {
    return deployment.machine.options(Map.of(TableRoot.ALLOW_FOREIGN_FILES, "true"));
  }
}
