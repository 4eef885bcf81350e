package dev.tidelog.internal.ingest.source;

import dev.tidelog.internal.ingest.spelling.InputSettings;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a file's records. A value is null, a String, or from JSON also a Boolean, a {@link
 * JsonNumber}, a List or a Map.
 */
public abstract class RecordCursor implements AutoCloseable {
  final InputFile file;
  final InputSettings options;
  private final Reader text;
  long line;

  RecordCursor(InputFile file, Reader text) {
    this.file = file;
    this.text = text;
    this.options = file.options;
  }

  /** The column names so far. JSON adds one for each new key, in the same order on every pass. */
  public abstract List<String> names();

  /** The next record's values in the order of the names, perhaps fewer, or null at the end. */
  public abstract @Nullable Object @Nullable [] next();

  /** The line on which the last record starts. */
  public final long line() {
    return line;
  }

  @Override
  public final void close() {
    try {
      text.close();
    } catch (IOException e) {
      throw file.unreadable(e);
    }
  }
}
