package dev.tidelog.internal.ingest;

import static dev.tidelog.ingest.Suggestion.Setting.DATE_FORMAT;
import static dev.tidelog.ingest.Suggestion.Setting.SCHEMA;
import static dev.tidelog.ingest.Suggestion.Setting.UNIT;
import static dev.tidelog.internal.ingest.spelling.BadValue.quoted;

import dev.tidelog.ingest.DecimalMark;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.JsonNumber;
import dev.tidelog.internal.ingest.spelling.DateSpelling;
import dev.tidelog.internal.ingest.spelling.Moment;
import dev.tidelog.internal.ingest.spelling.NumberSpelling;
import dev.tidelog.internal.ingest.spelling.NumberText;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the type of a new column from all of its scalar values. */
final class TypeGuess {
  /** After this many values, a column that is mostly text is not examined further. */
  private static final int ENOUGH_TEXT = 1000;

  /** Digits that name something: 007, +4712345678, 555 123 456, 12E3, 10.100.200.250. */
  private static final Pattern CODE =
      Pattern.compile("[-+]?0\\d.*|\\+\\d+|\\+?\\d+( \\d+)+|\\d\\d+[eE]\\d+|\\d+(\\.\\d+){3}");

  private static final Pattern DATE_NAME =
      Pattern.compile("date|day$|time$|_at$|_on$", Pattern.CASE_INSENSITIVE);

  /** Days since 1900, from 1982 to 2064. */
  private static final Pattern DAY_SERIAL = Pattern.compile("[345]\\d{4}([.,]\\d+)?");

  /** Other letters beside digits are as likely part of a code, such as 12B. */
  private static final Pattern CLEAR_UNIT = Pattern.compile("\\p{Sc}|%|kr|kg|km|cm|mm|ms|ml");

  enum Kind {
    BOOLEAN("true or false"),
    NUMBER("numbers"),
    DATE("dates"),
    CODE(""),
    TEXT("");

    final String plural;

    Kind(String plural) {
      this.plural = plural;
    }
  }

  /** The first value of a kind, and how many there are. */
  private static final class Tally {
    final String first;
    final long line;
    long count;

    Tally(String first, long line) {
      this.first = first;
      this.line = line;
    }
  }

  /**
   * The first value that keeps a column of numbers, dates or truth values from having their type.
   */
  record Misfit(String value, long line, long count, String others) {}

  private final NumberSpelling numbers;
  private final DateSpelling dates;
  private final Map<Kind, Tally> tallies = new EnumMap<>(Kind.class);
  private final NumberShape withPoint = new NumberShape();
  private final NumberShape withComma = new NumberShape();
  private long seen;
  private boolean settledAsText;
  private boolean hasFiniteNumber;
  private boolean hasComma;
  private boolean hasTime;

  TypeGuess(NumberSpelling numbers, DateSpelling dates) {
    this.numbers = numbers;
    this.dates = dates;
  }

  /** Takes a CSV field, which may spell any type. */
  void addField(String field, long line) {
    if (settledAsText) {
      return;
    }
    String text = field.strip();
    if (isCode(text)) {
      count(Kind.CODE, text, line);
    } else if (isNumber(text)) {
      count(Kind.NUMBER, text, line);
    } else if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      count(Kind.BOOLEAN, text, line);
    } else {
      addString(text, line);
    }
  }

  /** Takes a JSON string, which may spell a date. Its quotes say that it is no number. */
  void addString(String text, long line) {
    if (!settledAsText) {
      Moment moment = dates.observe(text.strip());
      hasTime |= moment != null && moment.time() != null;
      count(moment != null ? Kind.DATE : Kind.TEXT, text, line);
    }
  }

  void addBoolean(String text, long line) {
    count(Kind.BOOLEAN, text, line);
  }

  /** Counts more values of a shape that was just added, and that so teach nothing new. */
  void repeat(Kind kind, int count, boolean areText) {
    Tally tally = tallies.get(kind);
    if (tally != null && !(areText && settledAsText)) {
      tally.count += count;
      seen += count;
    }
  }

  boolean isSettledAsText() {
    return settledAsText;
  }

  void addNumber(JsonNumber number, long line) {
    if (NumberText.nonFinite(number.text()) != null) {
      addNonFinite();
    } else {
      withPoint.add(number.text());
      withComma.add(number.text());
    }
    hasFiniteNumber = true;
    count(Kind.NUMBER, number.text(), line);
  }

  private static boolean isCode(String text) {
    boolean ordinary = NumberText.isPlainInteger(text) && text.charAt(0) > '0';
    return !ordinary && CODE.matcher(text).matches() && NumberText.isNumber(text);
  }

  private boolean isNumber(String text) {
    if (!numbers.observe(text)) {
      boolean nonFinite = NumberText.nonFinite(text) != null;
      if (nonFinite) {
        addNonFinite();
      }
      return nonFinite;
    }
    String point = NumberText.plain(text, DecimalMark.POINT);
    String comma = NumberText.plain(text, DecimalMark.COMMA);
    withPoint.add(point != null ? point : Objects.requireNonNull(comma));
    withComma.add(comma != null ? comma : Objects.requireNonNull(point));
    hasComma |= text.indexOf(',') >= 0;
    hasFiniteNumber = true;
    return true;
  }

  private void addNonFinite() {
    withPoint.addNonFinite();
    withComma.addNonFinite();
  }

  private void count(Kind kind, String text, long line) {
    Tally tally = tallies.computeIfAbsent(kind, unused -> new Tally(text, line));
    tally.count++;
    seen++;
    settledAsText |=
        seen >= ENOUGH_TEXT && (kind == Kind.TEXT || kind == Kind.CODE) && tally.count * 2 > seen;
  }

  /** The type, or void if there was no value. */
  DataType type() {
    if (tallies.size() != 1) {
      return tallies.isEmpty() ? PrimitiveType.VOID : PrimitiveType.STRING;
    }
    return switch (tallies.keySet().iterator().next()) {
      case BOOLEAN -> PrimitiveType.BOOLEAN;
      case NUMBER -> numberType();
      case DATE -> hasTime ? PrimitiveType.TIMESTAMP : PrimitiveType.DATE;
      case CODE, TEXT -> PrimitiveType.STRING;
    };
  }

  private DataType numberType() {
    if (!hasFiniteNumber) {
      return PrimitiveType.STRING;
    }
    DataType type = (numbers.mark() == DecimalMark.COMMA ? withComma : withPoint).type();
    // If 1,234 is still ambiguous, avoid an integer type: that would read it as 1234 unasked.
    return numbers.mark() == null && hasComma && type == PrimitiveType.LONG
        ? PrimitiveType.DOUBLE
        : type;
  }

  /** Warns of a column whose first value suggests that it was meant as another type. */
  void advise(String name, InputFile file) {
    if (tallies.size() != 1) {
      return;
    }
    String first = tallies.values().iterator().next().first;
    String unit = BadField.unitOf(first).orElse("");
    if (tallies.containsKey(Kind.NUMBER)
        && DATE_NAME.matcher(name).find()
        && DAY_SERIAL.matcher(first).matches()) {
      file.warn(
          "column %s is loaded as numbers such as %s. If they are spreadsheet dates, give both its type and the date format."
              .formatted(quoted(name), first),
          SCHEMA.suggest(),
          DATE_FORMAT.suggest("excel"));
    } else if (tallies.containsKey(Kind.TEXT) && CLEAR_UNIT.matcher(unit).matches()) {
      file.warn(
          "column %s is loaded as text such as %s. For numbers, name the unit."
              .formatted(quoted(name), quoted(first)),
          UNIT.suggest(unit));
    }
  }

  /** Why the column is text although at least half of its values have another type, or null. */
  @Nullable Misfit misfit() {
    for (Kind usual : List.of(Kind.BOOLEAN, Kind.NUMBER, Kind.DATE)) {
      Tally most = tallies.get(usual);
      if (most != null && most.count * 2 >= seen && !tallies.containsKey(Kind.CODE)) {
        return tallies.entrySet().stream()
            .filter(entry -> entry.getKey() != usual)
            .map(Map.Entry::getValue)
            .min(Comparator.comparingLong(tally -> tally.line))
            .map(odd -> new Misfit(odd.first, odd.line, seen - most.count, usual.plural))
            .orElse(null);
      }
    }
    return null;
  }
}
