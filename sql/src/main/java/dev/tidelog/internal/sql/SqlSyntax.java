package dev.tidelog.internal.sql;

import java.util.Collection;
import java.util.List;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.UnbufferedTokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;

/** Parses SQL, or throws {@link SyntaxException}. */
public final class SqlSyntax {
  private static final int MAX_EXPRESSION_LENGTH = 4_000_000;

  private SqlSyntax() {}

  public static Term expression(String sql) {
    return parser(bounded(sql)).wholeExpression().value;
  }

  public static StatementSyntax statement(String sql) {
    return parser(bounded(sql)).statement().value;
  }

  private static String bounded(String sql) {
    if (sql.length() > MAX_EXPRESSION_LENGTH) {
      throw SyntaxException.expected(
          "at most " + MAX_EXPRESSION_LENGTH + " characters", MAX_EXPRESSION_LENGTH);
    }
    return sql;
  }

  /**
   * Respells as a name each double-quoted word that is one of some names, or stands beside a dot.
   * To this grammar, as to Spark's, double quotes make text; to delta-rs they make a name.
   */
  public static String withQuotedNames(String sql, Collection<String> names) {
    if (sql.indexOf('"') < 0 || sql.length() > MAX_EXPRESSION_LENGTH) {
      return sql;
    }
    StringBuilder respelled = new StringBuilder();
    int done = 0;
    SqlLexer lexer = new SqlLexer(new SourceText(sql));
    for (Token token = lexer.nextToken(); token.getType() != Token.EOF; token = lexer.nextToken()) {
      int start = token.getStartIndex();
      int end = token.getStopIndex() + 1;
      if (token.getType() == SqlLexer.STRING && sql.charAt(start) == '"') {
        String word = sql.substring(start + 1, end - 1).replace("\"\"", "\"");
        if (names.contains(word) || sql.startsWith(".", start - 1) || sql.startsWith(".", end)) {
          respelled
              .append(sql, done, start)
              .append('`')
              .append(word.replace("`", "``"))
              .append('`');
          done = end;
        }
      }
    }
    return respelled.append(sql, done, sql.length()).toString();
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
