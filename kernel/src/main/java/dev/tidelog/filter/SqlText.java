package dev.tidelog.filter;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** The parts of a filter as Spark SQL spells them. */
final class SqlText {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][\\w.]*");

  private SqlText() {}

  static String column(String name) {
    return PLAIN.matcher(name).matches() || name.contains("`")
        ? name
        : "`" + name.replace(".", "`.`") + "`";
  }

  static String joined(List<Filter> parts, String operator) {
    return parts.size() == 1
        ? parts.get(0).toString()
        : parts.stream().map(part -> "(" + part + ")").collect(joining(operator));
  }

  static String list(List<Object> values) {
    return values.stream().map(SqlText::literal).collect(joining(", ", "(", ")"));
  }

  static String literal(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toString().contains("E") ? decimal + "BD" : decimal.toString();
    } else if (value instanceof Float || value instanceof Double) {
      String type = value instanceof Float ? "FLOAT" : "DOUBLE";
      return Double.isFinite(((Number) value).doubleValue())
          ? value.toString() + type.charAt(0)
          : "CAST('" + value + "' AS " + type + ")";
    } else if (value instanceof Number || value instanceof Boolean) {
      return value.toString();
    } else if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    } else if (value instanceof LocalDate) {
      return "DATE '" + value + "'";
    } else if (value instanceof LocalDateTime) {
      return "TIMESTAMP_NTZ '" + value + "'";
    } else if (value instanceof Instant) {
      return "TIMESTAMP '" + value + "'";
    }
    return "'" + value.toString().replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
