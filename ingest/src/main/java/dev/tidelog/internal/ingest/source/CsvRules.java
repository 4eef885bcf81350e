package dev.tidelog.internal.ingest.source;

import static dev.tidelog.ingest.Suggestion.Setting.DELIMITER;
import static dev.tidelog.ingest.Suggestion.Setting.KEPT_LINE;
import static dev.tidelog.ingest.Suggestion.Setting.SKIPPED_LINE;
import static dev.tidelog.internal.ingest.spelling.BadValue.quoted;

import dev.tidelog.internal.ingest.spelling.InputSettings;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells a CSV file's data lines from blank lines, remarks and repeats of the header. */
final class CsvRules {
  /** What Markdown and database shells draw under the header. */
  private static final Pattern RULE = Pattern.compile("(?=.*---)[-+:| ]*+");

  /** A database shell's count of rows, or the end-of-file mark of DOS. */
  private static final Pattern FOOTER = Pattern.compile("\\(\\d+ rows?( affected)?\\)|\\x1A");

  /** A byte-order mark inside joined files also hides the quotes after it from the parser. */
  private static final Pattern MARKED = Pattern.compile("^\uFEFF\"?|\"$");

  private final InputFile file;
  private final InputSettings options;
  private final CsvLayout layout;
  private final int named;
  private final List<String> sortedNames;

  /** The first bytes with which a field cannot be blank, a column's name, a footer or a fence. */
  private final boolean[] startsData = new boolean[256];

  CsvRules(InputFile file, CsvLayout layout) {
    this.file = file;
    this.options = file.options;
    this.layout = layout;
    int count = layout.names().size();
    while (count > 0 && layout.names().get(count - 1).isEmpty()) {
      count--;
    }
    this.named = count;
    this.sortedNames = layout.names().stream().limit(named).sorted().toList();
    Arrays.fill(startsData, '!', '~' + 1, true);
    startsData['('] = false;
    startsData['`'] = false;
    for (String name : sortedNames) {
      if (!name.isEmpty() && name.charAt(0) < startsData.length) {
        startsData[name.charAt(0)] = false;
      }
    }
  }

  /**
   * Whether a line with a field for each name is data if one field starts with this byte. Any other
   * line needs {@link #isData}.
   */
  boolean showsData(long line, byte first) {
    return startsData[first & 0xff]
        && line > layout.headerLine() + 1
        && (options.skippedLines.isEmpty() || !options.skippedLines.contains(line));
  }

  boolean isData(CsvLine candidate) {
    long line = candidate.number();
    if (line <= layout.headerLine() || options.skippedLines.contains(line)) {
      return false;
    }
    if (!options.keptLines.contains(line)
        && (isRule(candidate) || isFooter(candidate) || repeatsHeader(candidate))) {
      return false;
    }
    if (layout.names().size() == 1) {
      // With one column, "" is the only way to write a row that has no value.
      return candidate.startsQuoted()
          || (candidate.filled() > 0 && !candidate.text(0).equals("```"));
    }
    return candidate.filled() > 0
        && !(candidate.fields().size() == 1
            && candidate.looksLikeRemark()
            && isProse(candidate.text(0)));
  }

  private boolean isRule(CsvLine candidate) {
    if (options.noHeader
        || candidate.number() != layout.headerLine() + 1
        || candidate.startsQuoted()) {
      return false;
    }
    List<String> texts =
        IntStream.range(0, candidate.fields().size()).mapToObj(candidate::text).toList();
    return RULE.matcher(String.join("|", texts)).matches();
  }

  private static boolean isFooter(CsvLine candidate) {
    return candidate.fields().size() == 1
        && !candidate.startsQuoted()
        && FOOTER.matcher(candidate.text(0)).matches();
  }

  /** Joined files repeat their header. In a single column, the name is as likely to be a value. */
  private boolean repeatsHeader(CsvLine candidate) {
    if (options.noHeader || named < 2 || !sortedNames.contains(nameAt(candidate, named - 1))) {
      return false;
    }
    List<String> names = IntStream.range(0, named).mapToObj(i -> nameAt(candidate, i)).toList();
    if (candidate.filled() > named || !names.stream().sorted().toList().equals(sortedNames)) {
      return false;
    }
    long line = candidate.number();
    if (!names.equals(layout.names().subList(0, named))) {
      throw file.refusal(
          line,
          "this repeats the header in another order, as if files were joined. Load them as separate files, or keep the line.",
          KEPT_LINE.suggest(line));
    }
    return true;
  }

  private static String nameAt(CsvLine candidate, int index) {
    String text = candidate.text(index);
    return (text.startsWith("\uFEFF") ? MARKED.matcher(text).replaceAll("") : text).strip();
  }

  /** Tells "# a remark" from a row that was cut off after a value such as #1234. */
  private static boolean isProse(String text) {
    return text.startsWith("```") || text.length() == 1 || text.contains(" ");
  }

  /** The values of a data line, one for each name. */
  @Nullable Object[] values(CsvLine data) {
    long line = data.number();
    List<@Nullable String> fields = data.fields();
    int width = layout.names().size();
    int count = fields.size();
    while (count > width && data.text(count - 1).isEmpty()) {
      count--;
    }
    if (count > width || count < named) {
      throw file.refusal(
          line,
          "it has %d field%s where the header has %d, and starts with %s. Correct, quote or skip it, or name the delimiter."
              .formatted(count, count == 1 ? "" : "s", width, quoted(data.text(0))),
          DELIMITER.suggest(),
          SKIPPED_LINE.suggest(line));
    }
    @Nullable Object[] values = new Object[width];
    for (int i = 0; i < count; i++) {
      String field = fields.get(i);
      values[i] = field != null && field.isEmpty() && layout.quotesEverything() ? null : field;
    }
    return values;
  }
}
