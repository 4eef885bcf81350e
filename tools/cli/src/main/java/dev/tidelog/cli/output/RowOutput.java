package dev.tidelog.cli.output;

import dev.tidelog.cli.frame.Progress;
import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.Terminal;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.text.CommandErrors;
import dev.tidelog.cli.text.JsonMembers;
import dev.tidelog.cli.text.Printable;
import dev.tidelog.cli.text.Units;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Iterator;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --format} and {@code --output} options of the commands that give rows. */
public final class RowOutput {
  @Option(
      names = "--format",
      paramLabel = "table|csv|jsonl|parquet",
      description = "Default: by the name of --output, or else table.")
  private @Nullable RowFormat format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write the rows to this local file, replacing it when all are written.")
  private @Nullable String output;

  @Option(
      names = "--spreadsheet",
      description =
          "CSV in which text that starts with =, +, - or @ gets an apostrophe, and so is no formula.")
  private boolean spreadsheet;

  /** Tells whether any of these options was given. */
  public boolean isGiven() {
    return format != null || output != null || spreadsheet;
  }

  /** Prints or saves the rows. With {@code --json}, the facts open the document. */
  public void deliver(Rows rows, Session session, Consumer<JsonMembers> facts) {
    if (output != null && !output.equals("-")) {
      save(rows, output, session, facts);
      return;
    }
    boolean onScreen = session.terminal().screens().contains(Terminal.Screen.OUT);
    if (format == RowFormat.PARQUET && (onScreen || session.isJson())) {
      throw new UsageException("Parquet is not text. Name a file with --output.");
    }
    RowFormat chosen = format != null ? format : spreadsheet ? RowFormat.CSV : RowFormat.TABLE;
    Formulas formulas = formulas(chosen == RowFormat.CSV && !session.isJson());
    RowWriter writer =
        new RowWriter(rows, onScreen ? RowWriter.Target.SCREEN : RowWriter.Target.DATA, formulas);
    if (session.isJson()) {
      session.report(
          facts.andThen(json -> json.member("rows", writer::writeJsonArray)), text -> {});
    } else {
      session.print(out -> writer.write(chosen, out));
      formulas.warning().ifPresent(session::warn);
    }
  }

  private Formulas formulas(boolean isCsv) {
    if (spreadsheet && !isCsv) {
      throw new UsageException(
          "--spreadsheet applies only to CSV. Pass --format csv, and with --json an --output file.");
    }
    return spreadsheet ? Formulas.keptAsText() : Formulas.leftLive();
  }

  private void save(Rows rows, String name, Session session, Consumer<JsonMembers> facts) {
    if (name.contains("://")) {
      throw new UsageException(
          "--output takes a local path. For another store, pipe the rows to its own client.");
    }
    Path file = Path.of(name);
    RowFormat chosen = format != null ? format : RowFormat.of(file);
    if (chosen == null) {
      throw new UsageException(
          "The name "
              + Printable.quoted(name)
              + " shows no format. Add --format csv, jsonl, parquet or table.");
    }
    Formulas formulas = formulas(chosen == RowFormat.CSV);
    long count;
    try (Progress progress = session.progress("Writing rows", Progress.Unit.ITEMS, -1)) {
      RowWriter writer = new RowWriter(reporting(rows, progress), RowWriter.Target.DATA, formulas);
      replace(file, out -> writer.write(chosen, out));
      count = writer.count();
    } catch (IOException e) {
      throw CommandErrors.unwritable(file, e);
    }
    formulas.warning().ifPresent(session::warn);
    session.report(
        facts.andThen(json -> json.put("rows", count).put("output", name)),
        text -> text.line("Wrote " + Units.count(count, "row") + " to " + name + "."));
  }

  /** A failure half-way leaves the old file, and never a short one that looks complete. */
  public static void replace(Path file, Session.Bytes content) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      write(file, content);
      return;
    }
    Path real = Files.exists(file) ? file.toRealPath() : file;
    Path partial = real.resolveSibling(".tidelog-" + UUID.randomUUID() + ".tmp");
    partial.toFile().deleteOnExit();
    try {
      write(partial, content);
      Files.move(partial, real, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private static void write(Path file, Session.Bytes content) throws IOException {
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16)) {
      content.writeTo(out);
    }
  }

  private static Rows reporting(Rows rows, Progress progress) {
    Iterator<Row> source = rows.iterator();
    Iterator<Row> counted =
        new Iterator<>() {
          private static final int STEP = 4096;
          private long count;

          @Override
          public boolean hasNext() {
            return source.hasNext();
          }

          @Override
          public Row next() {
            if (++count % STEP == 0) {
              progress.advance(STEP);
            }
            return source.next();
          }
        };
    return Rows.of(rows.schema(), counted, () -> {});
  }
}
