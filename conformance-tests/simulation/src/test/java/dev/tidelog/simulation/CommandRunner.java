package dev.tidelog.simulation;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Runs one Tidelog command at a time, some of them under faults, and after each holds what must be
 * true after any command: no row is lost, what read before still reads, and one site takes writes.
 */
final class CommandRunner {
  private static final Set<Scenario.Trait> FAULTS =
      EnumSet.of(Scenario.Trait.CRASHES, Scenario.Trait.FAILED_CALLS, Scenario.Trait.FULL_DISK);

  /** What a command does, as far as the model treats it differently. */
  enum Effect {
    /** It may commit, and delete what the table's own log no longer needs. */
    WRITES,
    /** It brings files from elsewhere, so it has no reason to delete a file that no log names. */
    TRANSFERS,
    /** It changes nothing. */
    READS
  }

  /**
   * How a command ended.
   *
   * @param value empty if it failed or crashed
   * @param error empty if it succeeded or crashed
   */
  record Result<T>(Optional<T> value, Optional<TidelogException> error, Operation operation) {
    /** Tells whether it failed although no fault struck it. */
    boolean wasRefused() {
      return error.isPresent() && !operation.metFault;
    }

    @Override
    public String toString() {
      return operation
          + error.map(e -> " failed with " + e.code() + ": " + e.getMessage()).orElse("");
    }
  }

  /** The share of commands during which faults may strike. */
  double faultShare = 0.3;

  private final Deployment deployment;
  private final World world;
  private final Catalog catalog;

  CommandRunner(Deployment deployment) {
    this.deployment = deployment;
    this.world = deployment.world;
    this.catalog = deployment.catalog;
  }

  /**
   * Runs a command, and judges what it left.
   *
   * @param name what it is counted as
   * @param arguments what else the trace says of it
   */
  <T> Result<T> run(String name, String arguments, Effect effect, Supplier<T> command) {
    List<Holdings> before = holdings();
    long changes = changes();
    Result<T> result = world.isolated(() -> attempt(name, arguments, command));
    catalog.request = Catalog.Request.NO_CHANGE;
    Operation operation = result.operation();
    world.require(
        effect != Effect.READS || changes() == changes,
        Invariant.VERDICTS_ARE_TRUE,
        () -> operation + " changed a table");
    if (changes() != changes) {
      List<Holdings> after = holdings();
      for (Holdings old : before) {
        requireRowsKept(old, after, effect, operation);
        requireStillReadable(old, effect, operation);
      }
      world.require(
          !deployment.sites.stream().allMatch(Location::isReplica),
          Invariant.ROLES_ARE_RESPECTED,
          () -> operation + " left two read-only tables");
    }
    return result;
  }

  /** Requires that a command which nothing stood in the way of has succeeded. */
  void requireDone(Result<?> result) {
    world.require(
        !result.wasRefused() || catalog.damages > 0, Invariant.WORK_GETS_DONE, result::toString);
  }

  private <T> Result<T> attempt(String name, String arguments, Supplier<T> command) {
    Machine machine = deployment.machine;
    world.scheduler().pause(world.random().nextLong(2_000, World.DAY / 24));
    Operation operation = machine.begin(name + " " + arguments, -1);
    if (world.chance(faultShare)) {
      world.stir(FAULTS);
    }
    Optional<T> value = Optional.empty();
    Optional<TidelogException> error = Optional.empty();
    try {
      value = Optional.of(command.get());
    } catch (TidelogException failure) {
      error = Optional.of(failure);
    } catch (RuntimeException | Error untyped) {
      world.require(
          machine.isDead(),
          Invariant.ERRORS_ARE_HONEST,
          () -> operation + " threw " + untyped + Actor.origin(untyped));
    }
    world.calmDown();
    // A write that the store delayed lands before the operator goes on.
    world.scheduler().drain();
    if (machine.isDead()) {
      machine.note("DIES", "");
      world.count("operator crashed: " + name.split(" ", -1)[0]);
      return new Result<>(Optional.empty(), Optional.empty(), operation);
    }
    Result<T> result = new Result<>(value, error, operation);
    if (error.isPresent()) {
      machine.note("FAILS", error.get().code() + " " + error.get().getMessage());
      world.count("operator error: " + error.get().code());
      world.require(
          hasCause(error.get().code(), operation),
          Invariant.ERRORS_ARE_HONEST,
          () -> result + Actor.origin(result.error().orElseThrow()));
    } else {
      world.count("operator: " + name);
    }
    return result;
  }

  private boolean hasCause(ErrorCode code, Operation operation) {
    return switch (code) {
      case STORAGE_FAILURE -> operation.metFault;
      case CORRUPT_DATA -> catalog.damages > 0;
      case CORRUPT_LOG ->
          catalog.damages > 0 || deployment.sites.stream().anyMatch(Location::hasUnfinishedCopy);
      default -> true;
    };
  }

  private void requireRowsKept(
      Holdings old, List<Holdings> after, Effect effect, Operation operation) {
    Revision head = old.site().head();
    Revision otherHead = deployment.otherThan(old.site()).head();
    for (long row : old.stored()) {
      boolean excused =
          catalog.gapWasFilled
              || catalog.editedAway.contains(row)
              || catalog.erased.contains(row)
              || (!old.setAside().contains(row)
                  && (head.dropped.contains(row)
                      || (effect == Effect.TRANSFERS && otherHead.dropped.contains(row))
                      || movedToDamagedFile(row, old, head)));
      if (excused || (old.holds(row) && after.stream().anyMatch(now -> now.holds(row)))) {
        continue;
      }
      // A copy that dies among vacuumed versions leaves the row in an older version.
      boolean copyDied =
          operation.metFault && old.site().isReplica() && !old.site().harmedFiles(head).isEmpty();
      world.require(
          !old.holds(row) || !wasNamed(row, old) || copyDied,
          Invariant.NO_ROW_IS_LOST,
          () -> operation + " lost row " + row + " of " + old.site() + "'s " + old.head());
      // A file whose commit damage took is known to no log, unless the other fork uses its name.
      boolean isKeptUnnamed =
          effect == Effect.TRANSFERS && catalog.logWasDamaged && !catalog.rivalRows.contains(row);
      if ((old.holds(row) && (wasNamed(row, old) || !catalog.rivalRows.contains(row)))
          || isKeptUnnamed) {
        world.require(
            old.head().dropped.contains(row)
                || after.stream().anyMatch(now -> now.stored().contains(row)),
            Invariant.NO_ROW_IS_LOST,
            () -> operation + " destroyed the last file with row " + row + " at " + old.site());
      }
    }
  }

  /** Where damage broke the log, no command can know the rows of the commits that it took. */
  private boolean wasNamed(long row, Holdings old) {
    return !catalog.logWasDamaged
        || old.setAside().contains(row)
        || deployment.inspector.files(old.files(), Inspector.LATEST).isPresent();
  }

  /** A compaction or a restore can move a row into a file of which damage took the only copy. */
  private static boolean movedToDamagedFile(long row, Holdings old, Revision head) {
    return old.site().harmedFiles(head).values().stream()
        .anyMatch(
            file -> file.wasDamaged && file.rows.contains(row) && file != old.live().get(row));
  }

  /** The latest version and the pinned ones outlive whatever is deleted or replaced. */
  private void requireStillReadable(Holdings old, Effect effect, Operation operation) {
    Location site = old.site();
    Revision head = site.head();
    // A resync that is cut short has set the fork aside, and not yet taken all of it away.
    boolean isBeingResynced =
        site.isReplica()
            && !deployment.otherThan(site).has(head)
            && !site.volume.under("_tidelog/forks/").isEmpty();
    // To a resync, a commit that was edited with no trace is a fork.
    boolean followsAnEdit =
        deployment.sites.stream().anyMatch(any -> any.oldestEdit <= head.number())
            && !old.files()
                .under("_tidelog/forks/")
                .keySet()
                .containsAll(site.volume.under("_tidelog/forks/").keySet());
    boolean switchesHistory =
        effect == Effect.TRANSFERS
            && (!head.includes(old.head()) || isBeingResynced || followsAnEdit);
    if (site.removals == old.removals() || switchesHistory || !catalog.knowsRows()) {
      return;
    }
    Set<Long> promised = new TreeSet<>(head.pinnedVersions());
    promised.retainAll(old.head().pinnedVersions());
    if (head == old.head() || (effect == Effect.WRITES && head.files.equals(old.head().files))) {
      promised.add(Inspector.LATEST);
    }
    for (long version : promised) {
      world.require(
          deployment.inspector.rows(site, version).isPresent()
              || deployment.inspector.rows(old.files(), version).isEmpty(),
          version == Inspector.LATEST
              ? Invariant.NO_ROW_IS_LOST
              : Invariant.PINNED_VERSIONS_STAY_READABLE,
          () ->
              operation
                  + " left "
                  + head.at(version < 0 ? head.number() : version)
                  + " unreadable at "
                  + site);
    }
  }

  private long changes() {
    return deployment.sites.stream().mapToLong(site -> site.changes).sum();
  }

  private List<Holdings> holdings() {
    return deployment.sites.stream().map(site -> Holdings.of(site, catalog)).toList();
  }
}
