package dev.tidelog.internal.operation;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.write.ParallelTasks;
import java.util.List;
import java.util.function.Function;

/**
 * What an operation that rewrites files will do to one version. Making a plan writes nothing.
 *
 * @param tasks the file work, in pieces that do not depend on each other
 * @param completion makes the change to commit, given the actions that the tasks returned
 */
public record Plan(List<Rewrite> tasks, Function<List<Action>, PreparedChange> completion) {
  static final Plan NOTHING = new Plan(List.of(), written -> PreparedChange.NOTHING);

  /**
   * What one task can hold: a row group that it copies, and the buffers of a data and a change
   * file.
   */
  private static final long BYTES_PER_TASK = 256 << 20;

  public static final int TASKS_AT_ONCE =
      (int) Math.max(1, Math.min(4, Runtime.getRuntime().maxMemory() / BYTES_PER_TASK));

  /** Runs the tasks, or in a dry run stands in for their files. */
  public PreparedChange carryOut(Job job) {
    TableRoot root = job.basis().root();
    boolean areSmall =
        tasks.stream()
            .allMatch(
                task ->
                    task.sources().stream().mapToLong(AddFile::size).sum()
                        <= DataFileReader.SMALL_FILE_BYTES);
    int atOnce = areSmall ? DataFileReader.smallFilesAtOnce(root, TASKS_AT_ONCE) : TASKS_AT_ONCE;
    List<List<Action>> results =
        job.settings().preview()
            ? tasks.stream().map(Rewrite::preview).toList()
            : ParallelTasks.all(root.requestThreads(), tasks, atOnce, task -> task.run(job));
    return completion.apply(results.stream().flatMap(List::stream).toList());
  }
}
