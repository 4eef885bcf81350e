package dev.tidelog.bench;

import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The values of repeated runs, and the answer that they all gave. */
record Samples(List<Double> values, String answer) {
  double median() {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  Samples part(int from, int to) {
    return new Samples(values.subList(from, to), answer);
  }

  /** Fails unless another engine gave the same answer, since a fast wrong one proves nothing. */
  void requireSameAnswer(Samples other) {
    if (!answer.equals(other.answer)) {
      throw new IllegalStateException("The answers differ: " + answer + " and " + other.answer);
    }
  }

  String describe(String unit) {
    String range =
        values.size() == 1
            ? ""
            : " (" + number(Collections.min(values)) + "–" + number(Collections.max(values)) + ")";
    return number(median()) + " " + unit + range;
  }

  static String number(double value) {
    return String.format(
        Locale.ROOT,
        value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : value >= 1 ? "%.2f" : "%.3f",
        value);
  }
}
