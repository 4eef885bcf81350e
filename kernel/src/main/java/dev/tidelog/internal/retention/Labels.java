package dev.tidelog.internal.retention;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.retention.Span.Length;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads from a file's partition values the stretch of the calendar that they name. */
sealed interface Labels {
  /** Returns the physical name of the column to quote when a file cannot be placed. */
  String column();

  /** Returns a file's label, to quote it, or null if it has none. */
  default @Nullable String label(Map<String, @Nullable String> values) {
    return PartitionValues.text(values, column());
  }

  /** Says what a label should look like, after "is not". */
  String expected();

  /** Tells whether a label that cannot be read is at least spelt as expected. */
  default boolean hasForm(String label) {
    return false;
  }

  /** Returns the span, or empty if a label is null or cannot be read. */
  Optional<Span> read(Map<String, @Nullable String> values);

  /** Text or numbers in a pattern. */
  record Patterned(String column, LabelPattern pattern) implements Labels {
    @Override
    public String expected() {
      return "a period in the pattern '" + pattern + "'";
    }

    @Override
    public boolean hasForm(String label) {
      return pattern.hasForm(label);
    }

    @Override
    public Optional<Span> read(Map<String, @Nullable String> values) {
      return Optional.ofNullable(PartitionValues.text(values, column)).flatMap(pattern::parse);
    }
  }

  /** A date or timestamp, read in UTC, at which a span starts. */
  record Starting(String column, Length length) implements Labels {
    private static final Field TIMESTAMP = Field.of("label", PrimitiveType.TIMESTAMP);

    @Override
    public String expected() {
      return "a date or time";
    }

    @Override
    public Optional<Span> read(Map<String, @Nullable String> values) {
      return time(PartitionValues.text(values, column))
          .map(start -> new Span(LocalDateTime.ofInstant(start, ZoneOffset.UTC), length));
    }

    static Optional<Instant> time(@Nullable String text) {
      try {
        return Optional.ofNullable((Instant) PartitionValues.parse(TIMESTAMP, text));
      } catch (TidelogException unreadable) {
        return Optional.empty();
      }
    }
  }

  /** A year, and perhaps its month, day and hour, each in a column of its own. */
  record Parts(List<String> columns) implements Labels {
    static final List<Length> ORDER = List.of(Length.YEAR, Length.MONTH, Length.DAY, Length.HOUR);

    @Override
    public String column() {
      return columns.get(0);
    }

    @Override
    public String expected() {
      return "the year of a valid date";
    }

    @Override
    public Optional<Span> read(Map<String, @Nullable String> values) {
      int[] parts = {0, 1, 1, 0};
      try {
        for (int i = 0; i < columns.size(); i++) {
          parts[i] = Integer.parseInt(String.valueOf(PartitionValues.text(values, columns.get(i))));
        }
        LocalDateTime start = LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], 0);
        return Optional.of(new Span(start, ORDER.get(columns.size() - 1)))
            .filter(span -> Math.abs(parts[0]) <= 9999);
      } catch (NumberFormatException | DateTimeException unreadable) {
        return Optional.empty();
      }
    }
  }

  /**
   * A period in one column, which each further column narrows to a month, a day or an hour.
   *
   * @param readings the ways to read the first column. No label fits two.
   */
  record Narrowed(List<Labels> readings, List<String> finer) implements Labels {
    private static final Pattern NUMBER = Pattern.compile("\\d{1,2}");

    @Override
    public String column() {
      return readings.get(0).column();
    }

    @Override
    public @Nullable String label(Map<String, @Nullable String> values) {
      List<@Nullable String> parts = new ArrayList<>();
      parts.add(PartitionValues.text(values, column()));
      finer.forEach(column -> parts.add(PartitionValues.text(values, column)));
      return parts.contains(null) ? null : String.join(", ", parts);
    }

    @Override
    public String expected() {
      return readings.stream().map(Labels::expected).collect(Collectors.joining(" or "))
          + ", and then numbers that the calendar has";
    }

    @Override
    public boolean hasForm(String label) {
      List<String> parts = List.of(label.split(", ", -1));
      return parts.stream().skip(1).allMatch(NUMBER.asMatchPredicate())
          && readings.stream()
              .anyMatch(first -> first instanceof Starting || first.hasForm(parts.get(0)));
    }

    @Override
    public Optional<Span> read(Map<String, @Nullable String> values) {
      Optional<Span> span =
          readings.stream().flatMap(first -> first.read(values).stream()).findFirst();
      for (String column : finer) {
        String number = String.valueOf(PartitionValues.text(values, column));
        span =
            span.filter(unused -> NUMBER.matcher(number).matches())
                .flatMap(whole -> whole.part(Integer.parseInt(number)));
      }
      return span;
    }
  }
}
