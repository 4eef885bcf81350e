package dev.tidelog;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.retention.RetentionRun;
import dev.tidelog.internal.retention.StoredPolicy;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.retention.RetentionReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A table's partition retention. A run drops expired partitions in one commit, without reading or
 * writing a data file, and their rows stay reachable by time travel until a vacuum.
 *
 * <pre>{@code
 * Retention retention = Retention.of(table);
 * retention.set(RetentionPolicy.keep(30, Granularity.DAY));
 * RetentionReport report = retention.run();
 * }</pre>
 *
 * <p>A policy that is invalid, leaves its column in doubt, or fits none of the table's labels fails
 * with {@code INVALID_POLICY} and changes nothing.
 */
public final class Retention {
  private final TableContext table;

  private Retention(TableContext table) {
    this.table = table;
  }

  /** Returns the retention of an open table. */
  public static Retention of(Table table) {
    return new Retention(table.context());
  }

  /** Returns the policy that a {@link Snapshot}'s properties hold. */
  public static Optional<RetentionPolicy> policyIn(Map<String, String> properties) {
    return StoredPolicy.read(properties);
  }

  /** Returns the policy of the latest version. */
  public Optional<RetentionPolicy> policy() {
    return policyIn(table.log().latest().metadata().configuration());
  }

  /**
   * Stores a policy in place of any other, and returns the version that holds it. One with a zone
   * needs the option {@link RetentionPolicy#TIME_ZONE_OPTION}. If it names no column, it is stored
   * with the one that leaves no doubt; see {@link RetentionPolicy#keep}.
   */
  public long set(RetentionPolicy policy) {
    Map<String, String> options = table.environment().conf();
    RetentionPolicy fitted = StoredPolicy.fittedTo(table.log().latest(), policy);
    return alter(
        "SET POLICY",
        Map.of("policy", fitted.toString()),
        metadata -> StoredPolicy.with(metadata, fitted, options));
  }

  /** Removes the stored policy, even an invalid one, and returns the version that is without it. */
  public long unset() {
    return alter("UNSET POLICY", Map.of(), StoredPolicy::without);
  }

  /** Reports what the stored policy would drop now, and changes nothing. */
  public RetentionReport plan() {
    return new RetentionRun(table, null).preview();
  }

  /** Reports what a policy would drop now, and changes nothing. */
  public RetentionReport plan(RetentionPolicy policy) {
    return new RetentionRun(table, policy).preview();
  }

  /** Drops what the stored policy has expired. With nothing to drop it makes no commit. */
  public RetentionReport run() {
    return new RetentionRun(table, null).run();
  }

  /** Drops what a policy has expired, without storing the policy. */
  public RetentionReport run(RetentionPolicy policy) {
    return new RetentionRun(table, policy).run();
  }

  private long alter(
      String operation, Map<String, String> parameters, UnaryOperator<Metadata> edit) {
    Function<LogState, Optional<Change>> plan =
        state ->
            Optional.of(edit.apply(state.metadata()))
                .filter(edited -> !edited.equals(state.metadata()))
                .map(edited -> Change.of(operation, List.of(edited)).withParameters(parameters));
    return table.committer().commit(plan).state().version();
  }
}
