package dev.tidelog.internal.expression;

import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A date or time as Spark reads it from a string, with the zone that the string names, if any. */
public record SparkTime(LocalDateTime local, @Nullable ZoneId zone) {
  private static final Pattern FORM =
      Pattern.compile(
          "([+-]?\\d{4,7})(?:-(\\d{1,2})(?:-(\\d{1,2})"
              + "(?:[T ](\\d{1,2})(?::(\\d{1,2})(?::(\\d{1,2})(?:\\.(\\d*))?)?)?"
              + " ?([A-Z+-][\\w/:+-]*)?)?)?)?");

  /** Parses the text to the microsecond, or throws {@link DateTimeException}. */
  public static SparkTime parse(String text) {
    Matcher time = FORM.matcher(text.strip());
    if (!time.matches()) {
      throw new DateTimeException("not a date or time");
    }
    String micros = time.group(7) == null ? "0" : (time.group(7) + "000000").substring(0, 6);
    return new SparkTime(
        LocalDateTime.of(
            part(time, 1, 0),
            part(time, 2, 1),
            part(time, 3, 1),
            part(time, 4, 0),
            part(time, 5, 0),
            part(time, 6, 0),
            Integer.parseInt(micros) * 1000),
        time.group(8) == null ? null : ZoneId.of(time.group(8)));
  }

  /** Returns the value for a time type. Only a timestamp heeds a zone. */
  public Object as(DataType type, ZoneId otherwise) {
    if (type == PrimitiveType.TIMESTAMP) {
      return local.atZone(zone == null ? otherwise : zone).toInstant();
    }
    return type == PrimitiveType.DATE ? local.toLocalDate() : local;
  }

  private static int part(Matcher time, int group, int absent) {
    return time.group(group) == null ? absent : Integer.parseInt(time.group(group));
  }
}
