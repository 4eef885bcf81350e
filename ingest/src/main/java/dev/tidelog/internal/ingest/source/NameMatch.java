package dev.tidelog.internal.ingest.source;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Matches the names in a file to columns, whatever their letter case, spacing and punctuation. */
public final class NameMatch {
  private NameMatch() {}

  /** The position of the column that the name stands for, or -1 if none or several do. */
  public static int find(String name, List<String> columns) {
    int exact = columns.indexOf(name);
    if (exact >= 0) {
      return exact;
    }
    int sameLetters = only(columns, name.strip()::equalsIgnoreCase);
    String key = key(name);
    return sameLetters >= 0 || key.isEmpty()
        ? sameLetters
        : only(columns, column -> key(column).equals(key));
  }

  /** What is left of a name without case and word separators: "Unit Price" as "unit_price". */
  static String key(String name) {
    String folded = Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    StringBuilder key = new StringBuilder();
    folded
        .chars()
        .filter(c -> " \t\r\n_-.\uFEFF".indexOf(c) < 0)
        .forEach(c -> key.append((char) c));
    return key.toString();
  }

  private static int only(List<String> columns, Predicate<String> test) {
    int[] found =
        IntStream.range(0, columns.size()).filter(i -> test.test(columns.get(i))).toArray();
    return found.length == 1 ? found[0] : -1;
  }
}
