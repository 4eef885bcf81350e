package dev.tidelog.internal.merge;

import dev.tidelog.data.ColumnBatches;
import dev.tidelog.error.ConflictException;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.operation.Job;
import dev.tidelog.internal.operation.PreparedChange;
import dev.tidelog.internal.sql.ChangeSyntax;
import dev.tidelog.schema.Schema;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One UPDATE, DELETE, MERGE or upsert, across the attempts of its commit. Close it when it has
 * ended.
 */
public final class MergeOperation implements AutoCloseable {
  /** How often other writers may give an operation more rows to change, or make it start again. */
  private static final int MAX_SETBACKS = 100;

  private final Function<Job, MergeSource> reading;
  private final BiFunction<Job, Schema, MergeRules> binding;
  private final boolean readsItsTarget;
  private @Nullable MergeSource source;
  private @Nullable MergeRun run;
  private @Nullable LogState basis;
  private int setbacks;

  MergeOperation(
      Function<Job, MergeSource> reading,
      BiFunction<Job, Schema, MergeRules> binding,
      boolean readsItsTarget) {
    this.reading = reading;
    this.binding = binding;
    this.readsItsTarget = readsItsTarget;
  }

  /** Returns an UPDATE or a DELETE. A filter, if there is one, is its WHERE. */
  public static MergeOperation of(ChangeSyntax syntax, @Nullable Filter where, ZoneId zone) {
    return new MergeOperation(
        MergeSource::none,
        (job, none) -> new MergeBinder(job, syntax, none, zone).bind(where),
        false);
  }

  /**
   * Returns a MERGE.
   *
   * @param rows opens the source, given the version of the table that is being changed
   * @param readsItsTarget whether the source is that version, and so is read anew after any other
   *     commit
   */
  public static MergeOperation of(
      ChangeSyntax syntax,
      ZoneId zone,
      Function<LogState, ColumnBatches> rows,
      boolean readsItsTarget) {
    return new MergeOperation(
        job -> MergeSource.read(rows.apply(job.basis()), job),
        (job, columns) -> new MergeBinder(job, syntax, columns, zone).bind(null),
        readsItsTarget);
  }

  /**
   * Returns the change to commit on the job's version. It keeps what it can of the last call's
   * work.
   */
  public PreparedChange on(Job job) {
    MergeRun earlier = run;
    if (earlier != null) {
      long progress = earlier.progress();
      boolean holds =
          readsItsTarget
              ? job.basis().isSameCommitAs(Objects.requireNonNull(basis))
              : earlier.catchUp(job.basis());
      if ((!holds || earlier.progress() > progress) && ++setbacks > MAX_SETBACKS) {
        throw new ConflictException(
            ConflictException.Kind.TOO_MANY_ATTEMPTS,
            job.basis().version(),
            "was the last of "
                + MAX_SETBACKS
                + " that changed the rows which this operation changes");
      }
      if (holds) {
        return earlier.change();
      }
      job.staged().discard();
    }
    if (source == null || readsItsTarget) {
      close();
      source = reading.apply(job);
    }
    basis = job.basis();
    run = new MergeRun(job, binding.apply(job, source.schema()), source);
    return run.change();
  }

  /** Returns how many rows the last change updates. */
  public long rowsUpdated() {
    return run == null ? 0 : run.rowsUpdated();
  }

  @Override
  public void close() {
    if (source != null) {
      source.close();
    }
    source = null;
  }
}
