package dev.tidelog.simulation;

import dev.tidelog.Maintenance;
import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.history.WriteResult;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.util.List;
import java.util.Map;

/** Creates the table, turns its timestamps on, and pins and restores versions. */
final class Curator extends Actor {
  static final Schema SCHEMA = Schema.parse("id long, day date");
  static final String PIN_PREFIX = "tidelog.pin.";
  static final String TIMESTAMPS = "delta.enableInCommitTimestamps";

  private int pinsMade;

  Curator(Site site) {
    super(site, "curator");
  }

  static TableDefinition definition(Scenario scenario) {
    return TableDefinition.of(SCHEMA)
        .partitionedBy("day")
        .withProperty("delta.checkpointInterval", Integer.toString(scenario.checkpointInterval()))
        .withProperty("delta.logRetentionDuration", scenario.logRetention().toDays() + " days")
        .withProperty(
            "delta.deletedFileRetentionDuration", scenario.fileRetention().toDays() + " days")
        .withProperty(
            "delta.enableExpiredLogCleanup",
            Boolean.toString(scenario.has(Scenario.Trait.AUTOMATIC_CLEANUP)))
        .withProperty(TIMESTAMPS, Boolean.toString(!scenario.has(Scenario.Trait.LATE_TIMESTAMPS)))
        // Setting up a compressor for each tiny page would be most of a run.
        .withProperty("delta.parquet.compression.codec", "uncompressed");
  }

  void create() {
    TableDefinition definition = definition(world.scenario());
    attempt(
        "create",
        unused ->
            Table.create(site.source().root().toString(), definition, machine.options()).close(),
        code -> false);
  }

  @Override
  void act() {
    if (!ledger.head().isStamped() && world.chance(0.4)) {
      attempt("enable", unused -> table().write().set(Map.of(TIMESTAMPS, "true")), code -> false);
    } else if (world.scenario().has(Scenario.Trait.RESTORES) && world.chance(0.3)) {
      restore(someVersion());
    } else if (world.scenario().has(Scenario.Trait.PINS) && world.chance(0.6)) {
      if (pins().isEmpty() || world.chance(0.4)) {
        pin(someVersion());
      } else {
        unpin(world.oneOf(pins()));
      }
    }
  }

  @Override
  void finish() {
    for (String name : pins()) {
      if (custody.holdsPin(name)) {
        attempt(
            "atPin " + name,
            unused -> Reader.requireTrue(Maintenance.of(table()).atPin(name), site),
            code -> false);
      }
    }
  }

  private void pin(long version) {
    String name = "p" + pinsMade++;
    attempt(
        "pin " + name + " " + version,
        unused -> {
          Maintenance.of(table()).pin(name, table().atVersion(version));
          custody.pinned(name, version);
        },
        code -> mayRefuse(code, version));
  }

  private void unpin(String name) {
    custody.release(name);
    attempt(
        "unpin " + name,
        unused -> Maintenance.of(table()).unpin(name),
        code -> code == ErrorCode.INVALID_INPUT && !pins().contains(name));
  }

  private void restore(long version) {
    attempt(
        "restore " + version,
        operation -> {
          WriteResult result = table().write().restore(table().atVersion(version));
          world.require(
              ledger.at(result.version()).files().equals(ledger.at(version).files()),
              Invariant.COMMITS_ARE_SERIALIZABLE,
              () -> operation + " left other files in version " + result.version());
          operation.versions.forEach(custody::restored);
        },
        code ->
            mayRefuse(code, version)
                || (code == ErrorCode.OUTCOME_UNKNOWN
                    && machine.operation().mayLookAbandoned(world)));
  }

  private boolean mayRefuse(ErrorCode code, long version) {
    return code == ErrorCode.CONFLICT
        || (code == ErrorCode.VERSION_UNAVAILABLE && !custody.isWhole(version));
  }

  /** Favours the versions that are about to be deleted. */
  private long someVersion() {
    List<Version> candidates = ledger.from(custody.promisedFrom() - 2);
    return world
        .oneOf(world.chance(0.5) ? candidates : candidates.stream().limit(5).toList())
        .number();
  }

  private List<String> pins() {
    return ledger.head().properties().keySet().stream()
        .filter(key -> key.startsWith(PIN_PREFIX))
        .map(key -> key.substring(PIN_PREFIX.length()))
        .sorted()
        .toList();
  }
}
