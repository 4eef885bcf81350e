package dev.tidelog.simulation;

import dev.tidelog.Attestation;
import dev.tidelog.Maintenance;
import dev.tidelog.Records;
import dev.tidelog.Replication;
import dev.tidelog.Table;
import dev.tidelog.recovery.CheckReport;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.VerifyReport;
import dev.tidelog.schema.TableDefinition;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Upserts, merges, updates and deletes race with each other, and with appends, compaction,
 * housekeeping and a copy. {@link KeyedModel} judges the rows of every commit.
 */
final class KeyedRun {
  private final World world;
  private final Site site;
  private final KeyedModel model;
  private final Machine operator;

  KeyedRun(World world) {
    this.world = world;
    this.site = Site.in(world);
    this.model = new KeyedModel(site);
    this.operator = new Machine(world, "operator", List.of(site.source(), site.replica()));
    site.source().observe(model);
  }

  void play() throws InterruptedException {
    Scheduler scheduler = world.scheduler();
    List<Actor> actors = new ArrayList<>();
    for (int i = 0; i <= world.scenario().writers(); i++) {
      actors.add(new KeyedWriter(site, model, "writer" + i));
    }
    actors.add(new Housekeeper(site, "housekeeper"));
    actors.add(new Reader(site, "reader"));
    actors.add(new Copier(site));
    scheduler.spawn(this::create);
    scheduler.run();
    // A stall or a wrong clock outlasts the vacuum window, beyond which nothing is promised of
    // rows.
    world.stir(
        EnumSet.of(Scenario.Trait.CRASHES, Scenario.Trait.FAILED_CALLS, Scenario.Trait.FULL_DISK));
    actors.forEach(actor -> scheduler.spawn(actor::live));
    scheduler.run();
    world.calmDown();
    scheduler.spawn(
        () -> {
          actors.forEach(Actor::finish);
          try {
            if (!world.hasFailed() && !model.gaveUp()) {
              audit();
            }
          } catch (RuntimeException failure) {
            world.require(
                false,
                Invariant.WORK_GETS_DONE,
                () -> "the audit threw " + failure + Actor.origin(failure));
          }
        });
    scheduler.run();
  }

  private void create() {
    Map<String, String> properties =
        new TreeMap<>(Curator.definition(world.scenario()).properties());
    properties.put(Curator.TIMESTAMPS, "true");
    for (String feature : List.of("DeletionVectors", "ChangeDataFeed", "RowTracking")) {
      properties.put("delta.enable" + feature, Boolean.toString(world.chance(0.6)));
    }
    Table.create(
            site.source().root().toString(),
            new TableDefinition(
                Records.schema(KeyedModel.Entry.class), List.of("day"), List.of(), properties),
            operator.options())
        .close();
  }

  /** The replica, an attestation and a vacuum must all hold on what the run has left. */
  private void audit() {
    String source = site.source().root().toString();
    long head = site.ledger().head().number();
    operator.begin("audit", head);
    if (site.ledger().hasCommit(site.replica(), head)) {
      model.requireTrue(site.replica(), head, Invariant.A_COPY_EQUALS_ITS_SOURCE, "the last copy");
      VerifyReport verdict =
          Replication.between(source, site.replica().root().toString(), operator.options())
              .verify(Depth.CONTENT);
      world.require(
          verdict.isOk() || site.watch().manifestWentBack(),
          Invariant.VERDICTS_ARE_TRUE,
          () -> "verify found " + verdict.findings());
    }
    Attestation proof = Attestation.of(source, operator.options());
    try (Table table = Table.open(source, operator.options())) {
      Maintenance.of(table).vacuum();
    }
    CheckReport verdict = proof.check(source, operator.options(), Depth.CONTENT);
    world.require(
        verdict.isOk(),
        Invariant.VERDICTS_ARE_TRUE,
        () -> "the attestation found " + verdict.findings());
    long first =
        Math.max(
            site.custody().promisedFrom(),
            site.ledger().heldAt(world.now() - world.scenario().fileRetention().toMillis()));
    for (Version version : site.ledger().from(first)) {
      model.requireTrue(
          site.source(),
          version.number(),
          Invariant.RETAINED_VERSIONS_STAY_READABLE,
          "the last vacuum");
    }
    world.count("keyed: audited");
  }
}
