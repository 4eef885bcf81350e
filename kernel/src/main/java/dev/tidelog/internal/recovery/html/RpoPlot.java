package dev.tidelog.internal.recovery.html;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Draws the ages of recovery points as bars on a logarithmic scale, since seconds and days can
 * stand side by side.
 */
final class RpoPlot {
  static final long UNKNOWN = Long.MAX_VALUE;

  private static final int LEFT = 230;
  private static final int RIGHT = 820;
  private static final int ROW = 20;
  private static final int TOP = 22;
  private static final int MAX_BARS = 40;
  private static final int MAX_LABEL = 28;
  private static final List<Long> TICKS =
      Stream.of("PT1S", "PT10S", "PT1M", "PT10M", "PT1H", "PT6H", "P1D", "P7D", "P30D")
          .map(text -> Duration.parse(text).toMillis())
          .toList();

  private RpoPlot() {}

  /** Draws tables with their ages in milliseconds, oldest first. */
  static String of(List<Map.Entry<String, Long>> ages, @Nullable Duration limit) {
    List<Map.Entry<String, Long>> shown = ages.subList(0, Math.min(MAX_BARS, ages.size()));
    int bottom = TOP + shown.size() * ROW;
    StringBuilder svg =
        new StringBuilder(
            "<svg viewBox='0 0 900 "
                + (bottom + 20)
                + "' role='img' aria-label='Age of the recovery point by table'>");
    for (long tick : TICKS) {
      svg.append(line("grid", x(tick), bottom))
          .append(text(x(tick), TOP - 8, "middle", words(tick)));
    }
    for (int i = 0; i < shown.size(); i++) {
      long age = shown.get(i).getValue();
      int y = TOP + i * ROW;
      String kind =
          age == UNKNOWN
              ? "unknown"
              : limit != null && age > limit.toMillis() ? "late" : "readable";
      svg.append(text(LEFT - 8, y + 14, "end", shortened(shown.get(i).getKey())))
          .append(
              "<rect class='"
                  + kind
                  + "' x='"
                  + LEFT
                  + "' y='"
                  + (y + 3)
                  + "' width='"
                  + Math.max(2, x(age) - LEFT)
                  + "' height='14'/>")
          .append(text(x(age) + 6, y + 14, "start", age == UNKNOWN ? "not known" : words(age)));
    }
    if (limit != null) {
      svg.append(line("limit", x(limit.toMillis()), bottom + 4))
          .append(text(x(limit.toMillis()), bottom + 16, "middle", "allowed"));
    }
    return svg
        + "</svg>"
        + (shown.size() < ages.size()
            ? "<p>The other "
                + (ages.size() - shown.size())
                + " are at most "
                + (ages.get(MAX_BARS).getValue() == UNKNOWN
                    ? "as"
                    : words(ages.get(MAX_BARS).getValue()))
                + " old.</p>"
            : "");
  }

  /** Returns a length of time in its largest unit, rounded up to a tenth. */
  static String words(long millis) {
    long unit =
        millis >= 86_400_000
            ? 86_400_000
            : millis >= 3_600_000 ? 3_600_000 : millis >= 60_000 ? 60_000 : 1000;
    return BigDecimal.valueOf(millis)
            .divide(BigDecimal.valueOf(unit), 1, RoundingMode.UP)
            .stripTrailingZeros()
            .toPlainString()
        + (unit == 1000 ? " s" : unit == 60_000 ? " min" : unit == 3_600_000 ? " h" : " d");
  }

  /** The scale starts at half a second, and ends at the last tick. */
  private static int x(long millis) {
    double last = (double) TICKS.get(TICKS.size() - 1);
    return LEFT
        + (int)
            ((RIGHT - LEFT)
                * Math.log(Math.min(last, Math.max(500, (double) millis)) / 500)
                / Math.log(last / 500));
  }

  private static String shortened(String name) {
    int excess = name.codePointCount(0, name.length()) - MAX_LABEL;
    return excess <= 0 ? name : "…" + name.substring(name.offsetByCodePoints(0, excess + 1));
  }

  private static String line(String kind, int x, int bottom) {
    return "<line class='"
        + kind
        + "' x1='"
        + x
        + "' x2='"
        + x
        + "' y1='"
        + (TOP - 4)
        + "' y2='"
        + bottom
        + "'/>";
  }

  private static String text(int x, int y, String anchor, String words) {
    return "<text x='"
        + x
        + "' y='"
        + y
        + "' text-anchor='"
        + anchor
        + "'>"
        + Html.text(words)
        + "</text>";
  }
}
