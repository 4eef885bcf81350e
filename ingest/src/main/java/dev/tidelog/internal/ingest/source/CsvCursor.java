package dev.tidelog.internal.ingest.source;

import static dev.tidelog.ingest.Suggestion.Setting.DELIMITER;
import static dev.tidelog.ingest.Suggestion.Setting.NO_QUOTES;

import de.siegmar.fastcsv.reader.CsvParseException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The data lines of a CSV file, without blank lines, remarks and repeats of the header. */
final class CsvCursor extends RecordCursor {

  private final CsvLine.Collector collector;
  private final Iterator<CsvLine> lines;
  private final CsvLayout layout;
  private final CsvRules rules;

  CsvCursor(InputFile file, Reader text, CsvLayout layout) {
    super(file, text);
    this.layout = layout;

    this.collector = new CsvLine.Collector(options);
    this.lines =
        CsvLine.parser(layout.delimiter(), options)
            .allowUnclosedQuote(false)
            .build(collector, text)
            .iterator();
    this.rules = new CsvRules(file, layout);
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
        if (rules.isData(next)) {
          return rules.values(next);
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
}
