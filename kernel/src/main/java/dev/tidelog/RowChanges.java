package dev.tidelog;

import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.operation.OperationRunner;
import dev.tidelog.internal.operation.Removal;
import dev.tidelog.internal.sql.ChangeSyntax;
import dev.tidelog.internal.table.TableContext;
import java.time.ZoneId;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the statements that change rows. */
final class RowChanges {
  private RowChanges() {}

  static ChangeResult run(
      TableContext table,
      OperationRunner runner,
      ChangeSyntax change,
      ZoneId zone,
      @Nullable Supplier<Rows> rows) {
    ChangeSyntax.Clause clause = change.clauses().get(0);
    if (change.join() != null
        || change.alias() != null
        || clause.action() != ChangeSyntax.Action.DELETE) {
      throw Refusals.unsupported("this statement");
    }
    Filter where =
        clause.condition() == null ? Filter.all() : Filter.parse(clause.condition().sql(), zone);
    return new ChangeResult(
        runner.run(
            job -> Removal.delete(job.basis(), where, job.settings().applications()).carryOut(job)),
        0);
  }
}
