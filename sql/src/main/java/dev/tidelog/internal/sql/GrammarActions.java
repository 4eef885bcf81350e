package dev.tidelog.internal.sql;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.WritableToken;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** What the rules of {@code Sql.g4} call to build their values and to keep within the limits. */
abstract class GrammarActions extends Parser {
  private static final int MAX_TERMS = 20_000;
  private static final Pattern TIME_TYPE = Pattern.compile("(?i)date|timestamp(_[nl]tz)?");
  private static final Pattern TAKES_A_UNIT = Pattern.compile("(?i)(timestamp|date_?)(add|diff)");
  private static final Pattern WORDS = Pattern.compile("\\.?[^.+-]+(\\.[^.+-]+)?");
  private static final Pattern WINDOW = Pattern.compile("(-?[0-9]*)\\s*(\\p{L}*)");

  /** What can nest, and how deep. The limits keep every later recursion within the stack. */
  enum Nesting {
    BRACKETS(64, "brackets"),
    OPERATORS(250, "operators"),
    TYPES(100, "nesting");

    private final int limit;
    private final String what;

    Nesting(int limit, String what) {
      this.limit = limit;
      this.what = what;
    }
  }

  /** The kind of phrase that was just read, so that an error can say what may follow it. */
  enum Phrase {
    EXPRESSION,
    COLUMN,
    OTHER
  }

  private final Map<Nesting, Integer> levels = new EnumMap<>(Nesting.class);
  private final IdentityHashMap<Term, Integer> heights = new IdentityHashMap<>();
  private int terms;
  private Phrase phrase = Phrase.OTHER;
  private int phraseEnd;

  GrammarActions(TokenStream tokens) {
    super(tokens);
  }

  // Limits and errors

  void deeper(Nesting nesting) {
    requireLevel(nesting, levels.merge(nesting, 1, Integer::sum));
  }

  void shallower(Nesting nesting) {
    levels.merge(nesting, -1, Integer::sum);
  }

  private void requireLevel(Nesting nesting, int level) {
    if (level > nesting.limit) {
      throw expected("at most " + nesting.limit + " levels of " + nesting.what, getCurrentToken());
    }
  }

  /** Counts a name, a value or an operator. */
  void count() {
    if (++terms > MAX_TERMS) {
      throw expected(
          "at most " + MAX_TERMS + " names, values and operators outside IN lists",
          getCurrentToken());
    }
  }

  int counted() {
    return terms;
  }

  /** Takes back what was counted for a plain value in an IN list, or for a tuple of them. */
  Term uncountedIfConstant(Term term, int before) {
    if (term instanceof Term.Tuple tuple
        ? tuple.elements().stream().allMatch(GrammarActions::isValue)
        : isValue(term)) {
      terms = before;
    }
    return term;
  }

  private static boolean isValue(Term term) {
    return (term instanceof Term.Cast cast ? cast.operand() : term) instanceof Term.Literal;
  }

  /**
   * Records the depth of a new term, and refuses one that is too deep. A depth of 2 is not stored.
   */
  private Term above(List<Term> operands, Term term) {
    int height = 1;
    for (Term operand : operands) {
      height = Math.max(height, isValue(operand) ? 0 : height(operand));
    }
    requireLevel(Nesting.OPERATORS, height + 1);
    if (height > 1) {
      heights.put(term, height + 1);
    }
    return term;
  }

  private int height(Term term) {
    return term instanceof Term.Name ? 1 : heights.getOrDefault(term, 2);
  }

  void end(Phrase read) {
    phrase = read;
    phraseEnd = _input.index();
  }

  Phrase lastPhrase() {
    return phraseEnd == _input.index() ? phrase : Phrase.OTHER;
  }

  void refuse(String what) {
    throw new SyntaxException(
        SyntaxException.Kind.UNSUPPORTED, what, _input.LT(-1).getStartIndex());
  }

  private static SyntaxException expected(String what, Token found) {
    return SyntaxException.expected(what, found.getStartIndex());
  }

  // Tokens

  /** Gives the next token another type if it has a given one. */
  void retype(int from, int to) {
    if (_input.LA(1) == from) {
      ((WritableToken) _input.LT(1)).setType(to);
    }
  }

  /** A sign that touches a number is part of it: {@code -2147483648} is an integer. */
  void retypeSignOfNumber() {
    int type = _input.LA(1);
    if ((type == SqlLexer.PLUS || type == SqlLexer.MINUS)
        && (_input.LA(2) == SqlLexer.NUMBER || _input.LA(2) == SqlLexer.FRACTION)
        && _input.LT(2).getStartIndex() == _input.LT(1).getStartIndex() + 1) {
      retype(type, SqlParser.NUMBER_SIGN);
    }
  }

  static String lower(Token token) {
    return token.getText().toLowerCase(Locale.ROOT);
  }

  /** Adds the one or two parts of a name that the last token holds. */
  void addLastName(List<String> parts) {
    Token token = _input.LT(-1);
    String text = token.getText();
    if (token.getType() == SqlLexer.QUOTED_NAME) {
      parts.add(Literals.unquoted(text));
    } else if (WORDS.matcher(text).matches()) {
      parts.addAll(List.of(text.substring(text.startsWith(".") ? 1 : 0).split("\\.")));
    } else {
      throw expected("a name", token);
    }
  }

  String lastIdentifier() {
    List<String> parts = new ArrayList<>();
    addLastName(parts);
    if (parts.size() > 1) {
      throw expected("a name without dots", _input.LT(-1));
    }
    return parts.get(0);
  }

  /** Returns the text from a token to the one just read. */
  String textFrom(Token first) {
    return first
        .getInputStream()
        .getText(Interval.of(first.getStartIndex(), _input.LT(-1).getStopIndex()));
  }

  static void requireWord(Token found, String word) {
    if (!found.getText().equalsIgnoreCase(word)) {
      throw expected(word, found);
    }
  }

  /**
   * Returns the values of each row of a VALUES list, where a row of one value needs no brackets.
   */
  static List<List<Term>> elementsOfEach(List<Term> rows) {
    return rows.stream()
        .map(row -> row instanceof Term.Tuple tuple ? tuple.elements() : List.of(row))
        .toList();
  }

  // Expressions

  static List<Term> listOf(Term... terms) {
    return new ArrayList<>(List.of(terms));
  }

  Term call(String function, Term... arguments) {
    return call(function, List.of(arguments));
  }

  Term call(String function, List<Term> arguments) {
    count();
    return above(arguments, new Term.Call(function, arguments));
  }

  /** Returns {@code a OR b OR c} as one call, since generated SQL makes long chains. */
  Term chain(String connective, List<Term> parts) {
    return parts.size() == 1 ? parts.get(0) : above(parts, new Term.Call(connective, parts));
  }

  Term binary(Token operator, Term left, Term right) {
    String name = lower(operator);
    return call(name.equals("==") ? "=" : name, left, right);
  }

  /**
   * The NOT of {@code IS NOT NULL} or {@code NOT IN} is part of its operator, and adds no level.
   */
  Term negatedIf(boolean negated, Term term) {
    if (!negated) {
      return term;
    }
    Term not = new Term.Call("not", List.of(term));
    heights.put(not, height(term));
    return not;
  }

  Term condition(@Nullable Term subject, Term when) {
    return subject == null ? when : call("=", subject, when);
  }

  Term bracketed(List<Term> elements) {
    return elements.size() == 1
        ? elements.get(0)
        : above(elements, new Term.Tuple(List.copyOf(elements)));
  }

  /** Casts to the type that runs from a token to the one just read. */
  Term cast(Term operand, Token type) {
    count();
    return above(List.of(operand), new Term.Cast(operand, textFrom(type)));
  }

  /** A stored constraint may spell {@code f(a, b)} as {@code f((a, b))}. */
  Term function(List<String> name, List<Term> arguments) {
    if (arguments.size() == 3
        && TAKES_A_UNIT.matcher(name.get(0)).matches()
        && arguments.get(0) instanceof Term.Name unit) {
      arguments.set(0, new Term.Literal(String.join(".", unit.parts())));
    }
    return call(
        String.join(".", name).toLowerCase(Locale.ROOT),
        arguments.size() == 1 && arguments.get(0) instanceof Term.Tuple tuple
            ? tuple.elements()
            : arguments);
  }

  Term extract(String field, List<Term> arguments) {
    if (field.equalsIgnoreCase("second")) {
      // Unlike the function of that name, it keeps the fraction.
      refuse("EXTRACT(SECOND)");
    }
    return function(List.of(field), arguments);
  }

  static Term number(@Nullable Token sign, Token digits) {
    try {
      return new Term.Literal(
          Literals.number((sign == null ? "" : sign.getText()) + digits.getText()));
    } catch (NumberFormatException e) {
      throw expected("a number that its type can hold", digits);
    }
  }

  static Term string(Token text) {
    return new Term.Literal(Literals.unescaped(text.getText()));
  }

  static Term typedString(Token type, Token text) {
    if (!TIME_TYPE.matcher(type.getText()).matches()) {
      throw expected("an operator", text);
    }
    return new Term.Cast(string(text), type.getText().intern());
  }

  /** Reads raw text, {@code r'…'}, or bytes, {@code x'…'}. */
  static Term prefixedString(Token token) {
    String text = Literals.unquoted(token.getText().substring(1));
    try {
      return new Term.Literal(lower(token).startsWith("x") ? HexFormat.of().parseHex(text) : text);
    } catch (IllegalArgumentException e) {
      throw expected("pairs of hexadecimal digits", token);
    }
  }

  // Columns

  static TypeSyntax namedType(Token name, List<Token> sizes) {
    return new TypeSyntax.Named(
        lower(name), sizes.stream().map(GrammarActions::size).toList(), name.getStartIndex());
  }

  static TypeSyntax intervalType(Token start, List<Token> words) {
    return new TypeSyntax.Named(
        words.stream().map(word -> " " + lower(word)).reduce("interval", String::concat),
        List.of(),
        start.getStartIndex());
  }

  private static int size(Token token) {
    try {
      return Integer.parseInt(token.getText());
    } catch (NumberFormatException e) {
      throw expected("a whole number", token);
    }
  }

  static @Nullable String comment(@Nullable Token clause) {
    return clause == null
        ? null
        : Literals.unquoted(clause.getText().substring(clause.getText().indexOf('\'')));
  }

  /** Reads a string, or the one in a comment's token, with Spark's escapes. */
  static String escapedText(Token token) {
    String text = token.getText();
    return Literals.unescaped(
        token.getType() == SqlLexer.COMMENT ? text.substring(text.indexOf('\'')) : text);
  }

  // Policies

  static String policyText(Token text) {
    return Literals.policyText(text.getText());
  }

  static void once(@Nullable Object earlier, Token clause) {
    if (earlier != null) {
      throw expected("the end", clause);
    }
  }

  /** The lexer gives {@code 30D} as a number, {@code 2H} as a word and {@code 30 days} as both. */
  static PolicySyntax.Retention retention(
      @Nullable Token minus,
      Token count,
      @Nullable Token unit,
      @Nullable String zone,
      @Nullable List<String> columns,
      @Nullable String pattern) {
    Matcher window =
        WINDOW.matcher(
            (minus == null ? "" : "-")
                + count.getText()
                + (unit == null ? "" : " " + unit.getText()));
    if (!window.matches() || window.group(1).isEmpty() || window.group(2).isEmpty()) {
      throw expected("a whole count and the unit H, D, M or Y", count);
    }
    return new PolicySyntax.Retention(
        window.group(1), window.group(2), zone, columns == null ? List.of() : columns, pattern);
  }

  /** Refuses a word that Spark allows here, and that would otherwise be taken for a column. */
  void refuseNext(int type) {
    if (_input.LA(1) == type) {
      refuse(consume().getText());
    }
  }

  /** Returns one SELECT as it is, and several as their union. */
  SourceSyntax.Relation union(List<SourceSyntax.Select> parts) {
    if (parts.stream().filter(part -> part.named().isPresent()).count() > 1) {
      refuse("a UNION ALL that reads more than one table");
    }
    return parts.size() == 1 ? parts.get(0) : new SourceSyntax.Union(parts);
  }

  /**
   * Joins operands with the operators between them, of which {@code &} binds tightest and {@code |}
   * loosest.
   */
  Term bitwise(List<Term> operands, List<Token> operators) {
    for (String operator : List.of("&", "^", "|")) {
      for (int i = 0; i < operators.size(); ) {
        if (operators.get(i).getText().equals(operator)) {
          operands.set(i, binary(operators.remove(i), operands.get(i), operands.remove(i + 1)));
        } else {
          i++;
        }
      }
    }
    return operands.get(0);
  }

  /**
   * Returns the field that the last token names, which is the same as a subscript with its name.
   */
  Term member(Term struct) {
    return call("[]", struct, new Term.Literal(lastIdentifier()));
  }

  Term triedIf(Token opening, Term cast) {
    return lower(opening).startsWith("try") ? call("try_cast", cast) : cast;
  }
}
