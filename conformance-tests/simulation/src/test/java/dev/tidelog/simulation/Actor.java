package dev.tidelog.simulation;

import dev.tidelog.Table;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Commit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A process that works on the table in each day's rush, through a handle that it keeps open. */
abstract class Actor {
  final Site site;
  final World world;
  final Ledger ledger;
  final Custody custody;
  final Machine machine;
  private Optional<Table> handle = Optional.empty();

  Actor(Site site, String name) {
    this.site = site;
    this.world = site.world();
    this.ledger = site.ledger();
    this.custody = site.custody();
    this.machine = new Machine(world, name, List.of(site.source(), site.replica()));
  }

  /** Does one thing, chosen by chance. */
  abstract void act();

  /** Does what must succeed now that the faults have stopped and the others are idle. */
  abstract void finish();

  final void live() {
    long end = World.START + world.scenario().days() * World.DAY;
    world.scheduler().pause(world.untilRush(0));
    while (world.now() < end && !world.hasFailed()) {
      for (int left = world.random().nextInt(4); left > 0 && !world.hasFailed(); left--) {
        if (world.chance(0.15)) {
          handle = Optional.empty();
        }
        act();
        world.scheduler().pause(world.random().nextInt(20));
      }
      world.scheduler().pause(world.untilRush(world.chance(0.85) ? 1 : 3));
    }
  }

  final Table table() {
    if (handle.isEmpty()) {
      handle = Optional.of(Table.open(site.source().root().toString(), machine.options()));
    }
    return handle.get();
  }

  /**
   * Runs an operation, and returns the error that ended it, if any did.
   *
   * @param excused which errors this operation may end with, beyond those that faults explain
   */
  final Optional<ErrorCode> attempt(
      String name, Consumer<Operation> work, Predicate<ErrorCode> excused) {
    Operation operation = machine.begin(name, ledger.head().number());
    String kind = name.split(" ", -1)[0];
    try {
      work.accept(operation);
      world.count("done: " + kind);
    } catch (Crash crash) {
      machine.note("DIES", "");
    } catch (TidelogException error) {
      if (!machine.isDead()) {
        machine.note("FAILS", error.code().name());
        world.count("error: " + error.code());
        world.require(
            isExplained(error.code(), operation) || excused.test(error.code()),
            Invariant.ERRORS_ARE_HONEST,
            () ->
                operation
                    + " failed with "
                    + error.code()
                    + ": "
                    + error.getMessage()
                    + origin(error));
        return Optional.of(error.code());
      }
    } catch (RuntimeException | Error untyped) {
      world.require(
          machine.isDead(),
          Invariant.ERRORS_ARE_HONEST,
          () -> operation + " threw " + untyped + origin(untyped));
    } finally {
      if (machine.isDead()) {
        handle = Optional.empty();
      }
    }
    return Optional.empty();
  }

  /** Runs an operation that makes at most one commit, and holds its answer against the ledger. */
  final void commit(String name, Function<Operation, Optional<Commit>> work) {
    Optional<ErrorCode> error =
        attempt(
            name,
            operation -> requireAsAcknowledged(operation, work.apply(operation)),
            code -> code == ErrorCode.CONFLICT);
    Operation operation = machine.operation();
    operation.refused = error.filter(code -> code != ErrorCode.OUTCOME_UNKNOWN).isPresent();
    world.require(
        !operation.refused || operation.versions.isEmpty(),
        Invariant.NO_REFUSED_COMMIT_APPEARS,
        () -> operation + " was refused with " + error + ", but is version " + operation.versions);
    requireNotDoubled(operation);
  }

  private void requireAsAcknowledged(Operation operation, Optional<Commit> commit) {
    requireNotDoubled(operation);
    operation.refused = commit.isEmpty();
    world.require(
        operation.versions.equals(commit.map(Commit::version).stream().toList()),
        Invariant.NO_ACKNOWLEDGED_COMMIT_IS_LOST,
        () -> operation + " was acknowledged as " + commit + ", but made " + operation.versions);
    for (long number : operation.versions) {
      Version version = ledger.at(number);
      world.require(
          !version.isStamped()
              || commit
                  .map(made -> made.timestamp().toEpochMilli())
                  .equals(Optional.of(version.stamp())),
          Invariant.A_TIME_KEEPS_ITS_ANSWER,
          () -> operation + " was told another time than the log has: " + commit);
    }
  }

  private void requireNotDoubled(Operation operation) {
    world.require(
        operation.versions.size() <= 1,
        Invariant.NO_COMMIT_IS_DOUBLED,
        () -> operation + " made the versions " + operation.versions);
  }

  /** Tells whether a cleanup has passed the version that was the latest when this call began. */
  final boolean wasOvertaken() {
    long head = machine.operation().headAtStart;
    return custody.cleanupReached(head) || head < custody.retainedFrom();
  }

  private boolean isExplained(ErrorCode code, Operation operation) {
    return switch (code) {
      case STORAGE_FAILURE -> operation.metFault;
      case OUTCOME_UNKNOWN ->
          operation.metFault || custody.cleanupReached(operation.oldestTried - 1);
      case VERSION_UNAVAILABLE -> wasOvertaken();
      default -> false;
    };
  }

  /** Returns the innermost frames of a stack trace, on one line. */
  static String origin(Throwable error) {
    return Arrays.stream(error.getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("dev.tidelog"))
        .takeWhile(frame -> !frame.getClassName().startsWith(Actor.class.getName()))
        .limit(9)
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .collect(Collectors.joining(" < ", " [", "]"));
  }
}
