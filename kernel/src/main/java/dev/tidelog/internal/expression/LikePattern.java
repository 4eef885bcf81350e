package dev.tidelog.internal.expression;

import java.util.stream.IntStream;

/**
 * A LIKE pattern, matched without a regular expression so that no pattern takes exponential time.
 */
final class LikePattern {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  private final int[] steps;

  LikePattern(String pattern, String escape) {
    if (escape.length() != 1) {
      throw Refusals.invalid(
          "The ESCAPE %s is not one character. Give exactly one.", Refusals.quote(escape));
    }
    int[] written = pattern.codePoints().toArray();
    IntStream.Builder parsed = IntStream.builder();
    for (int i = 0; i < written.length; i++) {
      if (written[i] != escape.charAt(0)) {
        parsed.add(written[i] == '%' ? ANY_RUN : written[i] == '_' ? ANY_ONE : written[i]);
      } else if (i + 1 < written.length && ("%_" + escape).indexOf(written[i + 1]) >= 0) {
        parsed.add(written[++i]);
      } else {
        throw Refusals.invalid(
            "In the pattern %s, %s escapes nothing. Double it to match it.",
            Refusals.quote(pattern), escape);
      }
    }
    steps = parsed.build().toArray();
  }

  boolean matches(String text) {
    int step = 0;
    int at = 0;
    int lastRun = -1;
    int runEnd = 0;
    while (at < text.length()) {
      int c = text.codePointAt(at);
      if (step < steps.length && steps[step] == ANY_RUN) {
        lastRun = step++;
        runEnd = at;
      } else if (step < steps.length && (steps[step] == ANY_ONE || steps[step] == c)) {
        step++;
        at += Character.charCount(c);
      } else if (lastRun >= 0) {
        step = lastRun + 1;
        runEnd = text.offsetByCodePoints(runEnd, 1);
        at = runEnd;
      } else {
        return false;
      }
    }
    while (step < steps.length && steps[step] == ANY_RUN) {
      step++;
    }
    return step == steps.length;
  }
}
