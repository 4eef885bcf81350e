package dev.tidelog.retention;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * How much of a partitioned table to keep, such as "30 days, as Los Angeles counts days".
 *
 * <pre>{@code
 * RetentionPolicy.keep(30, Granularity.DAY).inZone("America/Los_Angeles")
 * }</pre>
 *
 * @param count the whole periods to keep before the current one, from 1 to 1,000,000
 * @param zone the zone whose calendar counts; UTC if empty
 * @param column the partition column; if empty, the table's only time partition. Several are a list
 *     in brackets, which {@link #onColumns} writes and {@link #columns} reads.
 * @param pattern how a string column spells its labels, in {@link
 *     java.time.format.DateTimeFormatter}'s letters
 */
public record RetentionPolicy(
    int count,
    Granularity granularity,
    Optional<ZoneId> zone,
    Optional<String> column,
    Optional<String> pattern) {

  /** The option that must be {@code true} to store a policy with a zone. Running one needs none. */
  public static final String TIME_ZONE_OPTION = "tidelog.retention.timeZone.enabled";

  private static final int MAX_COUNT = 1_000_000;
  private static final int MAX_COLUMNS = 4;
  private static final String NAME = "`(?:[^`]|``)++`|[\\p{L}\\p{Nd}_]++";
  private static final Pattern NAMES = Pattern.compile(NAME);
  private static final Pattern LIST =
      Pattern.compile("\\(\\s*(?:%1$s)(?:\\s*,\\s*(?:%1$s)){1,3}\\s*\\)".formatted(NAME));

  /** Fails with {@code INVALID_POLICY} if the count or the zone is not acceptable. */
  public RetentionPolicy {
    if (count < 1 || count > MAX_COUNT) {
      throw new TidelogException(
          ErrorCode.INVALID_POLICY,
          "The retention count "
              + count
              + " is out of range. Give one from 1 to "
              + MAX_COUNT
              + ".");
    }
    requireNonNull(granularity);
    zone = zone.map(id -> ZoneNames.parse(id.getId()));
  }

  /**
   * Returns a policy in UTC on the table's only time partition. Where another partition column may
   * hold a time too, or the labels may be plain numbers, the table refuses it until {@link
   * #onColumn} names one.
   */
  public static RetentionPolicy keep(int count, Granularity granularity) {
    return new RetentionPolicy(
        count, granularity, Optional.empty(), Optional.empty(), Optional.empty());
  }

  /** Returns this policy in a zone. An IANA zone follows daylight saving; an offset does not. */
  public RetentionPolicy inZone(ZoneId id) {
    return new RetentionPolicy(count, granularity, Optional.of(id), column, pattern);
  }

  /**
   * Returns this policy in the zone with an IANA id or an offset, or in none if the text is blank.
   * An abbreviation or a typo fails with {@code INVALID_POLICY} and a suggestion.
   */
  public RetentionPolicy inZone(String id) {
    return id.isBlank()
        ? new RetentionPolicy(count, granularity, Optional.empty(), column, pattern)
        : inZone(ZoneNames.parse(id.strip()));
  }

  /** Returns this policy on a partition column. */
  public RetentionPolicy onColumn(String name) {
    return new RetentionPolicy(count, granularity, zone, Optional.of(name), pattern);
  }

  /**
   * Returns this policy on partition columns that name a period together, from the longest unit
   * down: {@code year, month, day} or {@code date, hour}. A pattern applies to the first.
   */
  public RetentionPolicy onColumns(List<String> names) {
    if (names.isEmpty() || names.size() > MAX_COLUMNS) {
      throw new TidelogException(
          ErrorCode.INVALID_POLICY,
          "The policy names %d columns. Name one to four, such as (year, month, day) or (date, hour)."
              .formatted(names.size()));
    }
    return onColumn(
        names.size() == 1
            ? names.get(0)
            : names.stream()
                .map(RetentionPolicy::quoteName)
                .collect(Collectors.joining(", ", "(", ")")));
  }

  /** Returns the partition columns that the policy names, which may be none. */
  public List<String> columns() {
    return column
        .filter(LIST.asMatchPredicate())
        .map(list -> NAMES.matcher(list).results().map(name -> unquoteName(name.group())).toList())
        .orElseGet(() -> column.stream().toList());
  }

  /** Returns this policy with the pattern of its column's labels, such as {@code MM-dd-yyyy}. */
  public RetentionPolicy withPattern(String labels) {
    return new RetentionPolicy(count, granularity, zone, column, Optional.of(labels));
  }

  /**
   * Returns the moment from which data stays: the start of the period that holds {@code now}, less
   * {@link #count} periods.
   */
  public Instant boundary(Instant now) {
    ZoneId calendar = zone.orElse(ZoneOffset.UTC);
    // At a fixed offset, so that an hour which starts inside a clock change cannot move past now.
    OffsetDateTime local = now.atZone(calendar).toOffsetDateTime();
    LocalDate today = local.toLocalDate();
    return switch (granularity) {
      case HOUR -> local.truncatedTo(ChronoUnit.HOURS).minusHours(count).toInstant();
      case DAY -> today.minusDays(count).atStartOfDay(calendar).toInstant();
      case MONTH -> today.withDayOfMonth(1).minusMonths(count).atStartOfDay(calendar).toInstant();
      case YEAR -> today.withDayOfYear(1).minusYears(count).atStartOfDay(calendar).toInstant();
    };
  }

  /** Returns the policy as it is written between the brackets of {@code SET POLICY}. */
  @Override
  public String toString() {
    return "RETENTION="
        + count
        + granularity.letter()
        + zone.map(id -> " AT TIME ZONE '" + id + "'").orElse("")
        + column
            .map(
                name ->
                    columns().size() > 1 ? " ON COLUMNS " + name : " ON COLUMN " + quoteName(name))
            .orElse("")
        + pattern.map(text -> " WHERE PATTERN=" + quoteText(text)).orElse("");
  }

  private static String quoteName(String name) {
    boolean plain =
        !name.isEmpty() && name.chars().allMatch(c -> c == '_' || Character.isLetterOrDigit(c));
    return plain ? name : '`' + name.replace("`", "``") + '`';
  }

  private static String unquoteName(String name) {
    return name.startsWith("`") ? name.substring(1, name.length() - 1).replace("``", "`") : name;
  }

  private static String quoteText(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
