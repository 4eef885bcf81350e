package dev.tidelog.internal.ingest.source;

import java.text.Normalizer;
import java.util.Collection;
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
    int sameLetters = only(columns, column -> isSame(name, column));
    String key = key(name);
    return sameLetters >= 0 || key.isEmpty()
        ? sameLetters
        : only(columns, column -> key(column).equals(key));
  }

  /** The same, but a column that one of the name's siblings spells exactly is left to that one. */
  public static int find(String name, List<String> columns, Collection<String> siblings) {
    int at = find(name, columns);
    boolean isTaken =
        at >= 0
            && !isSame(name, columns.get(at))
            && siblings.stream().anyMatch(sibling -> isSame(sibling, columns.get(at)));
    return isTaken ? -1 : at;
  }

  /** Delta takes names that differ only in letter case for one column. */
  public static boolean isSame(String name, String column) {
    return name.strip().equalsIgnoreCase(column);
  }

  /**
   * What is left of a name without case and word separators, so that "Unit Price" and "unit_price"
   * have one key. Leading underscores stay, and so does a separator between digits: "_id" is not
   * "id", and "q1_1" is not "q11".
   */
  static String key(String name) {
    String folded =
        Normalizer.normalize(name, Normalizer.Form.NFKC)
            .replace("\uFEFF", "")
            .strip()
            .toLowerCase(Locale.ROOT);
    StringBuilder key = new StringBuilder();
    int at = 0;
    for (; at < folded.length() && folded.charAt(at) == '_'; at++) {
      key.append('_');
    }
    boolean isSeparated = false;
    for (; at < folded.length(); at++) {
      char c = folded.charAt(at);
      if (" \t\r\n_-.".indexOf(c) >= 0) {
        isSeparated = true;
        continue;
      }
      if (isSeparated
          && Character.isDigit(c)
          && !key.isEmpty()
          && Character.isDigit(key.charAt(key.length() - 1))) {
        key.append('_');
      }
      key.append(c);
      isSeparated = false;
    }
    return key.toString();
  }

  private static int only(List<String> columns, Predicate<String> test) {
    int[] found =
        IntStream.range(0, columns.size()).filter(i -> test.test(columns.get(i))).toArray();
    return found.length == 1 ? found[0] : -1;
  }
}
