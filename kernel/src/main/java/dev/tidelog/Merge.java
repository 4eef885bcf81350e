package dev.tidelog;

import dev.tidelog.data.Rows;
import dev.tidelog.internal.expression.Scope;
import dev.tidelog.internal.merge.MergeOperation;
import dev.tidelog.internal.merge.SourceQuery;
import dev.tidelog.internal.sql.ChangeSyntax;
import dev.tidelog.internal.sql.ChangeSyntax.Action;
import dev.tidelog.internal.sql.ChangeSyntax.When;
import dev.tidelog.internal.sql.SourceSyntax;
import dev.tidelog.internal.sql.Written;
import dev.tidelog.work.Operation;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Spark's {@code MERGE} of rows into a table. Conditions and values are Spark SQL, in which {@code
 * t} is the table and {@code s} the source, and times are in UTC. It is immutable: each method
 * returns a changed copy.
 *
 * <pre>{@code
 * table.write().merge(changes, "t.id = s.id")
 *     .whenMatched("s.op = 'D'").delete()
 *     .whenMatched().update(Map.of("qty", "t.qty + s.qty"))
 *     .whenNotMatched().insertAll()
 *     .run();
 * }</pre>
 *
 * <p>A row takes the first clause of its kind whose condition holds. Two source rows that match one
 * row of the table fail with {@code INVALID_INPUT}, unless the merge only inserts, or deletes every
 * match. {@link Write#mergeSchema} is Spark's {@code WITH SCHEMA EVOLUTION}.
 */
public final class Merge implements Operation<ChangeResult> {
  private final Write write;
  private final Supplier<Rows> source;
  private final Written on;
  private final List<ChangeSyntax.Clause> clauses;

  Merge(Write write, Supplier<Rows> source, Written on, List<ChangeSyntax.Clause> clauses) {
    this.write = write;
    this.source = source;
    this.on = on;
    this.clauses = clauses;
  }

  /** Begins a clause for the table's rows that a source row matches. */
  public Matched whenMatched() {
    return new Matched(this, null);
  }

  /** Begins a clause for those of them for which a condition holds. */
  public Matched whenMatched(String condition) {
    return new Matched(this, Scope.parse(condition));
  }

  /** Begins a clause for the source's rows that match none of the table's. */
  public NotMatched whenNotMatched() {
    return new NotMatched(this, null);
  }

  /** Begins a clause for those of them for which a condition holds. */
  public NotMatched whenNotMatched(String condition) {
    return new NotMatched(this, Scope.parse(condition));
  }

  /** Begins a clause for the table's rows that no source row matches. */
  public NotMatchedBySource whenNotMatchedBySource() {
    return new NotMatchedBySource(this, null);
  }

  /** Begins a clause for those of them for which a condition holds. */
  public NotMatchedBySource whenNotMatchedBySource(String condition) {
    return new NotMatchedBySource(this, Scope.parse(condition));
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
    ChangeSyntax syntax =
        new ChangeSyntax(
            List.of("t"), null, new ChangeSyntax.Join(SourceSyntax.named("s"), on, false), clauses);
    Rows rows = source.get();
    return Write.closing(
        rows,
        () ->
            RowChanges.run(
                options.writer(),
                MergeOperation.of(syntax, ZoneOffset.UTC, basis -> SourceQuery.of(rows), false)));
  }

  private Merge with(
      When when, @Nullable Written condition, Action action, List<ChangeSyntax.Assignment> values) {
    List<ChangeSyntax.Clause> all = new ArrayList<>(clauses);
    all.add(new ChangeSyntax.Clause(when, condition, action, values));
    all.sort(Comparator.comparing(ChangeSyntax.Clause::when));
    return new Merge(write, source, on, List.copyOf(all));
  }

  /** What is to happen to a matched row. */
  public static final class Matched {
    private final Merge merge;
    private final @Nullable Written condition;

    private Matched(Merge merge, @Nullable Written condition) {
      this.merge = merge;
      this.condition = condition;
    }

    /** Gives some columns, or fields such as {@code address.city}, the values of expressions. */
    public Merge update(Map<String, String> values) {
      return merge.with(When.MATCHED, condition, Action.UPDATE, RowChanges.assignments(values));
    }

    /** Gives every column the source's value. */
    public Merge updateAll() {
      return merge.with(When.MATCHED, condition, Action.UPDATE, List.of());
    }

    /** Deletes the row. */
    public Merge delete() {
      return merge.with(When.MATCHED, condition, Action.DELETE, List.of());
    }
  }

  /** What is to happen to a source row with no match. */
  public static final class NotMatched {
    private final Merge merge;
    private final @Nullable Written condition;

    private NotMatched(Merge merge, @Nullable Written condition) {
      this.merge = merge;
      this.condition = condition;
    }

    /**
     * Inserts a row with the values of expressions. Other columns get their generated value, their
     * default or null.
     */
    public Merge insert(Map<String, String> values) {
      return merge.with(When.NOT_MATCHED, condition, Action.INSERT, RowChanges.assignments(values));
    }

    /** Inserts the source's row. */
    public Merge insertAll() {
      return merge.with(When.NOT_MATCHED, condition, Action.INSERT, List.of());
    }
  }

  /** What is to happen to a row of the table with no match. */
  public static final class NotMatchedBySource {
    private final Merge merge;
    private final @Nullable Written condition;

    private NotMatchedBySource(Merge merge, @Nullable Written condition) {
      this.merge = merge;
      this.condition = condition;
    }

    /** Gives some columns, or fields inside them, the values of expressions. */
    public Merge update(Map<String, String> values) {
      return merge.with(
          When.NOT_MATCHED_BY_SOURCE, condition, Action.UPDATE, RowChanges.assignments(values));
    }

    /** Deletes the row. */
    public Merge delete() {
      return merge.with(When.NOT_MATCHED_BY_SOURCE, condition, Action.DELETE, List.of());
    }
  }
}
