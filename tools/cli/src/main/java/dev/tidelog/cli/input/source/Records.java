package dev.tidelog.cli.input.source;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pass over a file's records. A value is null, a String, or from JSON also a Boolean, a {@link
 * JsonNumber}, a List or a Map.
 */
public interface Records extends AutoCloseable {
  /** The column names so far. JSON adds one for each new key, in the same order on every pass. */
  List<String> names();

  /** The next record's values in the order of the names, perhaps fewer, or null at the end. */
  @Nullable Object @Nullable [] next();

  /** The line on which the last record starts. */
  long line();

  @Override
  void close();
}
