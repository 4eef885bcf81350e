package dev.tidelog.internal.expression;

import static dev.tidelog.fixture.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Row;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.skipping.Bounds;
import dev.tidelog.internal.skipping.Skipping;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
  private static final Schema SCHEMA =
      Schema.parse(
          "id long, n int, x double, f float, price decimal(10,2), s string, `end` string, at timestamp, d date, "
              + "p struct<`a.b`: int>, code char(4), tags array<int>");
  private static final Row ROW =
      Row.of(
          SCHEMA,
          9007199254740993L,
          null,
          Double.NaN,
          1.1f,
          new BigDecimal("1.01"),
          "O'Brien",
          "😀",
          Instant.parse("2024-03-10T23:30:00Z"),
          LocalDate.parse("2024-03-10"),
          Row.of(Schema.parse("`a.b` int"), 7),
          "ab  ",
          List.of(1, 2));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ID = '9007199254740993'",
        "id > 9007199254740992D",
        "id <> 9007199254740992",
        "id > 1.5 and 1 < id",
        "x = 'NaN'",
        "x > 1e308",
        "x in (1, cast('nan' as double))",
        "isnan(x)",
        "unix_timestamp('1969-12-31 23:59:59.5') = 0",
        "unix_seconds(TIMESTAMP '1969-12-31 23:59:59.5') = -1",
        "replace('banana', 'a') = 'bnn'",
        "-0.0D = 0.0D",
        "f = '1.1'",
        "f <> 1.1",
        "price = 1.010",
        "price > '1.005'",
        "price * 2 = 2.02",
        "price / 3 = 0.336667",
        "7 / 2 = 3.5",
        "7 div 2 = 3",
        "-7 % 3 = -1",
        "pmod(-7, 3) = 2",
        "s = 'O''Brien'",
        "s = 'O\\'Brien'",
        "s == \"O'Brien\"",
        "s like 'O_B%n'",
        "s not like 'o%'",
        "s ilike 'o%'",
        "s rlike '^O.B'",
        "'5%' like '5!%' escape '!'",
        "end > '\\uFFFD'",
        "length(`end`) = 1",
        "substring(s, -3, 2) = 'ie'",
        "upper(s) || 'x' = 'O\\'BRIENx'",
        "trim('  a ') = 'a'",
        "code = 'ab'",
        "at = '2024-03-11 05:00:00+05:30'",
        "at > d",
        "at >= date '2024-03-10'",
        "cast(at as date) = d",
        "at::string = '2024-03-10 23:30:00'",
        "date_format(at, 'yyyy-MM-dd-HH') = '2024-03-10-23'",
        "extract(year from at) = 2024",
        "dayofweek(d) = 1",
        "d + 22 = '2024-4-1'",
        "date_trunc('MONTH', at) = timestamp '2024-03-01'",
        "d between '2024-01-01' and '2024-12-31' and id > 0",
        "n is null",
        "n <=> null",
        "not (n <=> 1)",
        "n is distinct from 1",
        "n > 1 or true",
        "not (n > 1 and false)",
        "(n > 1) is not true",
        "p.`a.b` in (1, 7, null)",
        "p.`a.b` not in (1, 2 + 3) and size(tags) = 2",
        "p.`a.b` in (-1, id, 3 + 4)",
        "coalesce(n, 5) = 5",
        "greatest(n, 2, 3L) = 3",
        "case when n > 0 then 'a' when id > 0 then 'b' else 'c' end = 'b'",
        "case p.`a.b` when 7 then true end",
        "round(2.5D) = 3 /* up */",
        "5 -1 = 4 -- four",
        "cast(1.005 as decimal(5, 2)) = price",
        "if(n is null, 1, 2) = 1",
        "(id, s) in ((1, 'a'), ('9007199254740993', 'O''Brien'))",
        "(id, s) not in ((9007199254740992, 'O''Brien'), (9007199254740993, 'a'))",
        "(price, x, f, d) in ((1.010, 'NaN', 1.1F, '2024-03-10'))",
        "(p.`a.b`, -0.0D, x'00') in ((7.0, 0, x'00'))",
        "(p.`a.b`, code, d) in ((7D, 'ab', timestamp '2024-03-10'))",
        "(p.`a.b` + 1, id) in ((1, 2), (8, id))",
        "(n, p.`a.b`) in ((null, 7), null)",
        "(n, p.`a.b`) not in ((1, 7), (null, 8), (null, null))",
        "tags[1] = 2 and element_at(tags, -2) = 1 and get(tags, 2) is null",
        "array(p)[0].`a.b` = 7 and map('k', 1)['k'] = 1",
        "1 | 2 ^ 3 & 5 + 1 = 1 and ~0 = -1",
        "try_cast(s as int) is null and try_cast('x' as int) is null and try_divide(1, 0) is null",
        "coalesce(null, array(), tags) = cast(array() as array<int>)",
        "s like substring(s, 1, 2) || '%'",
        "timestampdiff(hour, d, at) = 23",
        "- -1 = 1 and -2147483648::string = '-2147483648'",
        "case when true then.5 end = 0.5"
      })
  void evaluatesToTrueAsInSpark(String sql) {
    assertThat(Expression.parse(sql, SCHEMA).evaluate(ROW)).isEqualTo(true);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n = 1",
        "not n = 1",
        "n = null",
        "id in (1, null)",
        "id not in (1, null)",
        "n > 1 and true",
        "(n, id) not in ((1, 2), null)",
        "n + 1 > 0"
      })
  void comparingWithNullIsUnknown(String sql) {
    assertThat(Expression.parse(sql, SCHEMA).evaluate(ROW)).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "id =",
        "id = 1 1",
        "(id = 1",
        "id = 1)",
        "s = 'open",
        "nope = 1",
        "id = 'seven'",
        "d = '2024-02-30'",
        "at > 5",
        "id",
        "id in ()",
        "id = 1; drop table t",
        "id.x = 1",
        "id * id > 0",
        "id / 0 > 1",
        "cast(id as int) > 0",
        "id = 1, 2",
        "id between 1",
        "tags[2] = 1",
        "try_element_at(tags, 0) = 1",
        "try_cast(id / 0 as int) is null",
        "length(repeat(s, 2000000000)) > 0",
        "lpad(s, 2147483647, 'x') = s",
        "regexp_replace(s, 'O', '$1') = s",
        "regexp_extract(s, 'O') = s",
        "to_date('31/02/2024', 'dd/MM/yyyy') = d",
        "from_utc_timestamp(at, 'Nowhere') = at",
        "(id, n) = (1, 2)",
        "id in ((1, 2))",
        "(id, n) in (1, 2)",
        "(id, n) in ((1, 2, 3))",
        "(id, n) in ((1, 'x'))",
        "s like 'a\\\\'"
      })
  void badInputIsRefused(String sql) {
    assertFails(
        ErrorCode.INVALID_INPUT, () -> matches(RowFilter.bind(Filter.parse(sql), SCHEMA), ROW));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "soundex(s) = 'a'; soundex",
        "at < current_timestamp; current_timestamp",
        "at < now(); now",
        "at > at - interval 1 month 2 days; interval 1 month",
        "date_format(at, 'EEE') = 'Sun'; EEE",
        "extract(second from at) = 0; SECOND",
        "s:a = 1; :",
        "split(s, '') = tags; split",
        "to_date(s, 'MM') = d; MM",
        "map(1, 2) = map(1, 2); map"
      })
  void whatWouldDifferFromSparkIsRefusedByName(String sql, String name) {
    assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> Expression.parse(sql, SCHEMA))
        .hasMessageContaining(name);
  }

  @ParameterizedTest
  @ValueSource(strings = {"NO", "NO "})
  void aCharValueMatchesWithOrWithoutItsPadding(String stored) {
    Schema schema = Schema.parse("code char(3)");
    RowFilter filter =
        RowFilter.bind(Filter.parse("code = 'NO' and code in ('NO ', 'SE')"), schema);
    assertThat(matches(filter, Row.of(schema, stored))).isTrue();
    assertThat(Skipping.mayMatch(filter, path -> new Bounds(stored, stored, false, true))).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "and",
        "end",
        "when",
        "in",
        "cast",
        "extract",
        "interval",
        "date",
        "comment",
        "x",
        "set",
        "1a",
        "3d.x",
        "2024.x",
        "a.1",
        "a.null",
        "größe"
      })
  void aColumnNeedsNoBackticksFor(String name) {
    Schema schema =
        Schema.parse(
            name.replaceAll("(.*)\\.(.*)", "$1 struct<$2 int>")
                + (name.contains(".") ? "" : " int"));
    Object value = schema.field(0).type() instanceof Schema inner ? Row.of(inner, 5) : 5;
    assertThat(
            Expression.parse(name + " = 5 and 6 - 1 = " + name, schema)
                .evaluate(Row.of(schema, value)))
        .isEqualTo(true);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "id =; a column or a value at its end",
        "id = 1 and * 2; a column or a value at character 12",
        "id = 1 1; an operator or the end at character 8",
        "s 'x'; an operator at character 3",
        "(id = 1; an operator or ')' at its end",
        "s = '😀' and s = 'open; a closing ' for the ' at character 18",
        "id /* = 1; a closing */ for the /* at character 4",
        "id between 1 or 2; AND at character 14",
        "id is 5; DISTINCT or FALSE or NULL or TRUE at character 7",
        "id in 5; '(' at character 7",
        "case when true 1 end; an operator or THEN at character 16",
        "cast(id as); a type such as",
        "id = 300Y; a number that its type can hold at character 6"
      })
  void aSyntaxErrorSaysWhatWasExpectedAndWhere(String sql, String expected) {
    assertFails(ErrorCode.INVALID_INPUT, () -> Expression.parse(sql, SCHEMA))
        .hasMessageContaining("expected " + expected);
  }

  @Test
  void aLongListOfTuplesIsOneLookup() {
    // Compared one by one, these would pass the limit on steps for each row.
    String tuples =
        IntStream.range(0, 140_000)
            .mapToObj(i -> "(" + i + ", DATE '2024-03-10')")
            .collect(Collectors.joining(","));
    assertThat(Expression.parse("(p.`a.b`, d) in (" + tuples + ")", SCHEMA).evaluate(ROW))
        .isEqualTo(true);
  }

  @Test
  void aPatternThatOutgrowsTheStackIsRefused() {
    Schema schema = Schema.parse("s string");
    Expression test = Expression.parse("s rlike '^(a|b)*$'", schema);
    assertFails(ErrorCode.INVALID_INPUT, () -> test.evaluate(Row.of(schema, "ab".repeat(500_000))));
  }

  @Test
  void aCollatedColumnIsRefused() {
    Schema collated =
        Schema.fromJson(
            """
        {"type":"struct","fields":[{"name":"s","type":"string","nullable":true,
         "metadata":{"__COLLATIONS":{"s":"spark.UTF8_LCASE"}}}]}""");
    assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> RowFilter.bind(Filter.eq("s", "a"), collated))
        .hasMessageContaining("collation");
  }

  @Test
  void timesWithoutAnOffsetAreReadInTheFiltersZone() {
    String sql = "at = '2024-03-11 00:30' and day(at) = 11";
    assertThat(matches(RowFilter.bind(Filter.parse(sql, ZoneId.of("Europe/Oslo")), SCHEMA), ROW))
        .isTrue();
    assertThat(matches(RowFilter.bind(Filter.parse(sql), SCHEMA), ROW)).isFalse();
  }

  @Test
  void aFiltersTextMeansWhatTheFilterDoes() {
    Filter filter =
        Filter.eq("s", "O'Brien")
            .and(Filter.eq("f", 1.1f))
            .and(Filter.eq("x", Double.NaN))
            .and(Filter.in("p.`a.b`", 7, 8))
            .and(Filter.between("at", Instant.EPOCH, "2030-01-01"))
            .and(Filter.not(Filter.isNotNull("n").or(Filter.lt("d", LocalDate.EPOCH))));
    assertThat(matches(RowFilter.bind(filter, SCHEMA), ROW)).isTrue();
    assertThat(matches(RowFilter.bind(Filter.parse(filter.toString()), SCHEMA), ROW)).isTrue();
  }

  @Test
  void longGeneratedConditionsParse() {
    String values =
        IntStream.range(0, 50_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
    assertThat(Expression.parse("p.`a.b` in (" + values + ")", SCHEMA).evaluate(ROW))
        .isEqualTo(true);
    assertThat(Expression.parse("id = 1 or ".repeat(2000) + "id > 0", SCHEMA).evaluate(ROW))
        .isEqualTo(true);
    assertThat(
            Expression.parse("(id > 0 and ".repeat(60) + "true" + ")".repeat(60), SCHEMA)
                .evaluate(ROW))
        .isEqualTo(true);
  }

  @Test
  void conditionsPastTheLimitsAreRefused() {
    for (String sql :
        List.of(
            "(".repeat(5000) + "true" + ")".repeat(5000),
            "id + ".repeat(5000) + "1 > 0",
            "not ".repeat(15_000) + "true",
            "(".repeat(60) + "id > 0" + ") between true and true".repeat(60),
            "id = 1 or ".repeat(100_000) + "true",
            "id" + "::long".repeat(5000) + " > 0",
            "tags[".repeat(5000) + "0" + "]".repeat(5000),
            "id | ".repeat(5000) + "1 > 0",
            "try_cast(".repeat(60) + "id" + " as int)".repeat(60))) {
      assertFails(ErrorCode.INVALID_INPUT, () -> Expression.parse(sql, SCHEMA));
    }
  }

  private static boolean matches(RowFilter filter, Row row) {
    return filter
        .condition()
        .rowsNotTrue(Batching.of(row.schema(), List.of(row).iterator()).next())
        .isEmpty();
  }
}
