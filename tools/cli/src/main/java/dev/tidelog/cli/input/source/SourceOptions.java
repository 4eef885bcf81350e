package dev.tidelog.cli.input.source;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that say how a file is laid out, where detection is not enough. */
public final class SourceOptions {
  @Option(
      names = {"--input-format", "--format"},
      paramLabel = "csv|jsonl|parquet",
      description = "The files' format. Default: by content.")
  @Nullable InputFormat format;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "Such as windows-1251. Default: UTF-8, UTF-16 or Windows-1252, by content.")
  @Nullable Charset encoding;

  @Option(
      names = "--delimiter",
      paramLabel = "CHAR",
      converter = DelimiterText.class,
      description = "One character, or 'tab'. Default: comma, semicolon, tab or bar, by content.")
  @Nullable Character delimiter;

  @Option(
      names = "--header-line",
      paramLabel = "N",
      description = "The line with the column names. Lines above it are skipped.")
  @Nullable Long headerLine;

  @Option(
      names = "--no-header",
      description = "There are no column names; fields are in the table's order.")
  boolean noHeader;

  @Option(
      names = "--skip-line",
      paramLabel = "N",
      split = ",",
      description = "Leave out this line, such as units or totals. Repeatable.")
  List<Long> skippedLines = new ArrayList<>();

  @Option(
      names = "--keep-line",
      paramLabel = "N",
      split = ",",
      description = "Load this line although it looks like a header, units or totals. Repeatable.")
  List<Long> keptLines = new ArrayList<>();

  @Option(names = "--keep-spaces", description = "Keep the spaces around unquoted text.")
  boolean keepSpaces;

  @Option(
      names = "--no-quotes",
      description = "A quote is an ordinary character, as in many tab-separated files.")
  boolean noQuotes;

  /** Whether the user vouched for this line as data. */
  public boolean keeps(long line) {
    return keptLines.contains(line);
  }

  static final class DelimiterText implements CommandLine.ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      if (text.equalsIgnoreCase("tab") || text.equals("\\t")) {
        return '\t';
      }
      if (text.length() != 1 || "\"\r\n".contains(text)) {
        throw new TypeConversionException("give one character other than a quote, or 'tab'");
      }
      return text.charAt(0);
    }
  }
}
