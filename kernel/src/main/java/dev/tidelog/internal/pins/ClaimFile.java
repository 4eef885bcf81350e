package dev.tidelog.internal.pins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/** A claim that this run has published, and its view of the others. */
public final class ClaimFile {
  private static final String FOLDER = TableRoot.RECORDS + "/intents";
  private static final int MAX_SIZE = 1 << 20;

  /** After this long, by the store's clock, a hold is taken for that of a run that died. */
  private static final Duration HOLD_LAPSES = Duration.ofDays(1);

  /** Another run's claim, which is empty if it is from a later release. */
  private record Other(Entry file, Optional<Claim> claim) {}

  private final TableRoot root;
  private final Claim claim;
  private final String path;

  private ClaimFile(TableRoot root, Claim claim, String path) {
    this.root = root;
    this.claim = claim;
    this.path = path;
  }

  /**
   * Publishes a claim. A full disk has no room for a deleter's, and the deleter is the cure. So
   * there its claim is the name of an empty file in the table's root, which takes no block.
   */
  public static ClaimFile publish(TableRoot root, Claim claim) {
    UUID id = root.environment().newId();
    String json = claim.toJson(root.environment().clock().instant()).toJson() + "\n";
    try {
      return new ClaimFile(root, claim, FOLDER + "/" + id + ".json").write(json.getBytes(UTF_8));
    } catch (TidelogException failure) {
      if (claim.kind() == Claim.Kind.HOLD || failure.code() != ErrorCode.STORAGE_FAILURE) {
        throw failure;
      }
      return new ClaimFile(root, claim, claim.toName(id)).write(new byte[0]);
    }
  }

  private ClaimFile write(byte[] content) {
    try {
      root.deleter().writeRecord(path, Content.of(content));
      return this;
    } catch (TidelogException failure) {
      withdraw();
      throw failure;
    }
  }

  /** Tells whether the claim still stands: another run or a person may have removed it. */
  public boolean stands() {
    return root.stat(path).isPresent();
  }

  /**
   * Fails with {@code CONFLICT} if a deleter may be working on the version that this claim holds.
   */
  void requireNoThreat() {
    for (Other other : others()) {
      if (other.claim().map(theirs -> theirs.threatens(claim.version())).orElse(true)) {
        throw new TidelogException(
            ErrorCode.CONFLICT,
            "A "
                + other
                    .claim()
                    .map(theirs -> theirs.kind().label())
                    .orElse("run of a later release")
                + " may be deleting what version "
                + claim.version()
                + " of "
                + root
                + " needs. Try again when it has ended, or choose a newer version. If that run has died, delete "
                + root.describe(other.file().path())
                + ".");
      }
    }
  }

  /** Returns the versions that are held. Read the latest version only after this. */
  public NavigableSet<Long> heldVersions() {
    NavigableSet<Long> held = new TreeSet<>();
    for (Other other : others()) {
      Claim theirs =
          other
              .claim()
              .orElseThrow(
                  () ->
                      new TidelogException(
                          ErrorCode.UNSAFE_OPERATION,
                          root.describe(other.file().path())
                              + " is from a later release and may protect any version, so nothing was deleted. Upgrade Tidelog, or delete the file if its run has died."));
      if (theirs.kind() == Claim.Kind.HOLD) {
        if (hasLapsed(other.file())) {
          // Its owner, should it still be alive, notices this and checks for itself.
          root.deleter().delete(other.file().path(), Deleter.Reason.OWN_RECORD);
        } else {
          held.add(theirs.version());
        }
      }
    }
    return held;
  }

  /**
   * Returns the held versions without writing anything, for a preview. It judges their age by this
   * process's clock.
   */
  public static NavigableSet<Long> heldVersionsOf(LogState table) {
    Instant lapsed = table.root().environment().clock().instant().minus(HOLD_LAPSES);
    return new ClaimFile(
            table.root(), new Claim(Claim.Kind.HOLD, table.metadata().id(), 0, List.of()), "")
        .others().stream()
            .filter(other -> other.file().modified().isAfter(lapsed))
            .flatMap(other -> other.claim().stream())
            .filter(theirs -> theirs.kind() == Claim.Kind.HOLD)
            .map(Claim::version)
            .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Removes the claims of runs, dead or alive, for which this one has left nothing to delete. */
  public void removeCompleted(Claim done) {
    try {
      for (Other other : others()) {
        if (other.claim().filter(done::completes).isPresent()) {
          root.deleter().delete(other.file().path(), Deleter.Reason.OWN_RECORD);
        }
      }
    } catch (TidelogException failure) {
      Warnings.warn("The intents of earlier runs stay until the next run. " + failure.getMessage());
    }
  }

  /** Removes the claim. One that stays behind is safe, so a failure is only a warning. */
  public void withdraw() {
    try {
      root.deleter().delete(path, Deleter.Reason.OWN_RECORD);
    } catch (TidelogException failure) {
      Warnings.warn("The claim of a finished run stays behind. " + failure.getMessage());
    }
  }

  /** Both times are the store's, so no run's own clock matters. */
  private boolean hasLapsed(Entry hold) {
    return root.stat(path)
        .filter(own -> hold.modified().plus(HOLD_LAPSES).isBefore(own.modified()))
        .isPresent();
  }

  private List<Other> others() {
    List<Other> others = new ArrayList<>();
    for (Entry file : root.list(FOLDER)) {
      if (file.kind() == Entry.Kind.FILE
          && file.name().endsWith(".json")
          && !file.name().startsWith(".")
          && !file.path().equals(path)) {
        read(file)
            .map(json -> new Other(file, Claim.parse(json)))
            .filter(
                other ->
                    other
                        .claim()
                        .map(theirs -> theirs.tableId().equals(claim.tableId()))
                        .orElse(true))
            .ifPresent(others::add);
      }
    }
    root.list(
        "",
        Claim.NAME_PREFIX,
        file -> {
          boolean isClaim = file.name().startsWith(Claim.NAME_PREFIX);
          if (isClaim && !file.path().equals(path)) {
            others.add(new Other(file, Claim.parseName(file.name(), claim.tableId())));
          }
          return isClaim || file.name().compareTo(Claim.NAME_PREFIX) < 0;
        });
    return others;
  }

  /** A claim is published whole, so one that is torn belongs to no living run. */
  private Optional<JsonObject> read(Entry file) {
    Optional<byte[]> bytes = root.readStart(file.path(), MAX_SIZE);
    try {
      return bytes.isEmpty()
          ? Optional.empty()
          : Optional.of(Json.parseObject(new String(bytes.get(), UTF_8)));
    } catch (IOException damaged) {
      Warnings.warn(
          root.describe(file.path()) + " is ignored: " + Json.reason(damaged) + ". Delete it.");
      return Optional.empty();
    }
  }
}
