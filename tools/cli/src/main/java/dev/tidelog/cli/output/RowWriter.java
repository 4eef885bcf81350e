package dev.tidelog.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.tidelog.ParquetFiles;
import dev.tidelog.cli.text.JsonOutput;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.cli.text.Text;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Streams rows to an output, and counts them. */
final class RowWriter {
  /** On a screen, one long value would push every other column out of sight. */
  private static final int MAX_SCREEN_CELL = 120;

  /** Where the rows go. On a screen, control characters are escaped in every format. */
  enum Target {
    SCREEN,
    DATA
  }

  private final Rows rows;
  private final Target target;
  private final Formulas formulas;
  private long count;
  private boolean hasCsvHeader = true;

  RowWriter(Rows rows, Target target, Formulas formulas) {
    this.formulas = formulas;
    this.rows = rows;
    this.target = target;
  }

  long count() {
    return count;
  }

  /** Leaves out the header of CSV, for rows that follow others of the same columns. */
  RowWriter continuing() {
    hasCsvHeader = false;
    return this;
  }

  void write(RowFormat format, OutputStream out) throws IOException {
    switch (format) {
      case TABLE -> writeTable(out);
      case CSV -> writeCsv(out);
      case JSONL -> writeJsonLines(out);
      case PARQUET -> count = ParquetFiles.write(rows, out);
    }
  }

  void writeJsonArray(JsonGenerator json) throws IOException {
    ValueJson rowJson = ValueJson.of(rows.schema());
    json.writeStartArray();
    for (Row row : rows) {
      rowJson.write(row, json);
    }
    json.writeEndArray();
  }

  private void writeJsonLines(OutputStream out) throws IOException {
    ValueJson rowJson = ValueJson.of(rows.schema());
    try (JsonGenerator json =
        target == Target.SCREEN ? JsonOutput.toTerminal(out) : JsonOutput.to(out)) {
      for (Row row : rows) {
        rowJson.write(row, json);
        json.writeRaw('\n');
        count++;
      }
    }
  }

  private void writeTable(OutputStream out) throws IOException {
    int limit = target == Target.SCREEN ? MAX_SCREEN_CELL : Integer.MAX_VALUE;
    Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8));
    new Text(writer, ZoneOffset.UTC)
        .table(
            rows.schema().names(),
            rows,
            row ->
                cells(row).stream()
                    .map(cell -> cell == null ? "null" : Printable.shortened(cell, limit))
                    .toList());
    writer.flush();
  }

  private void writeCsv(OutputStream out) throws IOException {
    CsvWriter csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new KeepingEdges())
            .build(out, UTF_8);
    Schema schema = rows.schema();
    List<@Nullable String> header = new ArrayList<>();
    schema.names().forEach(name -> header.add(formulas.cell(name)));
    if (hasCsvHeader) {
      csv.writeRecord(forTarget(header));
    }
    int[] texts =
        IntStream.range(0, schema.size())
            .filter(i -> Formulas.mayBeIn(schema.field(i).type()))
            .toArray();
    for (Row row : rows) {
      List<@Nullable String> cells = cells(row);
      for (int i : texts) {
        cells.set(i, formulas.cell(cells.get(i)));
      }
      // A lone null would be an empty line, which readers skip.
      if (cells.size() == 1 && cells.get(0) == null) {
        cells.set(0, "");
      }
      csv.writeRecord(forTarget(cells));
    }
    csv.flush();
  }

  private List<@Nullable String> forTarget(List<@Nullable String> cells) {
    if (target == Target.SCREEN) {
      cells.replaceAll(cell -> cell == null ? null : Printable.line(cell));
    }
    return cells;
  }

  private List<@Nullable String> cells(Row row) {
    count++;
    Schema schema = rows.schema();
    List<@Nullable String> cells = new ArrayList<>(schema.size());
    for (int i = 0; i < schema.size(); i++) {
      Object value = row.get(i);
      cells.add(value == null ? null : ValueText.of(value, schema.field(i).type()));
    }
    return cells;
  }

  /** Quotes what would otherwise read back differently: an empty string, and outer spaces. */
  private final class KeepingEdges implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int field) {
      return true;
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
      return isSpace(value.charAt(0))
          || formulas.needsQuotes(value)
          || isSpace(value.charAt(value.length() - 1));
    }

    private static boolean isSpace(char c) {
      return c == '\t' || Character.isSpaceChar(c);
    }
  }
}
