package dev.tidelog.cli.text;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A command's result for people. Everything passed in is escaped for the terminal. */
public final class Text {
  /** Columns are as wide as their first rows need, so that a table of any length streams. */
  private static final int MEASURED_ROWS = 1000;

  private static final Pattern NUMBER =
      Pattern.compile("-?[\\d.,]+(E-?\\d+)?( [kMGTPE]?B)?|null|NaN|-?Infinity|");

  private final Writer out;
  private final ZoneId zone;

  public Text(Writer out, ZoneId zone) {
    this.out = out;
    this.zone = zone;
  }

  /** A time in the user's zone, in a form that {@code --at} reads back. */
  public String time(Instant time) {
    return time(time, zone);
  }

  public static String time(Instant time, ZoneId zone) {
    return Times.FORMAT.format(time.atZone(zone));
  }

  public Text line(String line) {
    write(Printable.line(line));
    return this;
  }

  public Text blankLine() {
    return line("");
  }

  /** Labels and their values, one pair a line, in the map's order. */
  public Text pairs(Map<String, String> pairs) {
    int width = 0;
    for (String label : pairs.keySet()) {
      width = Math.max(width, Printable.width(Printable.line(label)));
    }
    for (Map.Entry<String, String> pair : pairs.entrySet()) {
      String label = Printable.line(pair.getKey());
      line(
          (label + " ".repeat(width + 2 - Printable.width(label)) + pair.getValue())
              .stripTrailing());
    }
    return this;
  }

  /** A row for each item under the headings. Columns of numbers are aligned to the right. */
  public <T> Text table(List<String> headings, Iterable<T> items, Function<T, List<String>> cells) {
    Iterator<T> rest = items.iterator();
    List<List<String>> first = new ArrayList<>();
    while (first.size() < MEASURED_ROWS && rest.hasNext()) {
      first.add(cells.apply(rest.next()));
    }
    int[] widths = new int[headings.size()];
    boolean[] numeric = new boolean[widths.length];
    for (int column = 0; column < widths.length; column++) {
      widths[column] = Printable.width(Printable.line(headings.get(column)));
      numeric[column] = !first.isEmpty();
      for (List<String> row : first) {
        widths[column] = Math.max(widths[column], Printable.width(Printable.line(row.get(column))));
        numeric[column] = numeric[column] && NUMBER.matcher(row.get(column)).matches();
      }
    }
    row(headings, widths, numeric);
    first.forEach(row -> row(row, widths, numeric));
    rest.forEachRemaining(item -> row(cells.apply(item), widths, numeric));
    return this;
  }

  private void row(List<String> cells, int[] widths, boolean[] numeric) {
    StringBuilder line = new StringBuilder();
    for (int column = 0; column < widths.length; column++) {
      String cell = Printable.line(cells.get(column));
      String padding = " ".repeat(Math.max(0, widths[column] - Printable.width(cell)));
      line.append(numeric[column] ? padding : cell)
          .append(numeric[column] ? cell : padding)
          .append("  ");
    }
    write(line.toString().stripTrailing());
  }

  private void write(String line) {
    try {
      out.write(line);
      out.write('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static final class Times {
    static final DateTimeFormatter FORMAT =
        DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSXXX", Locale.ROOT);
  }
}
