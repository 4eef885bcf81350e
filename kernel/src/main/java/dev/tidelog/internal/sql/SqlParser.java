package dev.tidelog.internal.sql;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.CCJSqlParserConstants;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.schema.Column;

/** Turns SQL into a {@link Term}. No other class touches JSqlParser, so it loads only for SQL. */
public final class SqlParser {
  private static final Set<String> CONNECTIVES = Set.of("and", "or");

  private final SqlTokens tokens;
  private int depth;

  private SqlParser(SqlTokens tokens) {
    this.tokens = tokens;
  }

  public static Term parse(String sql) {
    SqlTokens tokens = new SqlTokens(sql);
    // The library's static entry points start a thread for each call, so they are not used.
    CCJSqlParser parser = new CCJSqlParser(new StringProvider(tokens.text()));
    Expression parsed;
    try {
      parsed = parser.Expression();
    } catch (ParseException e) {
      throw tokens.errorAt(parser.getToken(1).beginColumn - 1);
    }
    Token next = parser.getNextToken();
    if (next.kind != CCJSqlParserConstants.EOF) {
      throw tokens.errorAt(next.beginColumn - 1);
    }
    return new SqlParser(tokens).term(parsed);
  }

  private Term term(Expression node) {
    if (++depth > 250) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The expression nests deeper than 250 operators. Make it simpler.");
    }
    Term term = convert(node);
    depth--;
    return term;
  }

  private Term convert(Expression node) {
    if (node instanceof Column column) {
      return tokens.term(column.getColumnName());
    } else if (node instanceof ExpressionList<?> list && list.size() == 1) {
      return term(list.get(0));
    } else if (node instanceof NotExpression not) {
      return Term.call("not", term(not.getExpression()));
    } else if (node instanceof SignedExpression signed) {
      return Term.call(
          signed.getSign() == '-' ? "negative" : "positive", term(signed.getExpression()));
    } else if (node instanceof IsNullExpression test) {
      return negateIf(test.isNot(), Term.call("isnull", term(test.getLeftExpression())));
    } else if (node instanceof IsBooleanExpression test) {
      Term truth = new Term.Literal(test.isTrue());
      return negateIf(test.isNot(), Term.call("<=>", term(test.getLeftExpression()), truth));
    } else if (node instanceof Between range) {
      Term between =
          Term.call(
              "between",
              term(range.getLeftExpression()),
              term(range.getBetweenExpressionStart()),
              term(range.getBetweenExpressionEnd()));
      return negateIf(range.isNot(), between);
    } else if (node instanceof InExpression in
        && in.getRightExpression() instanceof ExpressionList<?> list) {
      return negateIf(in.isNot(), in(term(in.getLeftExpression()), terms(list)));
    } else if (node instanceof CastExpression cast) {
      return new Term.Cast(term(cast.getLeftExpression()), name(cast.getColDataType().toString()));
    } else if (node instanceof CaseExpression choice) {
      return choice(choice);
    } else if (node instanceof Function call) {
      List<Term> arguments = call.getParameters() == null ? List.of() : terms(call.getParameters());
      return new Term.Call(name(call.getName()), arguments);
    } else if (node instanceof BinaryExpression binary) {
      return binary(binary);
    }
    throw tokens.errorAt(0);
  }

  private static Term in(Term subject, List<Term> listed) {
    List<Term> arguments = new ArrayList<>(List.of(subject));
    arguments.addAll(((Term.Call) listed.get(0)).arguments());
    arguments.addAll(listed.subList(1, listed.size()));
    return new Term.Call("in", arguments);
  }

  private Term binary(BinaryExpression node) {
    String operator = node.getStringExpression().trim().toLowerCase(Locale.ROOT);
    if (CONNECTIVES.contains(operator)) {
      return new Term.Call(operator, chain(node));
    }
    Term left = term(node.getLeftExpression());
    Term right = term(node.getRightExpression());
    if (node instanceof IsDistinctExpression test) {
      return negateIf(!test.isNot(), Term.call("<=>", left, right));
    } else if (node instanceof LikeExpression like) {
      String kind = like.getLikeKeyWord().name().toLowerCase(Locale.ROOT);
      return negateIf(
          like.isNot(),
          like.getEscape() == null
              ? Term.call(kind, left, right)
              : Term.call(kind, left, right, term(like.getEscape())));
    }
    return Term.call(operator, left, right);
  }

  /** Flattens {@code a OR b OR c} without recursion, since generated SQL makes long chains. */
  private List<Term> chain(BinaryExpression top) {
    List<Term> parts = new ArrayList<>();
    Expression rest = top;
    while (rest instanceof BinaryExpression link && link.getClass() == top.getClass()) {
      parts.add(term(link.getRightExpression()));
      rest = link.getLeftExpression();
    }
    parts.add(term(rest));
    Collections.reverse(parts);
    return parts;
  }

  private Term choice(CaseExpression choice) {
    Term subject = choice.getSwitchExpression() == null ? null : term(choice.getSwitchExpression());
    List<Term> arguments = new ArrayList<>();
    for (WhenClause branch : choice.getWhenClauses()) {
      Term when = term(branch.getWhenExpression());
      arguments.add(subject == null ? when : Term.call("=", subject, when));
      arguments.add(term(branch.getThenExpression()));
    }
    Expression otherwise = choice.getElseExpression();
    arguments.add(otherwise == null ? new Term.Literal(null) : term(otherwise));
    return new Term.Call("if", arguments);
  }

  private List<Term> terms(ExpressionList<?> list) {
    return list.stream().map(this::term).toList();
  }

  private String name(String placeholder) {
    if (tokens.term(placeholder.trim()) instanceof Term.Literal literal
        && literal.value() instanceof String name) {
      return name;
    }
    throw tokens.errorAt(0);
  }

  private static Term negateIf(boolean negated, Term term) {
    return negated ? Term.call("not", term) : term;
  }
}
