package dev.tidelog;

import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.filter.Filter;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NanosecondFilterTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "timestamp, false, 2025-06-01T08:00:00.123999789",
    "timestamp, true, 2025-06-01T23:59:59.999999999",
    "timestamp, false, 1969-12-31T23:59:59.999999500",
    "timestamp_ntz, false, 2025-06-01T08:00:00.123999789",
    "timestamp_ntz, true, 1969-12-31T23:59:59.999999500"
  })
  void aTimeFindsTheRowThatWasWrittenWithIt(String type, boolean partitioned, LocalDateTime local) {
    String columns = "id int, at " + type;
    Function<LocalDateTime, Object> typed =
        time -> type.equals("timestamp") ? time.toInstant(ZoneOffset.UTC) : time;
    Object at = typed.apply(local);
    try (Table table =
        Table.create(
            folder.toString(),
            partitioned ? define(columns).partitionedBy("at") : define(columns))) {
      // A file for each row, so that the statistics and partition values are put to the test.
      for (int id = 1; id <= 3; id++) {
        table.write().append(rows(columns, id, typed.apply(local.plusNanos((id - 2) * 1000L))));
      }
      Map<Filter, String> expected =
          Map.of(
              Filter.eq("at", at), "2",
              Filter.ne("at", at), "13",
              Filter.in("at", at, typed.apply(local.plusDays(1))), "2",
              Filter.between("at", at, at), "2",
              Filter.lt("at", at), "1",
              Filter.le("at", at), "12",
              Filter.gt("at", at), "3",
              Filter.ge("at", at), "23",
              Filter.eq("at", local.atOffset(ZoneOffset.UTC)), "2");
      expected.forEach(
          (filter, ids) -> {
            assertThat(ids(table, filter)).as("%s", filter).isEqualTo(ids);
            assertThat(ids(table, Filter.parse(filter.toString())))
                .as("%s as SQL", filter)
                .isEqualTo(ids);
          });
      assertThat(table.write().overwrite(rows(columns, 4, at), Filter.eq("at", at)).rowsRemoved())
          .isEqualTo(1);
    }
  }

  private static String ids(Table table, Filter filter) {
    return String.join("", lines(table.latest().scan().select("id").where(filter).rows()));
  }
}
