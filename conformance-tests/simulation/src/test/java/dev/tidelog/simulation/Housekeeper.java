package dev.tidelog.simulation;

import dev.tidelog.Maintenance;
import dev.tidelog.Retention;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.housekeeping.DeletionReport;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import java.time.LocalDate;
import java.util.Set;
import java.util.function.Function;

/** Runs cleanup, vacuum and retention. {@link Custody} judges what it deletes. */
final class Housekeeper extends Actor {
  private static final int DAYS_KEPT = 1;

  Housekeeper(Site site, String name) {
    super(site, name);
  }

  @Override
  void act() {
    switch (world.random().nextInt(7)) {
      case 0, 1, 2 -> cleanUp();
      case 3 -> vacuum();
      case 4 -> retain();
      default -> {}
    }
  }

  @Override
  void finish() {
    if (world.chance(0.3)) {
      cleanUp();
    } else if (world.chance(0.3)) {
      vacuum();
    }
  }

  private void cleanUp() {
    delete("cleanup", Maintenance::cleanup);
  }

  private void vacuum() {
    delete("vacuum", Maintenance::vacuum);
  }

  private void delete(String name, Function<Maintenance, DeletionReport> run) {
    attempt(
        name,
        operation -> {
          DeletionReport report = run.apply(Maintenance.of(table()));
          world.require(
              report.failed().isEmpty() || operation.metFault,
              Invariant.ERRORS_ARE_HONEST,
              () -> operation + " failed on " + report.failed());
        },
        code ->
            (code == ErrorCode.CONFLICT && wasOvertaken())
                || (code == ErrorCode.UNSAFE_OPERATION
                    && custody.hasLatePinSince(machine.operation().headAtStart)));
  }

  private void retain() {
    if (!world.scenario().has(Scenario.Trait.RETENTION)) {
      return;
    }
    attempt(
        "retain",
        unused -> Retention.of(table()).run(RetentionPolicy.keep(DAYS_KEPT, Granularity.DAY)),
        code -> false);
    Operation operation = machine.operation();
    LocalDate boundary = LocalDate.ofEpochDay(operation.latestReading / World.DAY - DAYS_KEPT);
    for (long version : operation.versions) {
      Set<String> dropped = ledger.at(version).removed();
      world.count("partition files dropped");
      world.require(
          dropped.stream().allMatch(path -> Writer.dayOf(path).isBefore(boundary)),
          Invariant.RETENTION_DROPS_ONLY_THE_EXPIRED,
          () -> operation + " dropped " + dropped + " with the boundary " + boundary);
    }
  }
}
