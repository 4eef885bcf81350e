package dev.tidelog.flink;

import dev.tidelog.Snapshot;
import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.Write;
import dev.tidelog.WrittenFiles;
import dev.tidelog.error.ConflictException;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.Collection;
import java.util.Comparator;
import org.apache.flink.api.connector.sink2.Committer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits each checkpoint's files together with its number. A failure fails the job, which then
 * tries the same commit again.
 */
final class CheckpointCommitter implements Committer<PendingCommit> {
  private static final Logger LOG = LoggerFactory.getLogger(CheckpointCommitter.class);

  private final SinkSettings settings;
  private final TableOptions options;

  /** Opened on first use, since all but one subtask stay idle. */
  private @Nullable Table table;

  CheckpointCommitter(SinkSettings settings) {
    this.settings = settings;
    this.options = settings.address().options();
  }

  @Override
  public void commit(Collection<CommitRequest<PendingCommit>> requests) {
    for (CommitRequest<PendingCommit> request :
        requests.stream()
            .sorted(Comparator.comparingLong(each -> each.getCommittable().place.checkpoint()))
            .toList()) {
      if (!commit(request.getCommittable())) {
        request.signalAlreadyCommitted();
      }
    }
  }

  /** Returns false if the table had the commit already. */
  boolean commit(PendingCommit pending) {
    if (table == null) {
      table = settings.address().open();
    }
    PendingCommit.Place place = pending.place;
    Snapshot latest = table.latest();
    boolean isNew = latest.applicationVersion(place.run()).orElse(0) < place.checkpoint();
    if (isNew) {
      long recorded = latest.applicationVersion(place.job()).orElse(0);
      requireNext(place, recorded);
      Write write = table.write().application(place.run(), place.checkpoint());
      write(
          recorded < place.checkpoint()
              ? write.application(place.job(), place.checkpoint())
              : write,
          pending);
    }
    if (!pending.key.isEmpty()) {
      pending.files.forEach(this::delete);
    }
    return isNew;
  }

  private void requireNext(PendingCommit.Place place, long recorded) {
    if (recorded != place.previous() && !settings.resumesAnyway()) {
      String cause =
          recorded > place.previous()
              ? "Another run of the job has gone further, so rows would be written twice. Start from its newest checkpoint"
              : "A fail-over lost commits, or this is another table, so rows would be missing. Start from an older savepoint";
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "The job goes on after its checkpoint %d, but %s has its rows up to checkpoint %d. %s, or let the sink resume anyway."
              .formatted(place.previous(), settings.address(), recorded, cause));
    }
  }

  private void write(Write write, PendingCommit pending) {
    if (!pending.key.isEmpty()) {
      Upserts.of(write, pending.key, () -> WrittenRows.read(pending.files, options)).run();
      return;
    }
    try {
      write.commit(pending.files);
    } catch (ConflictException conflict) {
      if (conflict.kind() != ConflictException.Kind.METADATA_CHANGED) {
        throw conflict;
      }
      // The checkpoint holds these files for good, so without this the job could never go on.
      LOG.warn(
          "The definition of {} has changed, so each checkpoint's rows are checked and written again. Restart the job to end that.",
          settings.address());
      write.append(WrittenRows.read(pending.files, options));
    }
  }

  private void delete(WrittenFiles staged) {
    try {
      staged.deleteStaged(options);
    } catch (TidelogException failure) {
      LOG.warn(
          "Staged files of {} are left for a vacuum. {}", settings.address(), failure.getMessage());
    }
  }

  @Override
  public void close() {
    if (table != null) {
      table.close();
    }
  }
}
