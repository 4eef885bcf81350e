package dev.tidelog.internal.write;

import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.parquet.LeafStatistics;
import dev.tidelog.internal.rows.SchemaFields;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes a file's statistics for the columns that the table indexes. */
final class StatisticsJson {

  static final String PREFIX_LENGTH = "delta.dataSkippingStringPrefixLength";

  private static final long DEFAULT_LIMIT = 32;
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private final List<String> hidden;
  private final List<List<String>> named = new ArrayList<>();
  private final long leading;
  private final long prefixLength;
  private final boolean statesTightness;

  StatisticsJson(TargetTable table, List<String> hidden) {
    Metadata metadata = table.metadata();
    String names = metadata.configuration().get(TableProperties.STATISTICS_COLUMNS);
    for (String name : ColumnPaths.list(names == null ? "" : names)) {
      // Another engine may have dropped or renamed a column that the property names.
      ColumnPaths.lookUp(table.schema(), name)
          .ifPresent(column -> named.add(SchemaFields.physicalPath(column, table.mapping())));
    }
    named.addAll(table.clustering().columns());
    long count =
        Objects.requireNonNullElse(
            TableProperties.number(metadata, TableProperties.STATISTICS_COUNT), DEFAULT_LIMIT);
    this.hidden = hidden;
    this.leading = names != null ? 0 : count < 0 ? Long.MAX_VALUE : count;
    this.prefixLength =
        Objects.requireNonNullElse(TableProperties.number(metadata, PREFIX_LENGTH), DEFAULT_LIMIT);
    this.statesTightness = table.protocol().supports(TableFeature.DELETION_VECTORS);
  }

  String write(long rows, List<LeafStatistics> leaves) {
    List<LeafStatistics> indexed =
        IntStream.range(0, leaves.size())
            .filter(i -> isIndexed(i, leaves.get(i).path()))
            .mapToObj(leaves::get)
            .toList();
    JsonObject json = JsonObject.EMPTY.with("numRecords", rows);
    if (!indexed.isEmpty()) {
      json =
          json.with("minValues", tree(indexed, 0, leaf -> bound(leaf.min(), this::lowerText)))
              .with(
                  "maxValues",
                  tree(
                      indexed,
                      0,
                      leaf -> leaf.mayHoldNaN() ? null : bound(leaf.max(), this::upperText)))
              .with(
                  "nullCount",
                  tree(
                      indexed,
                      0,
                      leaf -> leaf.nullCount() < 0 ? null : JsonValue.of(leaf.nullCount())));
    }
    return (statesTightness ? json.with("tightBounds", JsonValue.of(true)) : json).toJson();
  }

  private boolean isIndexed(int position, List<String> path) {
    return !hidden.contains(path.get(0))
        && (position < leading
            || named.stream()
                .anyMatch(
                    name ->
                        name.size() <= path.size() && path.subList(0, name.size()).equals(name)));
  }

  private static JsonObject tree(
      List<LeafStatistics> leaves, int depth, Function<LeafStatistics, @Nullable JsonValue> value) {
    Map<String, List<LeafStatistics>> byName = new LinkedHashMap<>();
    leaves.forEach(
        leaf ->
            byName.computeIfAbsent(leaf.path().get(depth), name -> new ArrayList<>()).add(leaf));
    Map<String, JsonValue> members = new LinkedHashMap<>();
    byName.forEach(
        (name, beneath) -> {
          JsonValue member =
              beneath.get(0).path().size() == depth + 1
                  ? value.apply(beneath.get(0))
                  : tree(beneath, depth + 1, value);
          if (member != null && !member.equals(JsonObject.EMPTY)) {
            members.put(name, member);
          }
        });
    return new JsonObject(members);
  }

  /** Returns a bound, or null where not every reader would parse it alike. */
  private static @Nullable JsonValue bound(@Nullable Object value, UnaryOperator<String> shorten) {
    if (value instanceof String text) {
      return JsonValue.of(shorten.apply(text));
    } else if (value instanceof BigDecimal decimal) {
      return new JsonValue.Literal(decimal.toPlainString());
    } else if (value instanceof Number number) {
      return Double.isFinite(number.doubleValue())
          ? new JsonValue.Literal(number.toString())
          : null;
    } else if (value instanceof LocalDate date) {
      return time(date.getYear(), date.toString());
    } else if (value instanceof LocalDateTime local) {
      return time(local.getYear(), MILLIS.format(local));
    } else if (value instanceof Instant instant) {
      LocalDateTime utc = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      return time(utc.getYear(), MILLIS.format(utc) + "Z");
    }
    return null;
  }

  private static @Nullable JsonValue time(int year, String text) {
    return year < 1 || year > 9999 ? null : JsonValue.of(text);
  }

  private String lowerText(String text) {
    return text.substring(0, cut(text));
  }

  /** Ends a cut maximum with the highest character, so that it stays above the whole value. */
  private String upperText(String text) {
    int end = cut(text);
    while (end < text.length() && text.codePointAt(end) == Character.MAX_CODE_POINT) {
      end += 2;
    }
    return end == text.length()
        ? text
        : text.substring(0, end) + Character.toString(Character.MAX_CODE_POINT);
  }

  private int cut(String text) {
    return text.offsetByCodePoints(
        0, (int) Math.max(0, Math.min(prefixLength, text.codePointCount(0, text.length()))));
  }
}
