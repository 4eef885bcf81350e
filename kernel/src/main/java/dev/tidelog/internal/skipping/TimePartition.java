package dev.tidelog.internal.skipping;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.SparkTime;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A partition column that is generated as the hour, day, month or year of a time column. */
public record TimePartition(Field column, List<Field> source, ChronoUnit unit) {
  public static final String GENERATION_EXPRESSION = "delta.generationExpression";

  /** The writer's session may have been in any zone, and no offset is larger than this. */
  private static final Duration ANY_ZONE = Duration.ofHours(18);

  private static final String NAME = "\\s*((?:`[^`]*+`|[\\w.]++){1,200}+)\\s*";
  private static final Pattern LABEL =
      Pattern.compile("(\\d{4})(?:-(\\d\\d))?(?:-(\\d\\d))?(?:-(\\d\\d))?");
  private static final List<Form> FORMS =
      List.of(
          new Form("(?i)cast\\s*\\(" + NAME + "as\\s+date\\s*\\)", ChronoUnit.DAYS),
          new Form("(?i)(?:to_)?date\\s*\\(" + NAME + "\\)", ChronoUnit.DAYS),
          new Form("(?i)year\\s*\\(" + NAME + "\\)", ChronoUnit.YEARS),
          Form.formatted("yyyy-MM", ChronoUnit.MONTHS),
          Form.formatted("yyyy-MM-dd", ChronoUnit.DAYS),
          Form.formatted("yyyy-MM-dd-HH", ChronoUnit.HOURS));

  private record Form(String regex, ChronoUnit unit) {
    static Form formatted(String pattern, ChronoUnit unit) {
      return new Form(
          "(?i:date_format)\\s*\\(" + NAME + ",\\s*['\"]" + pattern + "['\"]\\s*\\)", unit);
    }
  }

  /** Returns a new column that holds a unit of a time column, in a form that Spark prunes by. */
  public static Field define(String name, List<Field> source, ChronoUnit unit) {
    String time =
        source.stream()
            .map(field -> ColumnPaths.quote(field.name()))
            .collect(Collectors.joining("."));
    return switch (unit) {
      case HOURS ->
          generated(name, PrimitiveType.STRING, "DATE_FORMAT(" + time + ", 'yyyy-MM-dd-HH')");
      case DAYS -> generated(name, PrimitiveType.DATE, "CAST(" + time + " AS DATE)");
      case MONTHS -> generated(name, PrimitiveType.STRING, "DATE_FORMAT(" + time + ", 'yyyy-MM')");
      case YEARS -> generated(name, PrimitiveType.INTEGER, "YEAR(" + time + ")");
      default -> throw new IllegalArgumentException("No partition by " + unit);
    };
  }

  private static Field generated(String name, DataType type, String sql) {
    return Field.of(name, type).withMetadata(FieldMetadata.EMPTY.with(GENERATION_EXPRESSION, sql));
  }

  /** Recognises a column by its generation expression, without loading the SQL parser. */
  public static Optional<TimePartition> of(Field column, Schema schema) {
    String sql = column.metadata().text(GENERATION_EXPRESSION).orElse("").strip();
    for (Form form : sql.isEmpty() ? List.<Form>of() : FORMS) {
      Matcher matcher = Pattern.compile(form.regex()).matcher(sql);
      if (matcher.matches()) {
        try {
          Expression.Column source = ColumnPaths.find(schema, matcher.group(1));
          return TypeRules.isTime(source.type())
              ? Optional.of(new TimePartition(column, source.path(), form.unit()))
              : Optional.empty();
        } catch (TidelogException noSuchColumn) {
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }

  /** Returns the times that a partition with this value can hold. */
  Bounds bounds(@Nullable String value) {
    Matcher label = LABEL.matcher(value == null ? "" : value);
    if (!label.matches()) {
      return Bounds.UNKNOWN;
    }
    try {
      LocalDateTime start =
          LocalDateTime.of(
              part(label, 1, 0), part(label, 2, 1), part(label, 3, 1), part(label, 4, 0), 0);
      return new Bounds(
          time(start.minus(ANY_ZONE)), time(start.plus(1, unit).plus(ANY_ZONE)), true, true);
    } catch (DateTimeException notATime) {
      return Bounds.UNKNOWN;
    }
  }

  private Object time(LocalDateTime local) {
    return new SparkTime(local, null).as(source.get(source.size() - 1).type(), ZoneOffset.UTC);
  }

  private static int part(Matcher label, int group, int absent) {
    return label.group(group) == null ? absent : Integer.parseInt(label.group(group));
  }
}
