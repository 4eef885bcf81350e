package dev.tidelog.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A random CSV or JSON Lines file, mostly in the usual spellings, with options and a table for it.
 */
final class RandomText {
  private static final List<String> ODD_VALUES =
      List.of(
          "",
          " ",
          " 7 ",
          "\u00A07\u00A0",
          "007",
          "-0",
          "-0.0",
          "+5",
          "1.",
          ".5",
          "-",
          "1.2.3",
          "99999999",
          "-1234.567",
          "0.000001",
          "12:34",
          "1/2",
          "1234567.",
          "2024-01-31T08;00:00",
          "2024-01-31T0:000:00",
          "2024-01-31T08:60:00",
          "1e5",
          "1.5E-7",
          "1,5",
          "1,234",
          "1.234",
          "9223372036854775807",
          "9223372036854775808",
          "-9223372036854775808",
          "18446744073709551626",
          "9007199254740993",
          "16777217",
          "0.1000000000000000055",
          "0.00000000000000000000001",
          "2147483648",
          "NaN",
          "n/a",
          "TRUE",
          "yes",
          "3 kg",
          "total",
          "c0",
          "c1",
          "---",
          "2023-02-29",
          "2024-02-29",
          "2024-13-01",
          "0000-01-01",
          "01/02/2024",
          "13/02/2024",
          "20240131",
          "2024-01-31 24:00:00",
          "2024-01-31T08:00",
          "2024-01-31T08:00:00.",
          "2024-01-31T00:00:00",
          "2024-03-31 02:30:00",
          "2024-01-31T08:00:00+19:00",
          "2024-01-31T08:00:00.1234567891Z",
          "2024-01-31T08:00:00-00:30",
          "2024-01-31T08:00:00+0100",
          "1969-12-31T23:59:59.9999999Z",
          "say \"hi\"",
          "\"",
          "two\nlines",
          "two\r\nlines",
          "a\tb",
          "a\\b",
          "Tromsø",
          "\uD83D\uDE00",
          "\uFEFFc0",
          "(2 rows)",
          "```",
          "# note",
          "[1]",
          "{\"a\":1}");
  private static final List<String> ODD_LINES =
      List.of(
          "",
          "  ",
          "# a remark",
          "(3 rows)",
          "\u001A",
          "```",
          ",,,,,,,",
          "\"\"",
          "\"open",
          "1",
          "{}",
          "[",
          "// note",
          "{\"c0\":1,\"c0\":2}",
          "{\"c0\":1,}",
          "{\"C0\":1,\"c0\":2}",
          "{\"c\\u0030\":\"\\ud83d\"}",
          "{\"late\":{\"a\":[1,\"]\"]}}",
          "{\"c1\":[1,{}]} {\"c1\":2}",
          "{\"c0\":01}",
          "{\"c0\":[1/*]*/]}",
          "{\"c0\":" + "[".repeat(99) + "]".repeat(99) + "}",
          "{\"c0\":" + "[".repeat(100) + "]".repeat(100) + "}");
  private static final List<List<String>> TYPES =
      List.of(
          List.of("long", "int", "double", "decimal(20,2)", "string", "long not null"),
          List.of("double", "float", "decimal(10,3)", "string"),
          List.of("double", "float", "decimal(38,22)"),
          List.of("long", "double", "decimal(19,0)"),
          List.of("boolean", "string", "variant"),
          List.of("date", "timestamp", "timestamp_ntz"),
          List.of("timestamp", "timestamp_ntz", "string"),
          List.of("string", "string not null"),
          List.of("struct<a: long, b: array<double>>", "string", "variant"));
  private static final int NESTED = 8;

  private final Random random;
  private final boolean json;
  private final int[] kinds;
  private final String delimiter;

  /** One value or line in this many is odd. */
  private final int oddity;

  final byte[] content;
  final InputOptions options;

  /** Null for a new table. */
  final @Nullable Schema table;

  RandomText(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
    json = random.nextInt(3) == 0;
    kinds = random.ints(1 + random.nextInt(5), 0, TYPES.size()).toArray();
    delimiter = pick(List.of(",", ",", ";", "\t", "|"));
    int rows = random.nextInt(20) == 0 ? 1000 + random.nextInt(1500) : 1 + random.nextInt(40);
    oddity = 1 + rows * pick(List.of(1, 3, 3, 100, 100)) / (random.nextBoolean() ? 1 : 4);
    String ending = pick(List.of("\n", "\n", "\r\n"));
    String header =
        IntStream.range(0, kinds.length)
            .mapToObj(i -> "c" + i)
            .map(oneIn(5) ? name -> '"' + name + '"' : name -> name)
            .collect(Collectors.joining(delimiter));
    StringBuilder text =
        new StringBuilder(oneIn(10) ? "\uFEFF" : "")
            .append(json ? "" : (oneIn(10) ? "# title" + ending : "") + header + ending);
    for (int row = 0; row < rows; row++) {
      if (oneIn(2 * oddity)) {
        text.append(oneIn(5) && !json ? header : pick(ODD_LINES)).append(ending);
      }
      // A column of text may turn into another kind, before or after it is settled as text.
      if (row > 0 && row % 700 == 0) {
        kinds[0] = pick(List.of(0, 5, 7, 7));
      }
      text.append(json ? object() : fields()).append(row == rows - 1 && oneIn(4) ? "" : ending);
    }
    content = text.toString().getBytes(UTF_8);
    if (oneIn(6)) {
      content[random.nextInt(content.length)] =
          (byte) pick(List.of('"', '\r', '\n', ' ', ',', '\\', '\0', '}', 'é')).charValue();
    }
    options = options(rows);
    table =
        random.nextBoolean()
            ? null
            : Schema.parse(
                IntStream.range(0, kinds.length)
                    .mapToObj(
                        i ->
                            "c"
                                + i
                                + " "
                                + pick(
                                    TYPES.get(oneIn(20) ? random.nextInt(TYPES.size()) : kinds[i])))
                    .collect(Collectors.joining(", ")));
  }

  private InputOptions options(int rows) {
    InputOptions usual =
        InputOptions.defaults().withExtraColumns(pick(List.of(ExtraColumns.values())));
    return switch (random.nextInt(20)) {
      case 0 -> usual.withNullTexts(List.of("n/a", "0", "true"));
      case 1 -> usual.withDecimalMark(pick(List.of(DecimalMark.values())));
      case 2 -> usual.withDateOrder(pick(List.of(DateOrder.values())));
      case 3, 4 -> usual.withZone(ZoneId.of(pick(List.of("Europe/Oslo", "-03:30"))));
      case 5 -> usual.withSpacesKept();
      case 6 -> usual.withSkippedLines(List.of(2L + random.nextInt(rows)));
      case 7 -> usual.withKeptLines(List.of(2L + random.nextInt(rows)));
      case 8 -> usual.withUnits(List.of("kg", "t", "-"));
      case 9 -> usual.withDateFormat(pick(List.of("uuuu-dd-MM", "epoch-seconds")));
      case 10 -> usual.withoutHeader();
      case 11 -> usual.withEncoding(UTF_8);
      default -> usual;
    };
  }

  private String fields() {
    return IntStream.of(kinds)
        .mapToObj(
            kind -> {
              String value = oneIn(oddity) ? pick(ODD_VALUES) : oneIn(15) ? "" : value(kind);
              boolean isQuoted =
                  oneIn(8)
                      || value.contains(delimiter)
                      || value.contains("\"")
                      || value.contains("\n");
              return isQuoted ? '"' + value.replace("\"", "\"\"") + '"' : value;
            })
        .collect(Collectors.joining(delimiter));
  }

  private String object() {
    List<String> members = new ArrayList<>();
    for (int i = 0; i < kinds.length; i++) {
      boolean isOdd = oneIn(oddity);
      String value = isOdd ? pick(ODD_VALUES) : value(kinds[i]);
      if (isOdd ? !oneIn(3) : kinds[i] >= 5 && kinds[i] != NESTED) {
        value =
            '"'
                + value
                    .replace("\\", "\\\\")
                    .replace("\"", "\\\"")
                    .replace("\n", "\\n")
                    .replace("\r", "\\r")
                    .replace("\t", "\\t")
                + '"';
      }
      if (!oneIn(20)) {
        members.add(
            oneIn(10) ? 0 : members.size(),
            "\"c" + i + (oneIn(10) ? "\" : " : "\":") + (oneIn(20) ? "null" : value));
      }
    }
    return "{" + String.join(oneIn(3) ? ", " : ",", members) + "}";
  }

  private String value(int kind) {
    return switch (kind) {
      case 0 -> Long.toString(random.nextInt() >> random.nextInt(32));
      case 1 ->
          BigDecimal.valueOf(random.nextInt(-99_999, 999_999), random.nextInt(4)).toPlainString();
      case 2 ->
          BigDecimal.valueOf(random.nextDouble() * pick(List.of(1, -100, 100_000))).toPlainString();
      case 3 -> Long.toString(oneIn(oddity) ? random.nextLong() : random.nextLong() >> 11 << 6);
      case 4 ->
          json
              ? Boolean.toString(random.nextBoolean())
              : pick(List.of("true", "false", "True", "FALSE"));
      case 5 -> LocalDate.ofEpochDay(random.nextInt(-1000, 30_000)).toString();
      case 6 ->
          Instant.ofEpochSecond(random.nextInt(), oneIn(2) ? 0 : random.nextInt(1_000_000_000))
              .toString()
              .replace("T", pick(List.of("T", " ")))
              .replace(
                  "Z", pick(oneIn(30) ? List.of("+01", "-05:30") : List.of("Z", "", "+00:00")));
      case NESTED -> "{\"a\":" + value(0) + ",\"b\":[" + value(1) + "]}";
      default ->
          pick(
              List.of(
                  "Oslo",
                  "Bergen, Norway",
                  "Ålesund",
                  "a \"b\"",
                  "x".repeat(random.nextInt(1, 30))));
    };
  }

  private boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
