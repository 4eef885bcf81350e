package dev.tidelog.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Terminal;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * The {@code --format} option of a command whose rows come piece by piece, and may change their
 * columns.
 */
public final class RowStream {
  @Option(
      names = "--format",
      paramLabel = "table|csv|jsonl",
      description = "Default: table. CSV gets a new header when the columns change.")
  private @Nullable RowFormat format;

  @Option(
      names = "--spreadsheet",
      description =
          "CSV in which text that starts with =, +, - or @ gets an apostrophe, and so is no formula.")
  private boolean spreadsheet;

  private List<String> header = List.of();
  private boolean hasWarned;

  /** Refuses options that do not go together. */
  public void check(Session session) {
    if (format == RowFormat.PARQUET) {
      throw new UsageException(
          "Parquet cannot be written piece by piece. Pass --format jsonl, csv or table.");
    } else if (spreadsheet && (chosen() != RowFormat.CSV || session.isJson())) {
      throw new UsageException(
          "--spreadsheet applies only to CSV. Pass --format csv, without --json.");
    }
  }

  /** Prints some rows at once, and nothing if there are none. */
  public void print(Rows rows, Session session) {
    Iterator<Row> all = rows.iterator();
    if (!all.hasNext()) {
      return;
    }
    boolean onScreen = session.terminal().screens().contains(Terminal.Screen.OUT);
    Formulas formulas = spreadsheet ? Formulas.keptAsText() : Formulas.leftLive();
    RowWriter writer =
        new RowWriter(
            Rows.of(rows.schema(), all, () -> {}),
            onScreen ? RowWriter.Target.SCREEN : RowWriter.Target.DATA,
            formulas);
    session.print(
        out ->
            (rows.schema().names().equals(header) ? writer.continuing() : writer)
                .write(chosen(), out));
    header = rows.schema().names();
    if (!hasWarned && formulas.warning().isPresent()) {
      session.warn(formulas.warning().get());
      hasWarned = true;
    }
  }

  /** Writes some rows into a JSON array that is open. */
  public static void writeItems(Rows rows, JsonGenerator json) throws IOException {
    ValueJson rowJson = ValueJson.of(rows.schema());
    for (Row row : rows) {
      rowJson.write(row, json);
    }
  }

  private RowFormat chosen() {
    return format != null ? format : spreadsheet ? RowFormat.CSV : RowFormat.TABLE;
  }
}
