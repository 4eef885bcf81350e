package dev.tidelog;

import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.merge.UpsertRules;
import dev.tidelog.work.Operation;
import java.util.List;
import java.util.function.Supplier;

/**
 * Inserts, updates and deletes rows by key, as a mirror of a database does with its change events.
 * It is immutable: each method returns a changed copy.
 *
 * <pre>{@code
 * table.write().application("cdc", lsn).upsert(events)
 *     .key("tenant", "id").latestBy("lsn").deleteWhen(eq("op", "d")).run();
 * }</pre>
 *
 * <p>Values are matched to columns and checked as in an append. An update keeps the stored values
 * of the columns that the rows lack. Null is a value of a key like any other. However many upserts
 * run at once, they never leave two rows with one key.
 */
public final class Upsert implements Operation<ChangeResult> {
  private final Write write;
  private final Supplier<Rows> source;
  private final UpsertRules rules;
  private final boolean lastWins;

  Upsert(Write write, Supplier<Rows> source, UpsertRules rules) {
    this(write, source, rules, false);
  }

  private Upsert(Write write, Supplier<Rows> source, UpsertRules rules, boolean lastWins) {
    this.write = write;
    this.source = source;
    this.rules = rules;
    this.lastWins = lastWins;
  }

  private Upsert with(UpsertRules changed) {
    return new Upsert(write, source, changed, lastWins);
  }

  /** Names the columns that identify a row. It must be called. */
  public Upsert key(String... columns) {
    return key(List.of(columns));
  }

  /** Names the columns that identify a row. It must be called. */
  public Upsert key(List<String> columns) {
    return with(
        new UpsertRules(
            List.copyOf(columns),
            rules.latestBy(),
            rules.deleteWhen(),
            rules.ignoresExtraColumns()));
  }

  /**
   * Lets the row with the highest value in a column of the table win, among those given and against
   * the stored one. Of two equal values the one that arrives later wins. Without this, two rows for
   * one key fail with {@code INVALID_INPUT}.
   *
   * <p>A deleted key leaves nothing to compare with, so an older event that arrives in a later
   * upsert inserts it again. Where that can happen, mark rows as deleted in a column instead.
   */
  public Upsert latestBy(String column) {
    return with(
        new UpsertRules(rules.keys(), column, rules.deleteWhen(), rules.ignoresExtraColumns()));
  }

  /**
   * Takes a given row that matches a filter as the deletion of its key. The table need not have the
   * filter's columns.
   */
  public Upsert deleteWhen(Filter condition) {
    return with(
        new UpsertRules(rules.keys(), rules.latestBy(), condition, rules.ignoresExtraColumns()));
  }

  /**
   * Leaves out the columns that the table lacks. They are otherwise refused, or added by {@link
   * Write#mergeSchema}.
   */
  public Upsert ignoreExtraColumns() {
    return with(new UpsertRules(rules.keys(), rules.latestBy(), rules.deleteWhen(), true));
  }

  /**
   * Takes the rows as events in their order, so that the last one for a key wins. A {@link
   * #latestBy} column still comes first.
   */
  public Upsert lastWins() {
    return new Upsert(write, source, rules, true);
  }

  /** Does the same as {@link #commit}. */
  public ChangeResult run() {
    return commit();
  }

  @Override
  public ChangeResult preview() {
    return run(write.dryRun());
  }

  @Override
  public ChangeResult commit() {
    return run(write);
  }

  private ChangeResult run(Write options) {
    Rows rows = source.get();
    return Write.closing(
        rows,
        () -> RowChanges.run(options.writer(), lastWins ? rules.ofEvents(rows) : rules.of(rows)));
  }
}
