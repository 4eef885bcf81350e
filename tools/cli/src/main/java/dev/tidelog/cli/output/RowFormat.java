package dev.tidelog.cli.output;

import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The forms in which rows are printed or saved. */
enum RowFormat {
  TABLE,
  CSV,
  JSONL,
  PARQUET;

  /** The format that a file's name suggests, or null. */
  static @Nullable RowFormat of(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "csv" -> CSV;
      case "jsonl", "ndjson", "json" -> JSONL;
      case "parquet" -> PARQUET;
      case "txt" -> TABLE;
      default -> null;
    };
  }
}
