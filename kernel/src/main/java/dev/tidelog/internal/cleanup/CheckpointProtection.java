package dev.tidelog.internal.cleanup;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.log.LogState;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * What the table feature {@code checkpointProtection} allows one cleanup. Spark adds it when it
 * drops a feature, so that older readers find a checkpoint after the commits that they cannot read.
 *
 * <p>Checkpoints before the table's boundary go only with all commits before it, and after those. A
 * cleanup that stops short of the boundary takes commits alone, and only if Tidelog knows their
 * features.
 */
final class CheckpointProtection {
  private final LogState head;
  private final long base;
  private final long boundary;

  /** Judges a cleanup that keeps the versions from {@code base} on. */
  CheckpointProtection(LogState head, long base) {
    this.head = head;
    this.base = base;
    Metadata metadata = head.metadata();
    boolean protects =
        head.protocol().supports(TableFeature.CHECKPOINT_PROTECTION)
            && metadata.configuration().containsKey(TableProperties.PROTECTED_BEFORE);
    this.boundary =
        protects
            ? Objects.requireNonNullElse(
                TableProperties.number(metadata, TableProperties.PROTECTED_BEFORE), Long.MAX_VALUE)
            : 0;
  }

  boolean covers(LogFile file) {
    return file.isCheckpoint() && file.version() < boundary;
  }

  /** Tells whether the cleanup takes every version before the boundary. */
  boolean isOutlived() {
    return base >= boundary;
  }

  long oldestKeptCheckpoint() {
    return isOutlived() ? base : 0;
  }

  /** Tells whether the cleanup may run, given the versions that have a commit. */
  boolean allowsCleanup(long[] commits) {
    if (isOutlived()) {
      return true;
    }
    try {
      String table = head.root().toString();
      CommitLog log = head.log();
      log.states()
          .at(log.list(0, base).start().orElse(base))
          .protocol()
          .requireKnownToWriters(table);
      LongStream.of(commits)
          .filter(version -> version < base)
          .boxed()
          .flatMap(version -> log.actions(version).orElse(Stream.empty()))
          .forEach(
              action -> {
                if (action instanceof Protocol protocol) {
                  protocol.requireKnownToWriters(table);
                }
              });
      return true;
    } catch (TidelogException unknown) {
      if (unknown.code() != ErrorCode.UNSUPPORTED_FEATURE) {
        throw unknown;
      }
      return false;
    }
  }
}
