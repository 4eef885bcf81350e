package dev.tidelog;

import dev.tidelog.data.Rows;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.operation.OperationRunner;
import dev.tidelog.internal.sql.AlterSyntax;
import dev.tidelog.internal.sql.ChangeSyntax;
import dev.tidelog.internal.sql.SqlSyntax;
import dev.tidelog.internal.sql.StatementSyntax;
import dev.tidelog.internal.sql.SyntaxException;
import dev.tidelog.internal.table.TableContext;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A statement in Spark's SQL that changes one table, parsed and ready for {@link Write#executing}.
 * It is immutable.
 *
 * <pre>{@code
 * Statement merge = Statement.parse("""
 *     MERGE INTO orders t USING changes s ON t.id = s.id
 *     WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *""");
 * table.write().executing(merge.using(() -> rows)).commit();
 * }</pre>
 *
 * <p>Any plain name stands for the table that executes the statement. A table that is written
 * {@code delta.`PATH`} must be that table. A source in that form is opened with the table's
 * options.
 */
public final class Statement {
  private static final int MAX_SHOWN = 40;

  private final StatementSyntax syntax;
  private final ZoneId zone;
  private final @Nullable Supplier<Rows> rows;

  private Statement(StatementSyntax syntax, ZoneId zone, @Nullable Supplier<Rows> rows) {
    this.syntax = syntax;
    this.zone = zone;
    this.rows = rows;
  }

  /**
   * Parses a statement, or fails with {@code INVALID_INPUT}. Times without an offset are in UTC.
   */
  public static Statement parse(String sql) {
    return parse(sql, ZoneOffset.UTC);
  }

  /** Like {@link #parse(String)}, with the zone that a Spark session would have. */
  public static Statement parse(String sql, ZoneId zone) {
    try {
      return new Statement(SqlSyntax.statement(sql), zone, null);
    } catch (SyntaxException e) {
      int at = e.position();
      String found =
          at < sql.length()
              ? "found: " + sql.substring(at, Math.min(sql.length(), at + MAX_SHOWN))
              : "the statement ends";
      throw e.kind() == SyntaxException.Kind.UNSUPPORTED
          ? Refusals.unsupported(e.subject())
          : Refusals.invalid(
              "Expected %s at character %s, but %s. Write the statement as in Spark SQL, with a table as delta.`PATH`.",
              e.subject(), at + 1, found);
    }
  }

  /** Returns the parts of the name of the table that it changes, unquoted. */
  public List<String> table() {
    return List.copyOf(syntax.table());
  }

  /** Returns the path of that table if it is written {@code delta.`PATH`}. */
  public Optional<String> path() {
    return pathIn(table());
  }

  /** Returns the parts of the name from which a MERGE reads its source, if it reads from one. */
  public Optional<List<String>> source() {
    return syntax instanceof ChangeSyntax change
        ? Optional.ofNullable(change.join())
            .flatMap(join -> join.source().named())
            .map(named -> List.copyOf(named.name()))
        : Optional.empty();
  }

  /**
   * Supplies the rows that the name of the {@link #source} stands for. Each preview and commit asks
   * for them anew, and closes them.
   */
  public Statement using(Supplier<Rows> source) {
    if (source().isEmpty()) {
      throw Refusals.invalid(
          "The statement names no source, so it can take no rows. Write a MERGE with USING and a name.");
    }
    return new Statement(syntax, zone, source);
  }

  static Optional<String> pathIn(List<String> name) {
    return name.size() == 2 && name.get(0).equalsIgnoreCase("delta")
        ? Optional.of(name.get(1))
        : Optional.empty();
  }

  /** Hands the statement to the operation that carries out its kind. */
  ChangeResult run(TableContext table, OperationRunner runner) {
    path().ifPresent(path -> requireSame(table, path));
    if (syntax instanceof AlterSyntax alter) {
      return new ChangeResult(AlterStatement.run(table, runner, alter), 0);
    }
    ChangeSyntax change = (ChangeSyntax) syntax;
    return RowChanges.run(table, runner, change, zone, rows);
  }

  private static void requireSame(TableContext table, String path) {
    try (TableContext named =
        TableOptions.defaults().withEnvironment(table.environment()).context(path)) {
      if (!named.root().store().root().equals(table.root().store().root())) {
        throw Refusals.invalid(
            "The statement changes %s, and this is %s. Execute it on the table that it names.",
            named.root(), table.root());
      }
    }
  }
}
