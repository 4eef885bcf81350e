package dev.tidelog.cli.input.source;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.cli.text.Refusal;
import dev.tidelog.error.TidelogException;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The data lines of a CSV file, without blank lines, remarks and repeats of the header. */
final class CsvRecords extends Records {
  /** A line after the file's end. The parser accepts an unclosed quote, which then swallows it. */
  private static final String END = "\uFFFF";

  private static final Pattern LINE_IN_MESSAGE = Pattern.compile("line (\\d+)");

  /** What Markdown and database shells draw under the header. */
  private static final Pattern RULE = Pattern.compile("(?=.*---)[-+:| ]*+");

  /** A database shell's count of rows, or the end-of-file mark of DOS. */
  private static final Pattern FOOTER = Pattern.compile("\\(\\d+ rows?( affected)?\\)|\\x1A");

  /** A byte-order mark inside joined files also hides the quotes after it from the parser. */
  private static final Pattern MARKED = Pattern.compile("^\uFEFF\"?|\"$");

  private final Iterator<CsvLine> lines;
  private final CsvLayout layout;
  private final int named;
  private final List<String> sortedNames;

  CsvRecords(InputFile file, Reader text, CsvLayout layout, SourceOptions options) {
    super(file, text, options);
    this.layout = layout;

    this.lines = CsvLine.reader(new Terminated(text), layout.delimiter(), options).iterator();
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
    for (CsvLine next = read(); next != null; next = read()) {
      if (isData(next)) {
        return values(next);
      }
    }
    return null;
  }

  private @Nullable CsvLine read() {
    CsvLine next;
    try {
      if (!lines.hasNext()) {
        return null;
      }
      next = lines.next();
    } catch (UncheckedIOException e) {
      throw file.unreadable(Objects.requireNonNull(e.getCause()));
    } catch (CsvParseException e) {
      throw notCsv(e);
    }
    line = next.number();
    String last = next.text(next.fields().size() - 1);
    if (last.endsWith("\n" + END)) {
      throw file.refusal(
          line,
          "a quote opens here and never closes. Close it, or pass --no-quotes if quotes are plain text in this file.");
    }
    return last.equals(END) && next.fields().size() == 1 ? read() : next;
  }

  private TidelogException notCsv(CsvParseException e) {
    Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
    Matcher where = LINE_IN_MESSAGE.matcher(Refusal.reason(e));
    String reason =
        Refusal.reason(cause).startsWith("The maximum buffer size")
            ? "a field is longer than " + CsvLine.MAX_FIELD_CHARS + " characters"
            : Refusal.reason(cause);
    return file.refusal(
        where.find() ? Long.parseLong(where.group(1)) : line + 1,
        "it is not valid CSV: "
            + reason
            + ". Look for a stray quote, or pass --no-quotes or --delimiter.");
  }

  private boolean isData(CsvLine candidate) {
    if (line <= layout.headerLine() || options.skippedLines.contains(line)) {
      return false;
    }
    if (!options.keeps(line)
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
          "this repeats the header in another order, as if files were joined. Pass them as separate files, or load the line with --keep-line %d."
              .formatted(line));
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
          ("it has %d field%s where the header has %d, and starts with %s. "
                  + "Correct or quote it, pass --delimiter, or leave it out with --skip-line %d.")
              .formatted(
                  count, count == 1 ? "" : "s", width, Printable.quoted(data.text(0)), line));
    }
    @Nullable Object[] values = new Object[width];
    for (int i = 0; i < count; i++) {
      String field = fields.get(i);
      values[i] = field != null && field.isEmpty() && layout.quotesEverything() ? null : field;
    }
    return values;
  }

  private static final class Terminated extends FilterReader {
    private final Reader end = new StringReader("\n" + END);

    Terminated(Reader text) {
      super(text);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      int count = in.read(buffer, offset, length);
      return count >= 0 ? count : end.read(buffer, offset, length);
    }
  }
}
