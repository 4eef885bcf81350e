package dev.tidelog.cli.writing;

import dev.tidelog.cli.frame.Progress;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.cli.text.Hints;
import dev.tidelog.ingest.DateOrder;
import dev.tidelog.ingest.DecimalMark;
import dev.tidelog.ingest.ExtraColumns;
import dev.tidelog.ingest.InputException;
import dev.tidelog.ingest.InputFiles;
import dev.tidelog.ingest.InputFormat;
import dev.tidelog.ingest.InputListener;
import dev.tidelog.ingest.InputOptions;
import dev.tidelog.ingest.Suggestion;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.Stores;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags of the commands that load files, which become the loader's {@link InputOptions}. */
final class InputFlags {
  @Option(names = "--merge-schema", description = "Add the columns that the table lacks.")
  boolean mergeSchema;

  @Option(
      names = "--ignore-extra-columns",
      description = "Leave out the columns that the table lacks.")
  boolean ignoreExtraColumns;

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

  @Option(
      names = "--decimal-mark",
      paramLabel = "point|comma",
      description = "Settles numbers such as 1,234 and 1.234.")
  @Nullable DecimalMark decimalMark;

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy|ymd",
      description = "Settles dates such as 01/02/2024.")
  @Nullable DateOrder dateOrder;

  @Option(
      names = "--date-format",
      paramLabel = "FORMAT",
      description = "Dates as a Java pattern, excel, epoch-seconds, epoch-millis or epoch-micros.")
  @Nullable String dateFormat;

  @Option(
      names = "--null",
      paramLabel = "TEXT",
      description = "Text that stands for null, such as n/a. Repeatable.")
  List<String> nullTexts = new ArrayList<>();

  @Option(
      names = "--unit",
      paramLabel = "TEXT",
      description = "Text beside numbers to drop, such as kg or a currency sign. Repeatable.")
  List<String> units = new ArrayList<>();

  /** Finds the files that the arguments name; {@code -} is standard input. */
  InputFiles open(List<String> arguments, Session session) {
    return open(arguments, options(session), session);
  }

  /**
   * Does the same for a write that itself decides what becomes of the columns that the table lacks.
   */
  InputFiles openWithAllColumns(List<String> arguments, Session session) {
    return open(arguments, options(session).withExtraColumns(ExtraColumns.ADD), session);
  }

  /**
   * Returns a table's columns as a source has them, where a row that is not stored may lack any
   * value.
   */
  static Schema ofSource(Schema table) {
    return new Schema(
        table.fields().stream()
            .map(field -> new Field(field.name(), field.type(), true, field.metadata()))
            .toList());
  }

  private static InputFiles open(List<String> arguments, InputOptions options, Session session) {
    if (Collections.frequency(arguments, "-") > 1) {
      throw new UsageException("Standard input can be read only once. Pass - a single time.");
    }
    InputFiles files = InputFiles.with(options);
    // Ctrl-C runs no finally block, and would leave a saved pipe behind.
    Runtime.getRuntime().addShutdownHook(new Thread(files::close));
    for (String argument : arguments) {
      if (argument.equals("-")) {
        files.add("standard input", session.terminal().in());
      } else if (argument.contains("://") && !argument.startsWith("file:")) {
        throw CommandErrors.invalid(
            Stores.redact(argument)
                + " is not a local file. Download it, or pipe it in and pass - as the file.");
      } else {
        files.add(
            Path.of(argument.startsWith("file:/") ? Stores.locate(argument).getPath() : argument));
      }
    }
    return files;
  }

  private InputOptions options(Session session) {
    if (mergeSchema && ignoreExtraColumns) {
      throw new UsageException("Pass either --merge-schema or --ignore-extra-columns, not both.");
    }
    InputOptions options =
        InputOptions.defaults()
            .withZone(session.zone())
            .withListener(new Reporter(session))
            .withSkippedLines(skippedLines)
            .withKeptLines(keptLines)
            .withNullTexts(nullTexts)
            .withUnits(units);
    options = mergeSchema ? options.withExtraColumns(ExtraColumns.ADD) : options;
    options = ignoreExtraColumns ? options.withExtraColumns(ExtraColumns.IGNORE) : options;
    options = format == null ? options : options.withFormat(format);
    options = encoding == null ? options : options.withEncoding(encoding);
    options = delimiter == null ? options : options.withDelimiter(delimiter);
    options = headerLine == null ? options : options.withHeaderLine(headerLine);
    options = decimalMark == null ? options : options.withDecimalMark(decimalMark);
    options = dateOrder == null ? options : options.withDateOrder(dateOrder);
    options = noHeader ? options.withoutHeader() : options;
    options = noQuotes ? options.withoutQuotes() : options;
    options = keepSpaces ? options.withSpacesKept() : options;
    try {
      return dateFormat == null ? options : options.withDateFormat(dateFormat);
    } catch (InputException e) {
      throw new UsageException("--date-format " + e.getMessage());
    }
  }

  private static final class Reporter implements InputListener {
    private final Session session;
    private @Nullable Progress bar;

    Reporter(Session session) {
      this.session = session;
    }

    @Override
    public void warning(String message, List<Suggestion> suggestions) {
      session.warn(message + Hints.of(suggestions));
    }

    @Override
    public void progress(Pass pass, long bytes, long totalBytes) {
      if (bar == null) {
        bar =
            session.progress(
                pass == Pass.SURVEY ? "Examining" : "Loading", Progress.Unit.BYTES, totalBytes);
      }
      bar.advanceTo(bytes);
    }

    @Override
    public void passEnded() {
      if (bar != null) {
        bar.close();
        bar = null;
      }
    }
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
