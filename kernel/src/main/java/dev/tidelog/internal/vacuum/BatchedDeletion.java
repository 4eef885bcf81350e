package dev.tidelog.internal.vacuum;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.expiry.DeleteTask;
import dev.tidelog.internal.expiry.DeletionTally;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.pins.ClaimFile;
import dev.tidelog.internal.reachability.Garbage;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.work.TaskRunner;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a vacuum's plan in batches, and before each one looks at what was committed since.
 */
public final class BatchedDeletion {
  private static final int FILES_PER_TASK = 50;
  private static final int FILES_PER_LOCAL_BATCH = 1000;
  private static final int TASKS_AT_ONCE = 16;

  private final TableContext table;
  private final TableRoot root;
  private final ClaimFile intent;
  private final @Nullable TaskRunner runner;
  private final DeletionTally tally = new DeletionTally();
  private final Reachability committedSince;
  private long seen;

  public BatchedDeletion(
      TableContext table, LogState plannedOn, ClaimFile intent, @Nullable TaskRunner runner) {
    this.table = table;
    this.root = table.root();
    this.intent = intent;
    this.runner = runner;
    this.committedSince = Reachability.of(root, none -> {});
    this.seen = plannedOn.version();
  }

  public DeletionTally tally() {
    return tally;
  }

  /**
   * Deletes the files, and tells whether all are gone. If a runner fails, its tasks may still be at
   * work, so the intent stays.
   */
  public boolean delete(List<Garbage> files) {
    int batch = runner == null ? FILES_PER_LOCAL_BATCH : Math.max(1, runner.filesPerBatch());
    int due = 0;
    for (int from = 0; from < files.size(); from += batch) {
      if (!mayGoOn()) {
        return false;
      }
      List<Garbage> unneeded =
          files.subList(from, (int) Math.min(files.size(), (long) from + batch)).stream()
              .filter(file -> !committedSince.contains(file.path()))
              .toList();
      due += unneeded.size();
      run(tasks(unneeded));
    }
    root.deleter().removeEmptiedFolders(tally.deleted());
    return due == files.size() && !tally.hasFailures();
  }

  private boolean mayGoOn() {
    try {
      catchUp();
      if (intent.stands()) {
        return true;
      }
    } catch (RuntimeException failure) {
      intent.withdraw();
      throw failure;
    }
    Warnings.warn("The vacuum of " + root + " has stopped, as its intent was removed.");
    return false;
  }

  /** Another engine's restore, or a slow write, can bring back a file that was planned to go. */
  private void catchUp() {
    LogState latest = table.log().latest();
    latest.protocol().requireWritable(root.toString(), latest.metadata());
    for (; seen < latest.version(); seen++) {
      if (!committedSince.addCommit(seen + 1)) {
        throw new TidelogException(
            ErrorCode.CONFLICT,
            "Version "
                + (seen + 1)
                + " of "
                + root
                + " left the log while a vacuum ran, so the vacuum has stopped. Run it again.");
      }
    }
  }

  private List<DeleteTask> tasks(List<Garbage> files) {
    List<DeleteTask> tasks = new ArrayList<>();
    // A task deletes one file at a time, so a remote store needs as many tasks as it takes
    // requests.
    int perTask = runner == null && !root.isLocal() ? 1 : FILES_PER_TASK;
    for (int from = 0; from < files.size(); from += perTask) {
      tasks.add(
          new DeleteTask(
              root.store().root(),
              List.copyOf(files.subList(from, Math.min(files.size(), from + perTask)))));
    }
    return tasks;
  }

  private void run(List<DeleteTask> tasks) {
    if (runner != null) {
      runner.run(tasks, root.environment().stores()).forEach(tally::add);
      return;
    }
    try (ReadAhead<DeletionTally> results =
        root.requestEach(tasks.iterator(), TASKS_AT_ONCE, task -> task.runOn(root))) {
      results.forEachRemaining(tally::add);
    }
  }
}
