package dev.tidelog.internal.ingest.spelling;

import dev.tidelog.ingest.DecimalMark;
import dev.tidelog.ingest.InputException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A way to write dates that the user named, because it cannot be recognised with certainty. */
public final class DateFormat {
  private static final LocalDateTime SPREADSHEET_DAY_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);
  private static final BigDecimal MILLIS_A_DAY = BigDecimal.valueOf(86_400_000);

  private final Function<String, @Nullable Moment> parser;
  private final boolean numeric;

  /** Takes excel, epoch-seconds, epoch-millis, epoch-micros or a Java pattern such as ddMMyyyy. */
  public DateFormat(String name) {
    numeric = name.equals("excel") || name.startsWith("epoch-");
    parser =
        switch (name) {
          case "excel" -> DateFormat::spreadsheetSerial;
          case "epoch-seconds" -> text -> sinceEpoch(text, 6);
          case "epoch-millis" -> text -> sinceEpoch(text, 3);
          case "epoch-micros" -> text -> sinceEpoch(text, 0);
          default -> byPattern(name);
        };
  }

  /** Whether every number is a date in this format, so that it says nothing of a column's type. */
  boolean isNumeric() {
    return numeric;
  }

  /** The moment, or null if the text is not in this format. */
  public @Nullable Moment parse(String text) {
    try {
      return parser.apply(text);
    } catch (DateTimeException | ArithmeticException notInThisFormat) {
      return null;
    }
  }

  private static Function<String, @Nullable Moment> byPattern(String pattern) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    try {
      builder.appendPattern(pattern);
    } catch (IllegalArgumentException e) {
      throw new InputException(
          BadValue.quoted(pattern)
              + " is not a pattern such as dd.MM.yyyy, excel or epoch-seconds.",
          List.of(),
          e);
    }
    DateTimeFormatter formatter =
        builder
            .parseDefaulting(ChronoField.ERA, 1)
            .toFormatter(Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);
    return text -> {
      TemporalAccessor parsed = formatter.parse(text);
      ZoneOffset offset =
          parsed.query(TemporalQueries.zone()) == null
              ? null
              : ZonedDateTime.from(parsed).getOffset();
      return new Moment(LocalDate.from(parsed), parsed.query(TemporalQueries.localTime()), offset);
    };
  }

  private static @Nullable Moment spreadsheetSerial(String text) {
    String days = NumberText.plain(text.replace(',', '.'), DecimalMark.POINT);
    if (days == null) {
      return null;
    }
    long millis =
        new BigDecimal(days)
            .multiply(MILLIS_A_DAY)
            .setScale(0, RoundingMode.HALF_UP)
            .longValueExact();
    LocalDateTime time = SPREADSHEET_DAY_ZERO.plus(Duration.ofMillis(millis));
    return new Moment(time.toLocalDate(), time.toLocalTime(), null);
  }

  private static @Nullable Moment sinceEpoch(String text, int digitsToMicros) {
    String count = NumberText.plain(text, DecimalMark.POINT);
    if (count == null) {
      return null;
    }
    long micros =
        new BigDecimal(count)
            .movePointRight(digitsToMicros)
            .setScale(0, RoundingMode.FLOOR)
            .longValueExact();
    OffsetDateTime time = Instant.EPOCH.plus(micros, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC);
    return new Moment(time.toLocalDate(), time.toLocalTime(), ZoneOffset.UTC);
  }
}
