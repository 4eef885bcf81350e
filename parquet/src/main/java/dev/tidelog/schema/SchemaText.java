package dev.tidelog.schema;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Reads a column list as SQL writes it. */
final class SchemaText {
  /** Where Spark keeps the declared length of a string column. */
  private static final String DECLARED_STRING_TYPE = "__CHAR_VARCHAR_TYPE_STRING";

  private final String text;
  private int at;

  SchemaText(String text) {
    this.text = text;
  }

  static boolean isNameCharacter(int character) {
    return Character.isLetterOrDigit(character) || character == '_';
  }

  Schema parse() {
    boolean wrapped = text.strip().toLowerCase(Locale.ROOT).startsWith("struct<");
    return whole(wrapped ? (Schema) type(0) : fields(1));
  }

  DataType parseType() {
    return whole(type(0));
  }

  private <T> T whole(T parsed) {
    skipSpace();
    if (at < text.length()) {
      throw expected("a comma or the end");
    }
    return parsed;
  }

  private Schema fields(int depth) {
    List<Field> fields = new ArrayList<>();
    do {
      fields.add(field(depth));
    } while (take(','));
    return new Schema(fields);
  }

  private Field field(int depth) {
    String name = take('`') ? quoted('`') : word("a column name");
    take(':');
    int start = at;
    Field field = Field.of(name, type(depth));
    String declared = text.substring(start, at).replaceAll("\\s", "").toLowerCase(Locale.ROOT);
    if (declared.startsWith("char(") || declared.startsWith("varchar(")) {
      field = field.withMetadata(field.metadata().with(DECLARED_STRING_TYPE, declared));
    }
    if (takeWord("not")) {
      if (!takeWord("null")) {
        throw expected("NULL after NOT");
      }
      field = field.notNull();
    }
    if (takeWord("comment")) {
      expect('\'');
      field = field.withMetadata(field.metadata().with("comment", quoted('\'')));
    }
    return field;
  }

  private DataType type(int depth) {
    if (depth > Schema.MAX_DEPTH) {
      throw expected("at most " + Schema.MAX_DEPTH + " levels of nesting");
    }
    skipSpace();
    int start = at;
    return switch (word("a type").toLowerCase(Locale.ROOT)) {
      case "boolean", "bool" -> PrimitiveType.BOOLEAN;
      case "byte", "tinyint" -> PrimitiveType.BYTE;
      case "short", "smallint" -> PrimitiveType.SHORT;
      case "int", "integer" -> PrimitiveType.INTEGER;
      case "long", "bigint" -> PrimitiveType.LONG;
      case "float", "real" -> PrimitiveType.FLOAT;
      case "double" -> PrimitiveType.DOUBLE;
      case "string", "text" -> PrimitiveType.STRING;
      case "char", "varchar" -> sizedString();
      case "binary" -> PrimitiveType.BINARY;
      case "date" -> PrimitiveType.DATE;
      case "timestamp", "timestamp_ltz" -> PrimitiveType.TIMESTAMP;
      case "timestamp_ntz" -> PrimitiveType.TIMESTAMP_NTZ;
      case "variant" -> PrimitiveType.VARIANT;
      case "void" -> PrimitiveType.VOID;
      case "decimal", "numeric", "dec" -> decimal();
      case "array" -> angled(() -> ArrayType.of(type(depth + 1)));
      case "map" -> angled(() -> map(depth + 1));
      case "struct" -> angled(() -> fields(depth + 1));
      default -> {
        at = start;
        throw expected("a type such as long, double, string, date, timestamp or decimal(10,2)");
      }
    };
  }

  private DataType angled(Supplier<DataType> inside) {
    expect('<');
    DataType type = inside.get();
    expect('>');
    return type;
  }

  private DataType map(int depth) {
    DataType key = type(depth);
    expect(',');
    return MapType.of(key, type(depth));
  }

  private DataType sizedString() {
    if (take('(')) {
      number();
      expect(')');
    }
    return PrimitiveType.STRING;
  }

  private DataType decimal() {
    if (!take('(')) {
      return new DecimalType(10, 0);
    }
    int precision = number();
    int scale = take(',') ? number() : 0;
    expect(')');
    return new DecimalType(precision, scale);
  }

  private int number() {
    int start = at;
    try {
      return Integer.parseInt(word("a number"));
    } catch (NumberFormatException e) {
      at = start;
      throw expected("a number");
    }
  }

  /** Reads up to the closing quote. A doubled quote stands for itself. */
  private String quoted(char quote) {
    StringBuilder value = new StringBuilder();
    while (true) {
      int end = text.indexOf(quote, at);
      if (end < 0) {
        throw expected("a closing " + quote);
      }
      value.append(text, at, end);
      at = end + 1;
      if (at == text.length() || text.charAt(at) != quote) {
        return value.toString();
      }
      value.append(text.charAt(at++));
    }
  }

  private String word(String what) {
    String word = nextWord();
    if (word.isEmpty()) {
      throw expected(what);
    }
    at += word.length();
    return word;
  }

  private boolean takeWord(String wanted) {
    boolean found = nextWord().equalsIgnoreCase(wanted);
    at += found ? wanted.length() : 0;
    return found;
  }

  private String nextWord() {
    skipSpace();
    int end = at;
    while (end < text.length() && isNameCharacter(text.charAt(end))) {
      end++;
    }
    return text.substring(at, end);
  }

  private boolean take(char wanted) {
    skipSpace();
    boolean found = at < text.length() && text.charAt(at) == wanted;
    at += found ? 1 : 0;
    return found;
  }

  private void expect(char wanted) {
    if (!take(wanted)) {
      throw expected("'" + wanted + "'");
    }
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private TidelogException expected(String what) {
    String found =
        at < text.length()
            ? "'" + text.substring(at, Math.min(text.length(), at + 30)) + "'"
            : "the end";
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        "Cannot read the schema at "
            + found
            + ": expected "
            + what
            + ". Write it like 'id long, at timestamp', with backticks around unusual names.");
  }
}
