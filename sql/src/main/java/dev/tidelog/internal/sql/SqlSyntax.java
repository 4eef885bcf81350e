package dev.tidelog.internal.sql;

import java.util.List;
import org.antlr.v4.runtime.UnbufferedTokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;

/** Parses SQL, or throws {@link SyntaxException}. */
public final class SqlSyntax {
  private static final int MAX_EXPRESSION_LENGTH = 4_000_000;

  private SqlSyntax() {}

  public static Term expression(String sql) {
    if (sql.length() > MAX_EXPRESSION_LENGTH) {
      throw SyntaxException.expected(
          "at most " + MAX_EXPRESSION_LENGTH + " characters", MAX_EXPRESSION_LENGTH);
    }
    return parser(sql).wholeExpression().value;
  }

  /** Parses columns that are separated by commas, bare or inside {@code struct<…>}. */
  public static List<ColumnSyntax> columns(String sql) {
    return parser(sql).wholeColumnList().value;
  }

  public static PolicySyntax policy(String sql) {
    return parser(sql).policyStatement().value;
  }

  /** Tells whether SQL starts as a policy statement. It parses no further, and never throws. */
  public static boolean startsAsPolicy(String sql) {
    try {
      parser(sql).policyHead();
      return true;
    } catch (SyntaxException otherSql) {
      return false;
    }
  }

  private static SqlParser parser(String sql) {
    SqlParser parser =
        new SqlParser(new UnbufferedTokenStream<>(new SqlLexer(new SourceText(sql))));
    parser.setBuildParseTree(false);
    parser.setErrorHandler(new Expectations());
    // No choice in the grammar depends on the rules around it, so SLL prediction is exact.
    parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
    return parser;
  }
}
