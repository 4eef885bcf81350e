package dev.tidelog.internal.retention;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.retention.Span.Length;
import dev.tidelog.retention.Granularity;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of {@code ON COLUMNS}: the first names a year, a month or a day, and each further one
 * the next shorter unit. Columns in the wrong order would read the first of December as the twelfth
 * of January and drop it, so whatever speaks against the order refuses the policy.
 */
final class DateColumns {
  private static final List<Length> UNITS = Labels.Parts.ORDER;
  private static final Set<DataType> NUMBERS =
      Set.of(
          PrimitiveType.BYTE,
          PrimitiveType.SHORT,
          PrimitiveType.INTEGER,
          PrimitiveType.LONG,
          PrimitiveType.STRING);
  private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z]+|(?<=[a-z])(?=[A-Z])");
  private static final Pattern DAY_AND_NO_MONTH = Pattern.compile("1[3-9]|2\\d|3[01]");

  private final List<Field> columns;
  private final ColumnMapping mapping;
  private final List<Labels> readings = new ArrayList<>();

  /** The column that is read as the month beside a day, if its name does not say that it is. */
  private @Nullable Field presumedMonth;

  /** Fails with {@code INVALID_POLICY} if the types or names do not fit. */
  DateColumns(List<Field> columns, Optional<LabelPattern> pattern, ColumnMapping mapping) {
    this.columns = columns;
    this.mapping = mapping;
    if (Set.copyOf(columns).size() < columns.size()) {
      throw invalid("one is named twice");
    }
    Field first = columns.get(0);
    for (Field column : columns) {
      if (!NUMBERS.contains(column.type())
          && !(column.equals(first) && column.type() == PrimitiveType.DATE)) {
        throw invalid("'%s' is of type %s".formatted(column.name(), column.type()));
      }
    }
    String name = mapping.physicalName(first);
    if (first.type() == PrimitiveType.DATE) {
      admit(new Labels.Starting(name, Length.DAY), Length.DAY);
    } else {
      List<Granularity> usual =
          first.type() == PrimitiveType.STRING
              ? List.of(Granularity.YEAR, Granularity.MONTH, Granularity.DAY)
              : List.of(Granularity.YEAR);
      pattern
          .map(List::of)
          .orElseGet(() -> usual.stream().map(LabelPattern::of).toList())
          .forEach(it -> admit(new Labels.Patterned(name, it), it.length()));
    }
    if (readings.isEmpty()) {
      throw invalid("by their types and names, they do not follow each other from the year down");
    }
  }

  Labels labels() {
    return new Labels.Narrowed(
        readings, columns.stream().skip(1).map(mapping::physicalName).toList());
  }

  /** Fails with {@code INVALID_POLICY} if a file's label shows a day in the month's place. */
  void requireOrder(AddFile file) {
    if (presumedMonth != null) {
      String label =
          PartitionValues.text(file.partitionValues(), mapping.physicalName(presumedMonth));
      if (label != null && DAY_AND_NO_MONTH.matcher(label).matches()) {
        throw invalid(
            "'%s' stands for the month and has the label %s"
                .formatted(presumedMonth.name(), label));
      }
    }
  }

  /** Takes a way to read the first column, if the other columns can be the units below it. */
  private void admit(Labels first, Length length) {
    int start = UNITS.indexOf(length);
    if (start < 0 || start + columns.size() > UNITS.size()) {
      return;
    }
    for (int i = 0; i < columns.size(); i++) {
      Set<Length> named = unitsInName(columns.get(i));
      if (!named.isEmpty() && !named.contains(UNITS.get(start + i))) {
        return;
      }
    }
    readings.add(first);
    if (length == Length.YEAR && columns.size() > 2 && unitsInName(columns.get(1)).isEmpty()) {
      presumedMonth = columns.get(1);
    }
  }

  private static Set<Length> unitsInName(Field column) {
    return WORD_BREAK
        .splitAsStream(column.name())
        .flatMap(
            word ->
                switch (word.toLowerCase(Locale.ROOT)) {
                  case "year", "yr", "yyyy", "y" -> Stream.of(Length.YEAR);
                  case "quarter", "qtr" -> Stream.of(Length.QUARTER);
                  case "month", "mon", "mm", "m" -> Stream.of(Length.MONTH);
                  case "week", "wk" -> Stream.of(Length.WEEK);
                  case "day", "dd", "d" -> Stream.of(Length.DAY);
                  case "hour", "hr", "hh", "h" -> Stream.of(Length.HOUR);
                  case "minute", "min" -> Stream.of(Length.MINUTE);
                  default -> Stream.<Length>empty();
                })
        .collect(Collectors.toSet());
  }

  private TidelogException invalid(String why) {
    return StoredPolicy.invalid(
        "The columns (%s) cannot name a period: %s. Name integer or string columns in the order (year, month, day, hour), or a date and then the hour. A date that is a number needs a pattern such as 'yyyyMMdd'."
            .formatted(columns.stream().map(Field::name).collect(Collectors.joining(", ")), why));
  }
}
