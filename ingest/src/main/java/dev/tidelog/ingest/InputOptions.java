package dev.tidelog.ingest;

import dev.tidelog.internal.ingest.spelling.DateFormat;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;

/** How to read files, where their content does not show it. Immutable: each method gives a copy. */
public final class InputOptions {
  final InputSettings settings;

  private InputOptions(InputSettings settings) {
    this.settings = settings;
  }

  /** Returns the options that leave everything to the files' content. */
  public static InputOptions defaults() {
    return new InputOptions(new InputSettings());
  }

  /** Names the format. The default is to tell it by content. */
  public InputOptions withFormat(InputFormat format) {
    return with(copy -> copy.format = format);
  }

  /** Names the encoding. The default is Unicode, or else Windows-1252 with a warning. */
  public InputOptions withEncoding(Charset encoding) {
    return with(copy -> copy.encoding = encoding);
  }

  /** Names the CSV delimiter. The default is a comma, semicolon, tab or bar, by content. */
  public InputOptions withDelimiter(char delimiter) {
    if ("\"\r\n".indexOf(delimiter) >= 0) {
      throw new InputException("A quote or a line break cannot be the delimiter.", List.of(), null);
    }
    return with(copy -> copy.delimiter = delimiter);
  }

  /** Names the line with the column names, counted from 1. Lines above it are skipped. */
  public InputOptions withHeaderLine(long line) {
    return with(copy -> copy.headerLine = line);
  }

  /** Says that there are no column names, so that fields are in the table's order. */
  public InputOptions withoutHeader() {
    return with(copy -> copy.noHeader = true);
  }

  /** Leaves these lines out of each file. */
  public InputOptions withSkippedLines(Collection<Long> lines) {
    return with(copy -> copy.skippedLines = List.copyOf(lines));
  }

  /** Loads these lines although they look like a header, units or totals. */
  public InputOptions withKeptLines(Collection<Long> lines) {
    return with(copy -> copy.keptLines = List.copyOf(lines));
  }

  /** Keeps the spaces around unquoted CSV fields. */
  public InputOptions withSpacesKept() {
    return with(copy -> copy.keepSpaces = true);
  }

  /** Reads a quote in CSV as an ordinary character. */
  public InputOptions withoutQuotes() {
    return with(copy -> copy.noQuotes = true);
  }

  /** Settles numbers such as 1,234 and 1.234. */
  public InputOptions withDecimalMark(DecimalMark mark) {
    return with(copy -> copy.decimalMark = mark);
  }

  /** Settles dates such as 01/02/2024. */
  public InputOptions withDateOrder(DateOrder order) {
    return with(copy -> copy.dateOrder = order);
  }

  /** Reads dates by a Java pattern, or as excel, epoch-seconds, epoch-millis or epoch-micros. */
  public InputOptions withDateFormat(String format) {
    return with(copy -> copy.dateFormat = new DateFormat(format));
  }

  /** Reads these texts, such as n/a, as null. */
  public InputOptions withNullTexts(Collection<String> texts) {
    return with(copy -> copy.nullTexts = List.copyOf(texts));
  }

  /** Drops these texts, such as kg or a currency sign, from beside numbers. */
  public InputOptions withUnits(Collection<String> units) {
    return with(copy -> copy.units = List.copyOf(units));
  }

  /** Reads times without an offset in this zone. The default is UTC. */
  public InputOptions withZone(ZoneId zone) {
    return with(copy -> copy.zone = zone);
  }

  /** Says what becomes of a column that the table lacks. The default is to refuse it. */
  public InputOptions withExtraColumns(ExtraColumns policy) {
    return with(copy -> copy.extraColumns = policy);
  }

  /** Sends warnings and progress here. */
  public InputOptions withListener(InputListener listener) {
    return with(copy -> copy.listener = listener);
  }

  private InputOptions with(Consumer<InputSettings> change) {
    InputSettings copy = settings.clone();
    change.accept(copy);
    return new InputOptions(copy);
  }
}
