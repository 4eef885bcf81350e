package dev.tidelog.simulation;

import dev.tidelog.DataFile;
import dev.tidelog.Snapshot;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimeBound;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Asks about versions and times, and compares each answer with the ledger. */
final class Reader extends Actor {
  Reader(Site site, String name) {
    super(site, name);
  }

  @Override
  void act() {
    Version version = world.oneOf(ledger.from(world.chance(0.7) ? custody.promisedFrom() - 3 : 0));
    long near = version.stamp() + world.oneOf(List.of(-1, 0, 0, 1, 5000));
    switch (world.random().nextInt(version.isStamped() ? 7 : 4)) {
      case 0, 1 -> readLatest();
      case 2 -> readVersion(version.number());
      case 3 -> readHistory();
      case 4, 5 -> resolveBefore(near);
      default -> resolveAfter(near);
    }
  }

  @Override
  void finish() {
    readLatest();
    readHistory();
    Version oldest = ledger.at(custody.promisedFrom());
    readVersion(oldest.number());
    if (oldest.isStamped()) {
      resolveBefore(oldest.stamp());
    }
  }

  private void readLatest() {
    attempt(
        "latest",
        operation -> {
          Snapshot latest = table().latest();
          world.require(
              latest.version() >= operation.headAtStart,
              Invariant.NO_ACKNOWLEDGED_COMMIT_IS_LOST,
              () -> operation + " gave " + latest.version() + " after " + operation.headAtStart);
          compare(latest);
        },
        code -> false);
  }

  private void readVersion(long number) {
    attempt("atVersion " + number, unused -> compare(table().atVersion(number)), isGone(number));
  }

  private void compare(Snapshot snapshot) {
    requireTrue(snapshot, site);
  }

  /** Compares a snapshot of the table or of its replica with the ledger. */
  static void requireTrue(Snapshot snapshot, Site site) {
    List<String> files;
    try (Stream<DataFile> live = snapshot.scan().files()) {
      files = live.map(DataFile::path).sorted().toList();
    }
    Version truth = site.ledger().at(snapshot.version());
    site.world()
        .require(
            files.equals(List.copyOf(truth.files()))
                && snapshot.properties().equals(truth.properties()),
            Invariant.READS_ARE_TRUE,
            () ->
                snapshot
                    + " has "
                    + files
                    + " instead of "
                    + truth.files()
                    + ", or other properties");
  }

  private void readHistory() {
    attempt(
        "history",
        operation -> {
          List<Commit> history;
          try (Stream<Commit> commits = table().history()) {
            history = commits.toList();
          }
          for (Commit commit : history) {
            Version truth = ledger.at(commit.version());
            world.require(
                commit.operation().equals(truth.info().text("operation"))
                    && (!truth.isStamped() || commit.timestamp().toEpochMilli() == truth.stamp()),
                Invariant.NO_REFUSED_COMMIT_APPEARS,
                () -> operation + " shows " + commit + " instead of " + truth.info().toJson());
          }
          Set<Long> listed = history.stream().map(Commit::version).collect(Collectors.toSet());
          world.require(
              LongStream.rangeClosed(custody.promisedFrom(), operation.headAtStart)
                  .allMatch(listed::contains),
              Invariant.RETAINED_VERSIONS_STAY_READABLE,
              () -> operation + " shows only " + listed);
        },
        code -> false);
  }

  private void resolveBefore(long millis) {
    resolve(millis, TimeBound.AT_OR_BEFORE, () -> ledger.heldAt(millis));
  }

  private void resolveAfter(long millis) {
    resolve(millis, TimeBound.AT_OR_AFTER, () -> ledger.heldAt(millis - 1) + 1);
  }

  private void resolve(long millis, TimeBound bound, LongSupplier truth) {
    Instant time = Instant.ofEpochMilli(millis);
    boolean afterLatest = millis > ledger.head().stamp();
    long before = ledger.heldAt(millis);
    boolean byFileTime = before < 0 || !ledger.at(before).isStamped();
    attempt(
        "resolve " + bound + " " + time,
        operation -> {
          CommitTime found = table().resolve(time, bound);
          Version answer = ledger.at(found.version());
          world.require(
              millis <= ledger.head().stamp()
                  && (found.version() == truth.getAsLong() || (byFileTime && !answer.isStamped()))
                  && (!answer.isStamped() || found.timestamp().toEpochMilli() == answer.stamp()),
              Invariant.A_TIME_KEEPS_ITS_ANSWER,
              () -> operation + " gave " + found + " instead of version " + truth.getAsLong());
        },
        code ->
            (code == ErrorCode.TIME_AFTER_LATEST && afterLatest)
                || (code == ErrorCode.TIME_BEFORE_EARLIEST && byFileTime)
                || isGone(ledger.heldAt(millis)).test(code));
  }

  private Predicate<ErrorCode> isGone(long version) {
    return code ->
        (code == ErrorCode.VERSION_UNAVAILABLE || code == ErrorCode.TIME_BEFORE_EARLIEST)
            && version < custody.promisedFrom();
  }
}
