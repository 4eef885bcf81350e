package dev.tidelog.internal.ingest.source;

import static dev.tidelog.ingest.Suggestion.Setting.DELIMITER;
import static dev.tidelog.ingest.Suggestion.Setting.KEPT_LINE;
import static dev.tidelog.ingest.Suggestion.Setting.NO_QUOTES;
import static dev.tidelog.ingest.Suggestion.Setting.SKIPPED_LINE;
import static dev.tidelog.internal.ingest.spelling.BadValue.quoted;

import de.siegmar.fastcsv.reader.CsvParseException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The data lines of a CSV file, without blank lines, remarks and repeats of the header. */
final class CsvCursor extends RecordCursor {

  /** What Markdown and database shells draw under the header. */
  private static final Pattern RULE = Pattern.compile("(?=.*---)[-+:| ]*+");

  /** A database shell's count of rows, or the end-of-file mark of DOS. */
  private static final Pattern FOOTER = Pattern.compile("\\(\\d+ rows?( affected)?\\)|\\x1A");

  /** A byte-order mark inside joined files also hides the quotes after it from the parser. */
  private static final Pattern MARKED = Pattern.compile("^\uFEFF\"?|\"$");

  private final CsvLine.Collector collector;
  private final Iterator<CsvLine> lines;
  private final CsvLayout layout;
  private final int named;
  private final List<String> sortedNames;

  CsvCursor(InputFile file, Reader text, CsvLayout layout) {
    super(file, text);
    this.layout = layout;

    this.collector = new CsvLine.Collector(options);
    this.lines =
        CsvLine.parser(layout.delimiter(), options)
            .allowUnclosedQuote(false)
            .build(collector, text)
            .iterator();
    int count = layout.names().size();
    while (count > 0 && layout.names().get(count - 1).isEmpty()) {
      count--;
    }
    this.named = count;
    this.sortedNames = layout.names().stream().limit(named).sorted().toList();
  }

  @Override
  public List<String> names() {
    return layout.names();
  }

  @Override
  public @Nullable Object @Nullable [] next() {
    try {
      while (lines.hasNext()) {
        CsvLine next = lines.next();
        line = next.number();
        if (isData(next)) {
          return values(next);
        }
      }
      return null;
    } catch (UncheckedIOException e) {
      throw file.unreadable(Objects.requireNonNull(e.getCause()));
    } catch (CsvParseException e) {
      throw file.refusal(
          collector.line(),
          "it is not valid CSV: %s. Look for a quote that is stray or never closes, and for a wrong delimiter."
              .formatted(Objects.requireNonNullElse(e.getCause(), e).getMessage()),
          NO_QUOTES.suggest(),
          DELIMITER.suggest());
    }
  }

  private boolean isData(CsvLine candidate) {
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
    if (options.noHeader || line != layout.headerLine() + 1 || candidate.startsQuoted()) {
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

  private @Nullable Object[] values(CsvLine data) {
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
