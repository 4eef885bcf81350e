package dev.tidelog.ingest;

import dev.tidelog.data.Rows;
import dev.tidelog.internal.ingest.InputSurvey;
import dev.tidelog.internal.ingest.source.InputFile;
import dev.tidelog.internal.ingest.source.InputFolder;
import dev.tidelog.internal.ingest.spelling.InputSettings;
import dev.tidelog.schema.Schema;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * CSV, JSON Lines and Parquet files whose rows are loaded together. Text may be gzipped. Each call
 * of {@link #inferred} or {@link #into} surveys the files anew. A file that cannot be loaded gives
 * an {@link InputException}, either then or while its rows are read. Only {@link #close} is
 * thread-safe.
 */
public final class InputFiles implements AutoCloseable {
  private final List<InputFile> files = new ArrayList<>();
  private final List<Path> temporaries = new CopyOnWriteArrayList<>();
  private final InputSettings settings;

  private InputFiles(InputSettings settings) {
    this.settings = settings;
  }

  /** Starts with no files. */
  public static InputFiles with(InputOptions options) {
    return new InputFiles(options.settings);
  }

  /**
   * Adds a local file, or a folder of Parquet files. Beneath that, folders such as {@code
   * city=Oslo} give their files a column. A named pipe is read to its end now, as a stream is.
   */
  public InputFiles add(Path file) {
    if (Files.isDirectory(file)) {
      files.addAll(InputFolder.files(file, settings));
      return this;
    }
    if (Files.isRegularFile(file)) {
      files.add(new InputFile(file.toString(), file, settings));
      return this;
    }
    try (InputStream pipe = Files.newInputStream(file)) {
      return add(file.toString(), pipe);
    } catch (IOException e) {
      throw InputFile.unreadable(file.toString(), e);
    }
  }

  /** Saves a stream to a temporary file, and leaves it open. Messages call it by the name. */
  public InputFiles add(String name, InputStream content) {
    try {
      Path temporary = Files.createTempFile("tidelog-input-", null);
      temporaries.add(temporary);
      try (OutputStream out = Files.newOutputStream(temporary)) {
        content.transferTo(out);
      }
      files.add(new InputFile(name, temporary, settings));
      return this;
    } catch (IOException e) {
      throw InputFile.unreadable(name, e);
    }
  }

  /** Returns the rows for a new table, with types inferred from all values. */
  public Rows inferred() {
    return InputSurvey.rows(List.copyOf(files), settings, Schema.of(), ExtraColumns.ADD);
  }

  /**
   * Returns the rows for a table with this schema. They have only the columns that the files hold.
   */
  public Rows into(Schema table) {
    return InputSurvey.rows(List.copyOf(files), settings, table, settings.extraColumns);
  }

  /** Deletes the temporary files. */
  @Override
  public void close() {
    temporaries.forEach(temporary -> temporary.toFile().delete());
  }
}
