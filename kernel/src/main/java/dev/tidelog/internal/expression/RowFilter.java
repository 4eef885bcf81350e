package dev.tidelog.internal.expression;

import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** A filter bound to a schema. It is safe for many threads. */
public final class RowFilter {
  private final Expression condition;

  private RowFilter(Expression condition) {
    this.condition = condition;
  }

  /** Takes a condition that is bound already. */
  public static RowFilter of(Expression condition) {
    return new RowFilter(condition);
  }

  /** Binds a filter, or fails with {@code INVALID_INPUT} or {@code UNSUPPORTED_FEATURE}. */
  public static RowFilter bind(Filter filter, Schema schema) {
    return new RowFilter(new Binder(schema, ZoneOffset.UTC).bind(filter, 0));
  }

  /** Returns the top-level columns that the filter reads, as the schema spells them. */
  public Set<String> columns() {
    return condition
        .columns()
        .map(column -> column.path().get(0).name())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  public Expression condition() {
    return condition;
  }
}
