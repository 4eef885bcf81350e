package dev.tidelog.cli.input;

import dev.tidelog.cli.frame.Session;
import dev.tidelog.cli.frame.UsageException;
import dev.tidelog.cli.input.source.InputFile;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The files that a command was given. They can be surveyed again if the table changes meanwhile.
 */
public final class InputFiles implements AutoCloseable {
  private final List<InputFile> files = new ArrayList<>();
  private final InputOptions options;
  private final Session session;

  private InputFiles(InputOptions options, Session session) {
    this.options = options;
    this.session = session;
  }

  /** Finds the files, and saves any that is a pipe. */
  public static InputFiles open(List<String> arguments, InputOptions options, Session session) {
    if (Collections.frequency(arguments, "-") > 1) {
      throw new UsageException("Standard input can be read only once. Pass - a single time.");
    }
    InputFiles opened = new InputFiles(options, session);
    try {
      arguments.forEach(
          argument -> opened.files.add(InputFile.of(argument, session.terminal().in())));
      return opened;
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  /** The rows for a new table, with types inferred from all values. */
  public Rows inferred() {
    return new Input(files, options, Schema.of(), ExtraColumns.ADD, session);
  }

  /** The rows for a table with this schema. They have only the columns that the files hold. */
  public Rows into(Schema table) {
    return new Input(files, options, table, options.extraColumns(), session);
  }

  @Override
  public void close() {
    files.forEach(InputFile::close);
  }
}
