package dev.tidelog.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;

/** Feeds every parser input that is far too long or too deep. It runs in a small heap. */
public final class Extremes {
  private static final int LONG = 2_000_000;
  private static final int DEEP = 5_000;
  private static final List<String> REPEATED =
      List.of(
          "[", "{\"a\":", "(", "9", "a", " ", "'", "1,", "NOT ", "- ", "+1", " OR ok", "array<",
          "/*", "1d");

  private Extremes() {}

  /** Ends with an uncaught error at the first input that is not settled. */
  public static void main(String[] args) {
    for (Target target : Target.values()) {
      String example = new String(target.examples().get(0), UTF_8);
      int digit = example.replaceFirst("(?s)\\d.*", "").length();
      for (String unit : REPEATED) {
        for (int times : List.of(DEEP, LONG / unit.length())) {
          System.out.println(target + ": " + times + " times " + unit);
          target.feed(unit.repeat(times).getBytes(UTF_8));
          target.feed(
              new StringBuilder(example)
                  .insert(digit, unit.repeat(times))
                  .toString()
                  .getBytes(UTF_8));
        }
      }
    }
    for (Limit limit : Limit.values()) {
      assertThat(limit.feed(limit.size())).isEmpty();
    }
    byte[] oneLine = new byte[100 << 20];
    Arrays.fill(oneLine, (byte) 'x');
    byte[] start = "{\"commitInfo\":{\"operation\":\"".getBytes(UTF_8);
    System.arraycopy(start, 0, oneLine, 0, start.length);
    assertThat(Target.COMMIT_LINES.feed(oneLine)).isPresent();
  }
}
