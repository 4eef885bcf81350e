package dev.tidelog.internal.sql;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An UPDATE, DELETE or MERGE as it was written. The first two are a merge with no source, whose one
 * clause applies to the rows that no source row matches: all of them.
 *
 * @param join null unless it is a MERGE
 */
public record ChangeSyntax(
    List<String> table, @Nullable String alias, @Nullable Join join, List<Clause> clauses)
    implements StatementSyntax {

  /** The USING and ON of a MERGE. */
  public record Join(SourceSyntax source, Written on, boolean evolvesSchema) {}

  /** The rows that a clause is for, in the order in which clauses must be written. */
  public enum When {
    MATCHED,
    NOT_MATCHED,
    NOT_MATCHED_BY_SOURCE
  }

  /** What a clause does to a row. */
  public enum Action {
    UPDATE,
    DELETE,
    INSERT
  }

  /**
   * One {@code WHEN … THEN …}.
   *
   * @param assignments empty for a delete, and for {@code UPDATE SET *} and {@code INSERT *}
   */
  public record Clause(
      When when, @Nullable Written condition, Action action, List<Assignment> assignments) {}

  /** A value for a column, or for a field inside one. */
  public record Assignment(List<String> column, Term value) {}

  /** Returns an UPDATE or a DELETE. */
  public static ChangeSyntax ofTable(
      List<String> table,
      @Nullable String alias,
      @Nullable Written where,
      Action action,
      List<Assignment> assignments) {
    return new ChangeSyntax(
        table,
        alias,
        null,
        List.of(new Clause(When.NOT_MATCHED_BY_SOURCE, where, action, assignments)));
  }

  static List<Assignment> paired(List<List<String>> columns, List<Term> values, int position) {
    if (columns.size() != values.size()) {
      throw SyntaxException.expected(
          "one value for each of the " + columns.size() + " columns", position);
    }
    return IntStream.range(0, values.size())
        .mapToObj(i -> new Assignment(columns.get(i), values.get(i)))
        .toList();
  }
}
