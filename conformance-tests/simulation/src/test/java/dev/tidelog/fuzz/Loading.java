package dev.tidelog.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.data.Rows;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.ingest.ExtraColumns;
import dev.tidelog.ingest.InputFiles;
import dev.tidelog.ingest.InputListener;
import dev.tidelog.ingest.InputOptions;
import dev.tidelog.ingest.Suggestion;
import dev.tidelog.internal.parquet.FileErrors;
import dev.tidelog.internal.parquet.FileRows;
import dev.tidelog.internal.parquet.ParquetReader;
import dev.tidelog.schema.Schema;
import dev.tidelog.storage.RangeReader;
import java.io.ByteArrayInputStream;
import java.util.List;

/** Feeds files to the loader and to the Parquet reader. */
final class Loading {
  /** A few bytes of Parquet or gzip can rightly hold billions of rows. */
  private static final int ROWS_READ = 2_000;

  private static final Schema TABLE =
      Schema.parse(
          "id int, city string, price decimal(10,2), score double, at timestamp, day date, ok boolean,"
              + " place struct<zip int>, tags array<string>, counts map<string, long>, extra variant");

  private static final InputOptions OPTIONS =
      InputOptions.defaults()
          .withExtraColumns(ExtraColumns.ADD)
          .withListener(
              new InputListener() {
                @Override
                public void warning(String message, List<Suggestion> suggestions) {
                  assertThat(message).isNotBlank();
                }
              });

  private Loading() {}

  /** Loads text of any format as a new table's rows, and then as those of an existing one. */
  static void text(byte[] input) {
    try (InputFiles files = InputFiles.with(OPTIONS)) {
      files.add("input", new ByteArrayInputStream(input));
      read(files.inferred());
      read(files.into(TABLE));
    }
  }

  static void parquet(byte[] input) {
    RangeReader file = MemoryStore.rangesOf(input);
    read(
        FileRows.of(
            ParquetReader.open(
                file, input.length, new FileErrors("input", ErrorCode.CORRUPT_DATA))));
  }

  private static void read(Rows rows) {
    try (rows) {
      rows.stream().limit(ROWS_READ).forEach(row -> assertThat(row.toString()).isNotEmpty());
    }
  }
}
