package dev.tidelog.internal.ingest.source;

import static dev.tidelog.ingest.Suggestion.Setting.HEADER_LINE;
import static dev.tidelog.ingest.Suggestion.Setting.NO_HEADER;
import static dev.tidelog.internal.ingest.spelling.BadValue.quoted;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.tidelog.ingest.DateOrder;
import dev.tidelog.ingest.DecimalMark;
import dev.tidelog.internal.ingest.spelling.DateText;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import dev.tidelog.internal.ingest.spelling.NumberText;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds a CSV file's delimiter and header from its first lines. */
final class CsvSniffer {
  private static final int SAMPLE_LINES = 200;

  /** On a tie the first wins: commas turn up in ordinary text far more often than the others. */
  private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',');

  private static final Pattern EXCEL_HINT =
      Pattern.compile("\"?sep=(.)\"?[\r\n]", Pattern.CASE_INSENSITIVE);
  private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

  private final InputFile file;
  private final InputSettings options;
  private final List<String> columns;
  private final Set<String> columnKeys;

  CsvSniffer(InputFile file, List<String> columns) {
    this.file = file;
    this.options = file.options;
    this.columns = columns;
    this.columnKeys = columns.stream().map(NameMatch::key).collect(Collectors.toSet());
  }

  CsvLayout layoutOf(String sample) {
    Matcher hint = EXCEL_HINT.matcher(sample);
    int hintLines = hint.lookingAt() ? 1 : 0;
    char delimiter =
        options.delimiter != null
            ? options.delimiter
            : hintLines > 0 ? hint.group(1).charAt(0) : delimiterOf(sample);
    List<CsvLine> lines =
        lines(sample, delimiter).stream().filter(line -> line.number() > hintLines).toList();
    if (lines.isEmpty()) {
      throw file.refusal(
          "there is no header and no row. Check the export that made it, and its quotes.");
    }
    if (options.noHeader) {
      List<String> names =
          IntStream.range(0, lines.get(0).fields().size())
              .mapToObj(i -> i < columns.size() ? columns.get(i) : "")
              .toList();
      return new CsvLayout(delimiter, names, hintLines, lines.get(0).startsQuoted());
    }
    CsvLine header = header(lines);
    boolean skipsText =
        lines.stream().anyMatch(line -> line.number() < header.number() && !line.looksLikeRemark());
    if (skipsText && options.headerLine == null) {
      file.warn(
          "line "
              + header.number()
              + " is taken as the header, and the lines above it are skipped.",
          HEADER_LINE.suggest());
    }
    return new CsvLayout(delimiter, names(header), header.number(), header.startsQuoted());
  }

  /** The delimiter that finds most of the table's columns, or else splits most lines alike. */
  private char delimiterOf(String sample) {
    record Candidate(char delimiter, int matches, double evenness, int width) {}
    Comparator<Candidate> better =
        Comparator.comparingInt(Candidate::matches)
            .thenComparingDouble(Candidate::evenness)
            .thenComparingInt(Candidate::width);
    Candidate best = null;
    for (char delimiter : DELIMITERS) {
      List<CsvLine> lines = lines(sample, delimiter);
      Map<Integer, Integer> widths = new TreeMap<>();
      lines.stream()
          .filter(line -> line.fields().size() > 1)
          .forEach(line -> widths.merge(line.fields().size(), 1, Integer::sum));
      int matches = lines.stream().mapToInt(this::matches).max().orElse(0);
      for (Map.Entry<Integer, Integer> width : widths.entrySet()) {
        Candidate candidate =
            new Candidate(
                delimiter, matches, width.getValue() / (double) lines.size(), width.getKey());
        // Unless a line of names splits this way, the character is just part of some values.
        boolean named =
            (options.noHeader || options.headerLine != null)
                ? lines.get(0).fields().size() > 1
                : lines.stream()
                    .anyMatch(
                        line ->
                            line.fields().size() > 1
                                && (matches(line) > 0 || looksLikeNames(line)));
        if ((named || candidate.evenness() == 1)
            && (best == null || better.compare(candidate, best) > 0)) {
          best = candidate;
        }
      }
    }
    if (best != null) {
      return best.delimiter();
    }
    return isColumnOfDecimalCommas(lines(sample, ';')) ? ';' : ',';
  }

  /** A spreadsheet that separates by semicolons has no reason to quote 1,5, even in one column. */
  private static boolean isColumnOfDecimalCommas(List<CsvLine> lines) {
    List<CsvLine> withComma = lines.stream().filter(line -> line.text(0).contains(",")).toList();
    return !withComma.isEmpty()
        && withComma.stream()
            .allMatch(
                line ->
                    !line.startsQuoted()
                        && NumberText.plain(line.text(0), DecimalMark.COMMA) != null);
  }

  private List<CsvLine> lines(String sample, char delimiter) {
    List<CsvLine> lines = new ArrayList<>();
    long first = options.headerLine == null ? 1 : options.headerLine;
    try {
      for (CsvLine line :
          CsvLine.parser(delimiter, options).build(new CsvLine.Collector(options), sample)) {
        if (line.number() >= first
            && line.filled() > 0
            && !options.skippedLines.contains(line.number())) {
          lines.add(line);
        }
        if (lines.size() == SAMPLE_LINES) {
          break;
        }
      }
    } catch (CsvParseException wrongDelimiterOrBadQuote) {
      // The lines before it still count. If the file is at fault, the full pass says where.
      return lines;
    }
    return lines;
  }

  private CsvLine header(List<CsvLine> lines) {
    if (options.headerLine != null) {
      return lines.get(0);
    }
    CsvLine best = Collections.max(lines, Comparator.comparingInt(this::matches));
    CsvLine byShape = headerByShape(lines);
    if (matches(best) > 0
        && (best.number() <= byShape.number() || matches(best) * 2 > best.filled())) {
      return best;
    }
    if (!looksLikeNames(byShape)) {
      throw file.refusal(
          byShape.number(),
          "this looks like data, not column names. Say whether the file has no header, or these are the names.",
          NO_HEADER.suggest(),
          HEADER_LINE.suggest(byShape.number()));
    }
    requireClearTitle(lines, lines.indexOf(byShape));
    return byShape;
  }

  /**
   * Refuses a file of words alone whose title could as well be the header: no gap sets it apart.
   */
  private void requireClearTitle(List<CsvLine> lines, int headerIndex) {
    CsvLine header = lines.get(headerIndex);
    CsvLine above = headerIndex == 0 ? null : lines.get(headerIndex - 1);
    if (above == null || above.looksLikeRemark() || above.number() + 1 < header.number()) {
      return;
    }
    if (lines.stream().skip(headerIndex + 1L).allMatch(CsvSniffer::looksLikeNames)) {
      throw file.refusal(
          above.number(),
          "this may be a title or the header. Say which line has the column names.",
          HEADER_LINE.suggest(above.number()),
          HEADER_LINE.suggest(header.number()));
    }
  }

  /** The first line that is no title: titles and remarks fill few of the table's columns. */
  private static CsvLine headerByShape(List<CsvLine> lines) {
    int width =
        lines.stream()
            .filter(line -> !line.looksLikeRemark())
            .mapToInt(CsvLine::filled)
            .max()
            .orElse(1);
    int at = 0;
    while (at + 1 < lines.size() && isTitle(lines.get(at), lines.get(at + 1), width)) {
      at++;
    }
    CsvLine candidate = lines.get(at);
    return looksLikeNames(candidate)
        ? candidate
        : lines.stream().filter(line -> !line.looksLikeRemark()).findFirst().orElse(candidate);
  }

  private static boolean isTitle(CsvLine line, CsvLine next, int width) {
    if (line.looksLikeRemark() && (line.filled() != width || line.text(0).matches("(# |```).*"))) {
      return true;
    }
    boolean gapFollows = next.number() > line.number() + 1;
    boolean padded = line.fields().size() >= width && line.filled() * 2 <= width + 1;
    return line.filled() < width && (line.filled() * 2 <= width || gapFollows || padded);
  }

  /** Names are words. Years and dates may be among them, as in a table with a column a year. */
  private static boolean looksLikeNames(CsvLine line) {
    boolean hasWord = false;
    for (int i = 0; i < line.fields().size(); i++) {
      String text = line.text(i).strip();
      if (text.isEmpty() || YEAR.matcher(text).matches()) {
        continue;
      }
      if (NumberText.isNumber(text)) {
        return false;
      }
      hasWord |= DateText.parse(text, DateOrder.DMY) == null;
    }
    return hasWord;
  }

  private int matches(CsvLine line) {
    return columnKeys.isEmpty()
        ? 0
        : (int)
            IntStream.range(0, line.fields().size())
                .mapToObj(i -> NameMatch.key(line.text(i)))
                .distinct()
                .filter(columnKeys::contains)
                .count();
  }

  private List<String> names(CsvLine header) {
    List<String> names = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < header.fields().size(); i++) {
      String name = header.text(i).strip();
      if (name.indexOf('\0') >= 0) {
        throw file.refusal(
            "it is not text. Give CSV, JSON Lines or Parquet; gzip is the only compression that is unpacked.");
      }
      if (!name.isEmpty() && !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw file.refusal(
            header.number(),
            "the header has the column " + quoted(name) + " twice. Rename one of them.");
      }
      names.add(name);
    }
    return names;
  }
}
