package dev.tidelog.internal.expression;

import dev.tidelog.error.TidelogException;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds columns by names such as {@code address.city} or {@code `a.b`}. */
public final class ColumnPaths {
  private ColumnPaths() {}

  /** Finds a column or nested field. A column whose own name is the whole text comes first. */
  public static Expression.Column find(Schema schema, String name) {
    return find(schema, schema.indexOf(name) >= 0 ? List.of(name) : split(name, '.'));
  }

  /** Does the same for a name that need not be a column's. */
  public static Optional<Expression.Column> lookUp(Schema schema, String name) {
    try {
      return Optional.of(find(schema, name));
    } catch (TidelogException noSuchColumn) {
      return Optional.empty();
    }
  }

  public static Expression.Column find(Schema schema, List<String> parts) {
    List<Field> path = new ArrayList<>();
    List<Integer> positions = new ArrayList<>();
    DataType parent = schema;
    for (String part : parts) {
      if (!(parent instanceof Schema struct)) {
        throw Refusals.invalid(
            "There is no column %s: a %s has no fields. Name a field of a struct.",
            Refusals.quote(String.join(".", parts)), parent);
      }
      int position = struct.position(part);
      positions.add(position);
      path.add(struct.field(position));
      parent = struct.field(position).type();
    }
    return new Expression.Column(List.copyOf(path), List.copyOf(positions));
  }

  /** Splits a list of names at the commas outside backticks. */
  public static List<String> list(String names) {
    return names.isBlank() ? List.of() : pieces(names, ',');
  }

  /** Splits a name at the dots outside backticks, and unquotes the parts. */
  public static List<String> parts(String name) {
    return split(name, '.');
  }

  /** Returns a name in backticks. */
  public static String quote(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  private static List<String> split(String name, char separator) {
    return pieces(name, separator).stream().map(ColumnPaths::unquote).toList();
  }

  private static String unquote(String part) {
    boolean quoted = part.length() > 1 && part.startsWith("`") && part.endsWith("`");
    return quoted ? part.substring(1, part.length() - 1).replace("``", "`") : part;
  }

  private static List<String> pieces(String text, char separator) {
    List<String> pieces = new ArrayList<>();
    boolean quoted = false;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      quoted ^= text.charAt(i) == '`';
      if (!quoted && text.charAt(i) == separator) {
        pieces.add(text.substring(start, i).strip());
        start = i + 1;
      }
    }
    pieces.add(text.substring(start).strip());
    return pieces;
  }
}
