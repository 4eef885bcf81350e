package example;

import dev.tidelog.Table;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Writes a table, checkpoints it, and prints what it held before the second append. */
public final class Trips {
  record Trip(long id, String city) {}

  private Trips() {}

  public static void main(String[] arguments) {
    try (Table table = Table.create(arguments[0], Schema.parse("id long, city string"))) {
      table.append(List.of(new Trip(1, "Oslo")));
      Instant then = table.latest().time().timestamp();
      table.append(List.of(new Trip(2, "Bergen")));
      table.checkpoint();
      try (Stream<Trip> trips =
          table.asOf(then).scan().where(Filter.parse("id > 0")).as(Trip.class)) {
        trips.forEach(System.out::println);
      }
    }
  }
}
