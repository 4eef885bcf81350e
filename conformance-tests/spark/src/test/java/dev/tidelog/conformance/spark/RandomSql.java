package dev.tidelog.conformance.spark;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Seeded SQL expressions over the columns of {@link ExpressionsTest}, mostly well typed. */
final class RandomSql {
  private static final Pattern HOLE = Pattern.compile("#(\\w)");

  /** By kind: whole number, number, string, time, boolean, anything. */
  private static final Map<String, List<String>> LEAVES =
      Map.of(
          "i", choices("i; 0; 1; 2; -3; 7; 100; 5Y; 300S"),
          "n",
              choices(
                  "id; i; d; f; m; 0; -1; 3; 0.5; 2.50; -0.001; 1e3; 2.5F; 2147483647; 9007199254740993; 1234567890123456.1234567890123"),
          "s",
              choices(
                  "s; s; ''; 'a'; ' 12 '; '1.5'; '2024-02-29'; '2024-12-30 23:59:59.999999'; 'true'; 'İ'; '%_'"),
          "t",
              choices(
                  "day; at; ntz; DATE '2024-01-31'; TIMESTAMP '1969-12-31 23:59:59.999'; TIMESTAMP_NTZ '2021-01-03 00:00:00'"),
          "b", choices("b; true; false"),
          "x", choices("NULL; id; d; f; m; s; day; at; ntz; b"));

  private static final Map<String, List<String>> BRANCHES =
      Map.of(
          "i",
              choices(
                  "length(#s); year(#t); month(#t); day(#t); hour(#t); second(#t); weekofyear(#t); dayofweek(#t); datediff(#t, #t); (#i + #i); CAST(#b AS INT)"),
          "n",
              choices(
                  """
              #i; (#n + #n); (#n - #n); (#n * #n); (#n / #n); (#n % #n); (#n div #n); pmod(#n, #n); (- #n); abs(#n); floor(#n); ceil(#n);
              sign(#n); sqrt(#n); round(#n); round(#n, 1); round(#n, -1); bround(#n, 2); greatest(#n, #n); least(#n, #n); coalesce(#n, #n);
              nullif(#n, #n); if(#b, #n, #n); CAST(#n AS LONG); CAST(#n AS SHORT); CAST(#n AS FLOAT); CAST(#n AS DOUBLE);
              CAST(#n AS DECIMAL(12,3)); CAST(#s AS DOUBLE); CAST(#s AS INT); CAST(#t AS LONG); unix_seconds(#t); unix_timestamp(#t)"""),
          "s",
              choices(
                  """
              CAST(#n AS STRING); CAST(#t AS STRING); upper(#s); lower(#s); trim(#s); ltrim(#s); substring(#s, #i); substring(#s, #i, #i);
              left(#s, #i); right(#s, #i); replace(#s, #s, #s); concat(#s, #x); concat_ws(#s, #s, #x); (#x || #x);
              date_format(#t, 'yyyy-MM-dd HH:mm'); date_format(#t, 'yy/M/d'); CASE WHEN #b THEN #s ELSE #s END"""),
          "t",
              choices(
                  """
              CAST(#t AS DATE); CAST(#t AS TIMESTAMP); CAST(#t AS TIMESTAMP_NTZ); CAST(#s AS DATE); CAST(#s AS TIMESTAMP); CAST(#i AS TIMESTAMP);
              to_date(#t); to_timestamp(#t); date_add(#t, #i); date_sub(#t, #i); trunc(#t, 'month'); trunc(#t, 'week');
              date_trunc('day', #t); date_trunc('minute', #t); date_trunc('year', #t); coalesce(#t, #t); greatest(#t, #t)"""),
          "b",
              choices(
                  """
              (#n = #n); (#n < #n); (#n >= #n); (#n <=> #n); (#s < #s); (#t <= #t); (#t = #t); (#t > #s); (#n = #s); (#x <> #x);
              (#n IN (#n, #n)); (#n NOT IN (#n, #x)); (#t IN (#t, #s)); (#n BETWEEN #n AND #n); (#x IS NULL); (NOT #b); (#b AND #b); (#b OR #b);
              (#s LIKE #s); (#s ILIKE #s); contains(#s, #s); endswith(#s, #s); isnan(#n); CAST(#n AS BOOLEAN); CAST(#s AS BOOLEAN)"""),
          "x", choices("#n; #s; #t; #b"));

  private final Random random;

  RandomSql(long seed) {
    this.random = new Random(seed);
  }

  String next() {
    return fill(pick(BRANCHES.get(pick(List.of("n", "n", "b", "b", "s", "t")))), 1);
  }

  private String fill(String template, int depth) {
    return HOLE.matcher(template)
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    depth == 0 || random.nextInt(3) > 0
                        ? pick(LEAVES.get(hole.group(1)))
                        : fill(pick(BRANCHES.get(hole.group(1))), depth - 1)));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> choices(String list) {
    return List.of(list.split(";\\s", -1));
  }
}
