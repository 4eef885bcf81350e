package dev.tidelog.internal.recovery;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.RecordFile;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.LogState;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a replica was last known to hold all that its source had. A copy reads its clock before it
 * looks at the source, and writes this record once it has brought over all that it saw, so the time
 * errs only towards the past.
 *
 * @param version the replica's latest version then
 * @param commitSha256 that version's hash, unless only a checkpoint is left of it
 * @param glance digests of both logs' listings, while it holds that an unchanged listing means
 *     nothing new
 */
public record RecoveryPoint(
    String tableId,
    long version,
    @Nullable String commitSha256,
    Instant currentAt,
    @Nullable Digests glance) {
  /** The option that states how far the clocks of writers, copies and monitors may disagree. */
  public static final String MAX_CLOCK_SKEW = "tidelog.maxClockSkewMillis";

  public static final RecordFile FILE = RecordFile.named("current.json", 1 << 16);

  /** What the two logs looked like. */
  public record Digests(String source, String replica) {}

  /** Returns the record as it is stored, which may be about another history. */
  public static Optional<RecoveryPoint> read(TableRoot replica) {
    return FILE.read(replica)
        .flatMap(
            json -> {
              String tableId = json.text("tableId");
              Long version = json.number("version");
              Long millis = json.number("currentAt");
              String source = json.text("sourceListing");
              String own = json.text("replicaListing");
              return tableId == null || version == null || version < 0 || millis == null
                  ? Optional.empty()
                  : Optional.of(
                      new RecoveryPoint(
                          tableId,
                          version,
                          json.text("commitSha256"),
                          Instant.ofEpochMilli(millis),
                          source == null || own == null ? null : new Digests(source, own)));
            });
  }

  /** Tells whether a replica still has the history that this record is about. */
  public boolean holdsFor(LogState head) {
    if (!tableId.equals(head.metadata().id()) || version > head.version()) {
      return false;
    }
    Optional<String> hash = head.log().sha256(version);
    return hash.isEmpty()
        ? version < head.version() || commitSha256 == null
        : hash.get().equals(commitSha256);
  }

  /** Returns the recorded time, less what the clocks may disagree by. */
  public Instant assured(Environment environment) {
    String skew = environment.conf().getOrDefault(MAX_CLOCK_SKEW, "0");
    if (!skew.matches("\\d{1,12}")) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          MAX_CLOCK_SKEW + " is '" + skew + "'. Give a whole number of milliseconds.");
    }
    return currentAt.minusMillis(Long.parseLong(skew));
  }

  public RecoveryPoint renewed(Instant time) {
    return new RecoveryPoint(tableId, version, commitSha256, time, glance);
  }

  /** Writes the record. The one before it stays true, so a store's failure is only a warning. */
  public void write(TableRoot replica) {
    try {
      FILE.write(
          replica,
          RecordFile.blank()
              .with("tableId", tableId)
              .with("version", version)
              .with("commitSha256", commitSha256)
              .with("currentAt", currentAt.toEpochMilli())
              .with("sourceListing", glance == null ? null : glance.source)
              .with("replicaListing", glance == null ? null : glance.replica));
    } catch (TidelogException failure) {
      if (failure.code() != ErrorCode.STORAGE_FAILURE || Thread.currentThread().isInterrupted()) {
        throw failure;
      }
      Warnings.warn("The replica's recovery point was not moved on. " + failure.getMessage());
    }
  }
}
