package dev.tidelog.internal.retention;

import dev.tidelog.error.ConflictException;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans retention on a table's latest version, and commits the plan. */
public final class RetentionRun {
  private static final String OPERATION = "RETENTION";
  private static final int MAX_PLANS = 20;

  private final TableContext table;
  private final @Nullable RetentionPolicy given;
  private final Instant now;

  /**
   * Prepares to run a policy, or with null, whichever is stored in the version that it plans on.
   */
  public RetentionRun(TableContext table, @Nullable RetentionPolicy given) {
    this.table = table;
    this.given = given;
    this.now = table.environment().clock().instant();
  }

  public RetentionReport preview() {
    LogState state = table.log().latest();
    return plan(state).report(state.version());
  }

  /**
   * Drops the expired files. It does not mind appends, so a busy table cannot starve it; late rows
   * in an expired partition wait for the next run.
   */
  public RetentionReport run() {
    for (int plans = 1; ; plans++) {
      LogState state = table.log().latest();
      RetentionPlan plan = plan(state);
      RetentionReport report = plan.report(state.version());
      if (plan.expired().isEmpty()) {
        return report;
      }
      try {
        return plan.report(table.committer().commit(state, change(plan, report)).state().version());
      } catch (ConflictException e) {
        if (plans == MAX_PLANS) {
          throw e;
        }
      }
    }
  }

  private RetentionPlan plan(LogState state) {
    Metadata metadata = state.metadata();
    table.committer().requireCommittable(state);
    if (metadata.isEnabled(TableProperties.APPEND_ONLY)) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "%s has %s=true, so retention may drop nothing. Unset that property first."
              .formatted(table.root(), TableProperties.APPEND_ONLY));
    }
    RetentionPolicy policy = given != null ? given : stored(metadata);
    RetentionPlan plan = planOnFiles(policy, state, now);
    plan.requireRunnable();
    return plan;
  }

  /** Sorts a state's files by a policy. */
  static RetentionPlan planOnFiles(RetentionPolicy policy, LogState state, Instant now) {
    RetentionPlan plan =
        new RetentionPlan(
            policy, now, state.metadata(), state.columnMapping(), state.root().paths());
    try (Stream<AddFile> files = state.files()) {
      files.forEach(plan::consider);
    }
    return plan;
  }

  private RetentionPolicy stored(Metadata metadata) {
    return StoredPolicy.read(metadata.configuration())
        .orElseThrow(
            () ->
                StoredPolicy.invalid(
                    table.root()
                        + " has no retention policy. Store one with SET POLICY, or give one for this run with RetentionPolicy.keep."));
  }

  private static Change change(RetentionPlan plan, RetentionReport report) {
    Map<String, String> parameters = new TreeMap<>();
    parameters.put("policy", report.policy().toString());
    parameters.put("boundary", report.boundary().toString());
    parameters.put("boundaryMillis", Long.toString(report.boundary().toEpochMilli()));
    Map<String, String> metrics = new TreeMap<>();
    metrics.put("numRemovedPartitions", Integer.toString(report.partitions().size()));
    metrics.put("numRemovedFiles", Integer.toString(report.dropped().size()));
    metrics.put("numRemovedBytes", Long.toString(report.bytes()));
    report.rows().ifPresent(rows -> metrics.put("numDeletedRows", Long.toString(rows)));
    return Change.of(OPERATION, List.of())
        .removing(plan.expired())
        .withParameters(parameters)
        .withMetrics(metrics);
  }
}
