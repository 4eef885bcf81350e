package dev.tidelog.conformance.spark;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty folder for a table. Its name needs escaping in a URI. */
abstract class OnSharedTable {
  static final String TIMESTAMPS = "'delta.enableInCommitTimestamps' = 'true'";

  @TempDir Path folder;
  SharedTable shared;

  @BeforeEach
  void chooseTheFolder() {
    shared = new SharedTable(folder.resolve("a table"));
  }

  @AfterEach
  void closeTheTable() {
    shared.close();
  }

  /** Returns rows of some columns. The values run on from one row to the next. */
  static Rows rows(String columns, Object... values) {
    Schema schema = Schema.parse(columns);
    return Rows.of(
        schema,
        IntStream.range(0, values.length / schema.size())
            .mapToObj(
                row ->
                    Row.of(
                        schema,
                        Arrays.copyOfRange(values, row * schema.size(), (row + 1) * schema.size())))
            .toList());
  }

  /** Returns rows of {@code id} and {@code city}, all in one city. */
  static Rows in(String city, long... ids) {
    return rows(
        "id long, city string",
        LongStream.of(ids).boxed().flatMap(id -> Stream.<Object>of(id, city)).toArray());
  }
}
