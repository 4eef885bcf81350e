package dev.tidelog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.filter.Filter;
import dev.tidelog.fixture.RawTable;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Skipping by partitions, file statistics and row groups never changes a scan's result. */
class SkippingPropertyTest {
  private static final Schema STORED =
      Schema.parse("id int, n long, d double, s string, at timestamp");
  private static final Instant NOON = Instant.parse("2024-01-31T12:00:00Z");
  private static final int PREFIX = 3;

  /** For each column, its values in order. */
  private static final Map<String, List<Object>> VALUES =
      Map.of(
          "p", List.of(-1, 0, 7),
          "n", List.of(Long.MIN_VALUE, -1L, 0L, 1L << 53, (1L << 53) + 1, Long.MAX_VALUE),
          "d", List.of(Double.NEGATIVE_INFINITY, -1.5, -0.0, 0.0, 0.1, 1e300, Double.NaN),
          "s", List.of("", "a", "abc", "abcd", "abcz", "é", "\uFFFD", "😀"),
          "at",
              LongStream.of(-1, 0, 1, 999, 1000, 1999)
                  .<Object>mapToObj(micros -> NOON.plusNanos(micros * 1000))
                  .toList());

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(longs = {1, 22, 333, 4444})
  void aSkippedScanEqualsTheFilteredFullScan(long seed) throws IOException {
    Random random = new Random(seed);
    Metadata metadata =
        RawTable.metadata("id int, n long, d double, s string, at timestamp, p int", "p");
    RawTable raw = new RawTable(folder, metadata);
    int files = 16;
    for (int file = 0; file < files; file++) {
      List<Row> rows = new ArrayList<>();
      for (int i = random.nextInt(4); i >= 0; i--) {
        rows.add(
            Row.of(
                STORED,
                file * 10 + i,
                cell("n", random),
                cell("d", random),
                cell("s", random),
                cell("at", random)));
      }
      int half = rows.size() / 2;
      raw.commit(
          raw.file(
              STORED,
              Map.of("p", Objects.toString(cell("p", random), "")),
              List.of(rows.subList(0, half), rows.subList(half, rows.size())),
              random.nextInt(6) == 0 ? null : lossyStatistics(rows)));
    }

    try (Table table = raw.open()) {
      Scan scan = table.atVersion(table.checkpoint()).scan();
      List<Row> all = scan.rows().toList();
      long skipped = 0;
      for (int round = 0; round < 120; round++) {
        Filter filter = filter(random, 2);
        RowFilter plain = RowFilter.bind(filter, metadata.schema());

        assertThat(scan.where(filter).rows().toList().stream().map(row -> row.get(0)))
            .as("%s", filter)
            .containsExactlyInAnyOrderElementsOf(
                all.stream()
                    .filter(row -> Boolean.TRUE.equals(plain.condition().evaluate(row)))
                    .map(row -> row.get(0))
                    .toList());
        try (Stream<DataFile> kept = scan.where(filter).files()) {
          skipped += files - kept.count();
        }
      }
      assertThat(skipped).isGreaterThan(100);
    }
  }

  private static Object value(String column, Random random) {
    return VALUES.get(column).get(random.nextInt(VALUES.get(column).size()));
  }

  private static Object cell(String column, Random random) {
    return random.nextInt(5) == 0 ? null : value(column, random);
  }

  private static Filter filter(Random random, int depth) {
    String column = List.of("p", "n", "d", "s", "at").get(random.nextInt(5));
    Object value = value(column, random);
    return switch (random.nextInt(depth == 0 ? 8 : 12)) {
      case 0 -> Filter.eq(column, value);
      case 1 -> Filter.ne(column, value);
      case 2 -> Filter.lt(column, value);
      case 3 -> Filter.le(column, value);
      case 4 -> Filter.gt(column, value);
      case 5 -> Filter.ge(column, value);
      case 6 -> Filter.in(column, value, value(column, random));
      case 7 -> Filter.isNull(column);
      case 8 -> filter(random, depth - 1).and(filter(random, depth - 1));
      case 9 -> filter(random, depth - 1).or(filter(random, depth - 1));
      default -> Filter.not(filter(random, depth - 1));
    };
  }

  /** Blind to NaN, with times cut to milliseconds and the least string cut to a prefix. */
  private static String lossyStatistics(List<Row> rows) {
    Map<String, JsonValue> least = new HashMap<>();
    Map<String, JsonValue> most = new HashMap<>();
    Map<String, JsonValue> nulls = new HashMap<>();
    for (String column : List.of("n", "d", "s", "at")) {
      List<Object> cells = rows.stream().map(row -> row.get(column)).toList();
      List<Object> present =
          VALUES.get(column).stream()
              .filter(value -> !value.equals(Double.NaN) && cells.contains(value))
              .toList();
      nulls.put(column, JsonValue.of(cells.stream().filter(Objects::isNull).count()));
      if (!present.isEmpty()) {
        Object min = present.get(0);
        least.put(
            column,
            json(
                min instanceof String text && text.length() > PREFIX
                    ? text.substring(0, PREFIX)
                    : min));
        most.put(column, json(present.get(present.size() - 1)));
      }
    }
    return JsonObject.EMPTY
        .with("numRecords", JsonValue.of(rows.size()))
        .with("minValues", new JsonObject(least))
        .with("maxValues", new JsonObject(most))
        .with("nullCount", new JsonObject(nulls))
        .toJson();
  }

  private static JsonValue json(Object value) {
    if (value instanceof Number number && Double.isFinite(number.doubleValue())) {
      return new JsonValue.Literal(value.toString());
    }
    return JsonValue.of(
        (value instanceof Instant time ? time.truncatedTo(ChronoUnit.MILLIS) : value).toString());
  }
}
