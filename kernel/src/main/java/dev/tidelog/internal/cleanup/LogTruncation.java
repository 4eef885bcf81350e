package dev.tidelog.internal.cleanup;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.expiry.DeletionTally;
import dev.tidelog.internal.expiry.LogFolder;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.storage.Entry;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Deletes the log before one version, whatever its age. Its caller answers for pins and holds. */
public final class LogTruncation {
  private final LogState head;
  private final long base;

  /**
   * With a base of 0 there is nothing to do. One after the head stands for a commit that is still
   * to come.
   */
  public LogTruncation(LogState head, long base) {
    this.head = head;
    this.base = base;
  }

  /** Tells whether {@code checkpointProtection} lets every file before the base go. */
  public boolean isAllowed() {
    return new CheckpointProtection(head, base).isOutlived();
  }

  /**
   * Fails unless a checkpoint of the base can be read, and points the hint at it if that is behind.
   */
  public void requireSoundStart() {
    if (base == 0) {
      return;
    }
    CleanupPlan plan =
        CleanupPlan.keeping(head, new LogFolder(head.root(), head.version()), base, Instant.EPOCH)
            .filter(found -> found.base().version() == base)
            .orElseThrow(this::noStart);
    if (head.log().hint().read().orElse(Long.MAX_VALUE) < base) {
      head.log().hint().write(plan.base(), plan.baseActions());
    }
  }

  /** Looks for the checkpoint only now, since a cleanup can take it while it is being read. */
  private TidelogException noStart() {
    return head.log().list(base, base).checkpoints().isEmpty()
        ? new TidelogException(
            ErrorCode.CONFLICT,
            "A cleanup has passed version %d of %s meanwhile. Run this again."
                .formatted(base, head.root()))
        : new TidelogException(
            ErrorCode.CORRUPT_LOG,
            "Version %d of %s has no sound checkpoint, so the log cannot start there. No file was deleted. Run Recovery.repair, and then this again."
                .formatted(base, head.root()));
  }

  /** Returns the files in an order of deletion that leaves no gap. */
  public List<Garbage> files() {
    if (base == 0) {
      return List.of();
    }
    LogFolder folder = new LogFolder(head.root(), head.version());
    // A sidecar or a temporary file from before the base's commit can only be of an older version.
    Instant abandoned = head.log().stat(base).map(Entry::modified).orElse(Instant.MAX);
    return Stream.concat(
            CleanupPlan.expired(head.root(), folder, base, new CheckpointProtection(head, base))
                .stream(),
            CleanupPlan.leftovers(head.root(), folder, base, abandoned).stream())
        .toList();
  }

  /** Deletes the files up to the first that the store keeps, and tells whether all are gone. */
  public boolean delete(DeletionTally tally) {
    return files().stream().allMatch(file -> tally.delete(head.root(), file));
  }
}
