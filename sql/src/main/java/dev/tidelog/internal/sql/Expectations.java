package dev.tidelog.internal.sql;

import java.util.List;
import org.antlr.v4.runtime.DefaultErrorStrategy;
import org.antlr.v4.runtime.NoViableAltException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.IntervalSet;

/** Ends a parse at its first fault, and says in plain words what was expected there. */
final class Expectations extends DefaultErrorStrategy {
  @Override
  public void sync(Parser parser) {}

  @Override
  public Token recoverInline(Parser parser) {
    throw fault(parser, parser.getCurrentToken());
  }

  @Override
  public void reportError(Parser parser, RecognitionException e) {
    // If no alternative fits, point at their first token, which is what the expectation is for.
    throw fault(
        parser,
        e instanceof NoViableAltException choice ? choice.getStartToken() : e.getOffendingToken());
  }

  private static SyntaxException fault(Parser parser, Token found) {
    String what =
        found.getType() == SqlLexer.UNCLOSED
            ? "a closing " + found.getText().replace("/*", "*/") + " for the " + found.getText()
            : describe((GrammarActions) parser);
    return SyntaxException.expected(what, found.getStartIndex());
  }

  private static String describe(GrammarActions parser) {
    IntervalSet tokens = parser.getExpectedTokens();
    if (tokens.contains(SqlLexer.PREFIXED_STRING)) {
      return "a column or a value";
    } else if (tokens.contains(SqlLexer.QUOTED_NAME)) {
      return "a name";
    } else if (tokens.contains(SqlLexer.ARRAY)) {
      return TypeSyntax.EXAMPLES;
    } else if (tokens.contains(SqlLexer.NUMBER)) {
      return "a number";
    } else if (tokens.contains(SqlLexer.STRING)) {
      return "text in quotes";
    }
    List<String> names = tokens.toList().stream().map(Expectations::name).toList();
    String listed = names.size() > 5 ? "an operator" : String.join(" or ", names);
    return switch (parser.lastPhrase()) {
      case EXPRESSION -> "an operator or " + listed;
      case COLUMN -> "a comma or " + listed;
      case OTHER -> listed;
    };
  }

  private static String name(int token) {
    return token == Token.EOF
        ? "the end"
        : SqlParser.VOCABULARY.getDisplayName(token).replaceAll("'(\\w+)'", "$1");
  }
}
