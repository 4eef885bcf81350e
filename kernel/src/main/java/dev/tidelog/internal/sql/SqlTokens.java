package dev.tidelog.internal.sql;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import dev.tidelog.error.TidelogException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spark SQL with every name and value replaced by a placeholder. The parser library knows the
 * grammar of operators, but reserves words that Spark does not and spells literals otherwise.
 */
final class SqlTokens {
  static final int MAX_LENGTH = 4_000_000;
  static final int MAX_TOKENS = 20_000;
  static final int MAX_NESTING = 64;

  private static final String TYPE = "\\s*(\\w+(?:\\s*\\([\\d\\s,]{1,12}\\))?)";
  private static final Pattern NUMBER =
      pattern("([-+]?(?:\\d+\\.?\\d*|\\.\\d+)(e[-+]?\\d{1,3})?)(bd|[lsydf])?(?![\\w.])");
  private static final Pattern QUOTE_PREFIX =
      pattern("(?:(date|timestamp(?:_[nl]tz)?)\\s*|([rx]))?(?=['\"])");
  private static final Pattern CONSTANT = pattern("(?:null|true|false)\\b");
  private static final Pattern PREFIX = pattern("[-+(]|!|(?:not|case(?:\\s+when)?)\\b|cast\\s*\\(");
  private static final Pattern EXTRACT = pattern("extract\\s*\\(\\s*(\\w+)\\s+from\\b");
  private static final Pattern INTERVAL = pattern("interval\\s+['\\d-]");
  private static final Pattern IN = pattern("(?:not\\s+)?in\\s*\\(");
  private static final Pattern CAST_TYPE = pattern("(as\\b|::)" + TYPE);
  private static final Pattern SUFFIX =
      pattern("\\)|(?:end|is\\s+(?:not\\s+)?(?:null|true|false))\\b");
  private static final Pattern INFIX =
      pattern(
          "<=>|<=|>=|<>|!=|==|\\|\\||[-+*/%<>=,]|(?:and|or|div|when|then|else|escape"
              + "|is\\s+(?:not\\s+)?distinct\\s+from|(?:not\\s+)?(?:between|[ir]?like))\\b");
  private static final Pattern FOREIGN = pattern("[\\[&|^:]|collate\\b");
  private static final Pattern COMMA = pattern(",");
  private static final Pattern OPEN = pattern("\\(");
  private static final Pattern CLOSE = pattern("\\)");
  private static final Pattern PLACEHOLDER = Pattern.compile("t\\d+");

  private final SqlCursor cursor;
  private final StringBuilder text = new StringBuilder();
  private final List<Term> terms = new ArrayList<>();
  private final NavigableMap<Integer, Integer> origins = new TreeMap<>();
  private int start;
  private int nesting;

  SqlTokens(String sql) {
    cursor = new SqlCursor(sql);
    if (sql.length() > MAX_LENGTH) {
      throw cursor.error("it is longer than the limit", MAX_LENGTH);
    }
    boolean afterOperand = false;
    while (cursor.peek() >= 0) {
      start = cursor.position();
      afterOperand = afterOperand ? operator() : operand();
    }
    if (!afterOperand || nesting > 0) {
      throw cursor.error("it ends too early");
    }
  }

  /** Returns the text for the parser. */
  String text() {
    return text.toString();
  }

  /** Returns what a placeholder stands for. Types and functions are literals with their names. */
  Term term(String placeholder) {
    if (!PLACEHOLDER.matcher(placeholder).matches()) {
      throw errorAt(0);
    }
    return terms.get(Integer.parseInt(placeholder.substring(1)));
  }

  /** Returns the error for an offset into {@link #text()}. */
  TidelogException errorAt(int offset) {
    Map.Entry<Integer, Integer> origin = origins.floorEntry(offset);
    return cursor.error("something is out of place", origin == null ? 0 : origin.getValue());
  }

  /** Reads where an operand is due, and tells whether one is now complete. */
  private boolean operand() {
    Term literal = literal();
    if (literal != null) {
      emit(literal);
      return true;
    }
    Matcher token;
    if ((token = cursor.take(PREFIX)) != null) {
      String word = lower(token.group());
      nest(word.endsWith("(") || word.startsWith("case") ? 1 : 0);
      emit(word.equals("!") ? "not" : word);
      return false;
    } else if ((token = cursor.take(EXTRACT)) != null) {
      if (token.group(1).equalsIgnoreCase("second")) {
        // Unlike the function of that name, it keeps the fraction.
        throw SqlCursor.unsupported("EXTRACT(SECOND)");
      }
      return call(token.group(1));
    } else if (cursor.take(INTERVAL) != null) {
      throw SqlCursor.unsupported("an INTERVAL literal");
    }
    List<String> name = cursor.name();
    if (cursor.take(OPEN) != null) {
      return call(String.join(".", name));
    }
    emit(new Term.Name(name));
    return true;
  }

  private boolean call(String function) {
    emit(new Term.Literal(lower(function)));
    boolean empty = cursor.take(CLOSE) != null;
    nest(empty ? 0 : 1);
    emit(empty ? "()" : "(");
    return empty;
  }

  /** Reads after an operand, and tells whether what is read completes one again. */
  private boolean operator() {
    Matcher token;
    if ((token = cursor.take(SUFFIX)) != null) {
      nest(lower(token.group()).startsWith("is") ? 0 : -1);
      emit(token.group());
      return true;
    } else if ((token = cursor.take(CAST_TYPE)) != null) {
      emit(token.group(1));
      emit(new Term.Literal(token.group(2)));
      return true;
    } else if ((token = cursor.take(IN)) != null) {
      nest(1);
      emit(token.group());
      return literalList();
    } else if ((token = cursor.take(INFIX)) != null) {
      emit(token.group().equals("==") ? "=" : token.group());
      return false;
    } else if ((token = cursor.take(FOREIGN)) != null) {
      throw SqlCursor.unsupported("the operator " + token.group());
    }
    throw cursor.error("an operator is missing or unknown");
  }

  /** Folds a list of values into one placeholder, as the parser is quadratic in a list's length. */
  private boolean literalList() {
    List<Term> values = new ArrayList<>();
    Term last = literal();
    while (last != null && cursor.take(COMMA) != null) {
      values.add(last);
      last = literal();
    }
    emit(new Term.Call("list", values));
    emit(",");
    if (last != null) {
      emit(last);
    }
    return last != null;
  }

  private @Nullable Term literal() {
    Matcher token;
    try {
      if ((token = cursor.take(NUMBER)) != null) {
        return new Term.Literal(number(token));
      } else if ((token = cursor.take(CONSTANT)) != null) {
        String word = lower(token.group());
        return new Term.Literal(word.equals("null") ? null : Boolean.valueOf(word));
      } else if ((token = cursor.take(QUOTE_PREFIX)) == null) {
        return null;
      }
      String prefix = token.group(2) == null ? "" : lower(token.group(2));
      String value = cursor.quoted(prefix.isEmpty());
      Term literal = new Term.Literal(prefix.equals("x") ? HexFormat.of().parseHex(value) : value);
      return token.group(1) == null ? literal : new Term.Cast(literal, token.group(1));
    } catch (IllegalArgumentException e) {
      throw cursor.error("a value is malformed or out of range");
    }
  }

  private static Number number(Matcher token) {
    String digits = token.group(1);
    if (digits.length() > 400) {
      throw new NumberFormatException();
    }
    String suffix = token.group(3) == null ? "" : lower(token.group(3));
    if (suffix.isEmpty() && token.group(2) == null && !digits.contains(".")) {
      BigInteger whole = new BigInteger(digits);
      suffix = whole.bitLength() < 32 ? "i" : whole.bitLength() < 64 ? "l" : "bd";
    }
    return switch (suffix) {
      case "y" -> Byte.valueOf(digits);
      case "s" -> Short.valueOf(digits);
      case "i" -> Integer.valueOf(digits);
      case "l" -> Long.valueOf(digits);
      case "f" -> Float.valueOf(digits);
      case "d" -> Double.valueOf(digits);
      case "bd" -> new BigDecimal(digits);
      default -> token.group(2) == null ? new BigDecimal(digits) : Double.valueOf(digits);
    };
  }

  private void nest(int change) {
    nesting += change;
    if (nesting < 0) {
      throw cursor.error("something is closed that is not open", start);
    } else if (nesting > MAX_NESTING) {
      throw cursor.error("it nests deeper than " + MAX_NESTING + " levels");
    }
  }

  private void emit(Term term) {
    emit("t" + terms.size());
    terms.add(term);
  }

  private void emit(String token) {
    if (origins.size() == MAX_TOKENS) {
      throw cursor.error("it passes the limit of " + MAX_TOKENS + " words and signs");
    }
    origins.put(text.length(), start);
    text.append(token.replaceAll("\\s", " ")).append(' ');
  }

  private static String lower(String word) {
    return word.toLowerCase(Locale.ROOT);
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, CASE_INSENSITIVE);
  }
}
