package example;

import dev.tidelog.Table;
import dev.tidelog.TableOptions;
import dev.tidelog.data.Variant;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import dev.tidelog.storage.Stores;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Writes a table, checkpoints it, opens it again, and prints what it held before the last append.
 */
public final class Trips {
  record Trip(long id, String city) {}

  record NotedTrip(long id, String city, Variant notes) {}

  private Trips() {}

  public static void main(String[] arguments) {
    Schema schema = Schema.parse("id long, city string, notes variant");
    TableOptions options = TableOptions.defaults().withConf(Stores.SINGLE_WRITER, "true");
    Instant then;
    try (Table table = Table.create(arguments[0], TableDefinition.of(schema), options)) {
      then = table.append(List.of(new Trip(1, "Oslo"))).timestamp();
      // A variant and a large page each bring one more library into play.
      table.append(List.of(new NotedTrip(2, "Bergen".repeat(10_000), Variant.parse("[1]"))));
      table.checkpoint();
    }
    try (Table table = Table.open(arguments[0], options);
        Stream<NotedTrip> now = table.latest().scan().as(NotedTrip.class);
        Stream<Trip> past = table.asOf(then).scan().where(Filter.parse("id > 0")).as(Trip.class)) {
      if (now.toList().size() != 2) {
        throw new IllegalStateException("A row is missing.");
      }
      past.forEach(System.out::println);
    }
  }
}
