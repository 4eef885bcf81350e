package dev.tidelog;

import static dev.tidelog.fixture.Failures.assertFails;
import static dev.tidelog.fixture.Tables.define;
import static dev.tidelog.fixture.Tables.lines;
import static dev.tidelog.fixture.Tables.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.filter.Filter;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import dev.tidelog.schema.TableDefinition;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServiceRowsTest {
  private record Place(String zipCode) {}

  private record Visit(long userId, List<Place> seenAt) {}

  @SuppressWarnings("ArrayRecordComponent")
  private record Reading(OffsetDateTime at, int[] counts, String[][] words, List<String>[] lists) {}

  private record Later(long id, String note, Optional<Integer> rank) {}

  static class Entity {
    private long userId;

    public long getUserId() {
      return userId;
    }

    public void setUserId(long userId) {
      this.userId = userId;
    }
  }

  static class Account extends Entity {
    private String homeURL;
    private boolean active;

    public String getHomeURL() {
      return homeURL;
    }

    public void setHomeURL(String url) {
      homeURL = url;
    }

    public boolean isActive() {
      return active;
    }

    public void setActive(boolean active) {
      this.active = active;
    }

    public String getSummary() {
      return "computed";
    }
  }

  static class Frozen {
    private final long id;

    Frozen(long id) {
      this.id = id;
    }

    public long getId() {
      return id;
    }
  }

  @TempDir Path root;

  private Table create(TableDefinition definition) {
    return Table.create(root.toString(), definition);
  }

  private static <T> List<T> all(Stream<T> stream) {
    try (stream) {
      return stream.toList();
    }
  }

  @Test
  void camelCaseFindsSnakeCaseAtAnyDepthAndInEveryWrite() {
    try (Table table = create(define("user_id long, seen_at array<struct<zip_code: string>>"))) {
      Schema before = table.latest().schema();
      table.append(List.of(new Visit(1, List.of(new Place("a")))));
      table.write().mergeSchema().append(Records.rows(List.of(new Visit(2, List.of()))));
      table
          .write()
          .upsert(Records.rows(List.of(new Visit(2, List.of(new Place("b"))))))
          .key("user_id")
          .run();
      assertThat(table.latest().schema()).isEqualTo(before);
      assertThat(all(table.latest().scan().as(Visit.class)))
          .containsExactlyInAnyOrder(
              new Visit(1, List.of(new Place("a"))), new Visit(2, List.of(new Place("b"))));
      assertFails(ErrorCode.INVALID_INPUT, () -> table.append(rows("userId long", 3L)))
          .hasMessageContaining("no column 'userId'");
    }
  }

  @Test
  void anExactNameWinsAndAnAmbiguousOneIsRefused() {
    assertThat(all(Records.from(rows("user_id long, userId long", 1L, 2L), Visit.class)))
        .containsExactly(new Visit(2, null));
    assertFails(
            ErrorCode.INVALID_INPUT,
            () -> Records.from(rows("user_id long, _userid long", 1L, 2L), Visit.class))
        .hasMessageContaining("userId");
  }

  @Test
  @SuppressWarnings({"unchecked", "rawtypes"})
  void arraysAndOffsetTimesComeBack() {
    try (Table table = Table.create(root.toString(), Records.schema(Reading.class))) {
      table.append(
          List.of(
              new Reading(
                  OffsetDateTime.parse("2025-06-01T10:00+02:00"),
                  new int[] {1, 2},
                  new String[][] {{"a", null}, null},
                  new List[] {List.of("x")})));
      assertThat(table.latest().schema())
          .isEqualTo(
              Schema.parse(
                  "at timestamp, counts array<int>, words array<array<string>>, lists array<array<string>>"));
      Reading read = all(table.latest().scan().as(Reading.class)).get(0);
      assertThat(read.at()).hasToString("2025-06-01T08:00Z");
      assertThat(read.counts()).containsExactly(1, 2);
      assertThat(Arrays.deepToString(read.words())).isEqualTo("[[a, null], null]");
      assertThat(read.lists()[0]).containsExactly("x");
    }
    assertFails(
            ErrorCode.INVALID_INPUT,
            () ->
                all(Records.from(rows("counts array<int>", Arrays.asList(1, null)), Reading.class)))
        .hasMessageContaining("Reading.counts holds a null");
  }

  @Test
  void aNewComponentIsNullInAnOlderSnapshot() {
    try (Table table = create(define("id long"))) {
      long old = table.append(rows("id long", 1L)).version();
      table.write().mergeSchema().append(Records.rows(List.of(new Later(2, "n", Optional.of(3)))));
      assertThat(all(table.atVersion(old).scan().as(Later.class)))
          .containsExactly(new Later(1, null, Optional.empty()));
      assertFails(ErrorCode.INVALID_INPUT, () -> table.latest().scan().as(Place.class))
          .hasMessageContaining("none of them is a column");
    }
  }

  @Test
  void beansAreRows() {
    assertThat(Beans.schema(Account.class))
        .isEqualTo(Schema.parse("userId long not null, homeURL string, active boolean not null"));
    Account account = new Account();
    account.setUserId(7);
    account.setHomeURL("u");
    account.setActive(true);
    try (Table table = create(define("active boolean, home_url string, user_id long"))) {
      table.append(Beans.rows(List.of(account)));
      assertThat(lines(table)).containsExactly("true,u,7");
      assertThat(all(table.latest().scan().asBeans(Account.class)))
          .usingRecursiveFieldByFieldElementComparator()
          .containsExactly(account);
    }
    assertThat(Beans.row(new Frozen(4)).getLong("id")).isEqualTo(4);
    assertFails(ErrorCode.INVALID_INPUT, () -> Beans.from(rows("id long", 4L), Frozen.class))
        .hasMessageContaining("setter");
    assertFails(ErrorCode.INVALID_INPUT, () -> Beans.rows(List.of(Map.of("id", 1))))
        .hasMessageContaining("no getter");
  }

  @Test
  void mapsAreRows() {
    try (Table table =
        create(
            define(
                "user_id long, at timestamp, home struct<zip_code: string>, tags array<int>, note string"))) {
      Schema schema = table.latest().schema();
      table.append(
          MapRows.rows(
              schema,
              List.of(
                  Map.of(
                      "userId",
                      1,
                      "at",
                      "2025-06-01T10:00:00+02:00",
                      "home",
                      Map.of("zipCode", "a")),
                  Map.of("user_id", 2L, "tags", new int[] {5}, "home", new Place("b")))));
      assertThat(all(MapRows.from(table.latest().scan().rows())))
          .map(Object::toString)
          .containsExactly(
              "{user_id=1, at=2025-06-01T08:00:00Z, home={zip_code=a}, tags=null, note=null}",
              "{user_id=2, at=null, home={zip_code=b}, tags=[5], note=null}");
      assertThat(MapRows.row(schema, Map.of("note", "n")).schema().names()).containsExactly("note");
      assertFails(ErrorCode.INVALID_INPUT, () -> MapRows.row(schema, Map.of("nope", 1)))
          .hasMessageContaining("'nope'");
      assertFails(
              ErrorCode.INVALID_INPUT, () -> MapRows.row(schema, Map.of("at", "2025-06-01 10:00")))
          .hasMessageContaining("ISO 8601");
      assertFails(
              ErrorCode.INVALID_INPUT, () -> MapRows.row(schema, Map.of("userId", 1, "user_id", 2)))
          .hasMessageContaining("two keys");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "name"})
  void aMemberOfAStructCanBeSelected(String mapping) {
    try (Table table =
        create(
            define("id int, a struct<x: int, b: struct<y: string, z: int>>")
                .withProperty("delta.columnMapping.mode", mapping))) {
      table.append(
          MapRows.rows(
              table.latest().schema(),
              List.of(
                  Map.of("id", 1, "a", Map.of("x", 10, "b", Map.of("y", "p", "z", 5))),
                  Map.of("id", 2),
                  Map.of("id", 3, "a", Map.of("x", 30)))));
      Scan scan = table.latest().scan();
      assertThat(scan.select("A.B.y", "id").schema())
          .isEqualTo(
              Schema.of(
                  Field.of("a.b.y", PrimitiveType.STRING), table.latest().schema().field("id")));
      assertThat(lines(scan.select("a.b.y", "id", "a.x").rows()))
          .containsExactly("null,2,null", "null,3,30", "p,1,10");
      assertThat(lines(scan.select("a.b.y").where(Filter.eq("a.x", 10)).rows()))
          .containsExactly("p");
      assertThat(lines(scan.select("a.b.z", "a.b", "a").where(Filter.eq("id", 1)).rows()))
          .containsExactly("5,{y=p, z=5},{x=10, b={y=p, z=5}}");
      assertThat(lines(scan.select("a.b.z", "a.b").where(Filter.eq("id", 1)).rows()))
          .containsExactly("5,{y=p, z=5}");
      assertThat(all(scan.select("a.x").splits(1 << 20)))
          .singleElement()
          .satisfies(
              split ->
                  assertThat(lines(split.batches(TableOptions.defaults()).rows()))
                      .containsExactly("10", "30", "null"));
      assertFails(ErrorCode.INVALID_INPUT, () -> scan.select("a.q")).hasMessageContaining("'q'");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "user_id string, at timestamp | day(at) | user_id is long, not string",
        "user_id long, at timestamp | month(at) | partitioned by [at_day], not [at_month]",
        "at timestamp | day(at) | user_id is NOT NULL",
        "user_id long, at timestamp, s struct<x: date> | day(at) | s.x is integer, not date",
        "other int, more int | other | none of the columns"
      })
  void openOrCreateRefusesAContradiction(String columns, String partition, String message) {
    create(define("user_id long not null, at timestamp, s struct<x: int>").partitionedBy("day(at)"))
        .close();
    assertFails(
            ErrorCode.INVALID_INPUT,
            () ->
                Table.openOrCreate(
                    root.toString(),
                    define(columns).partitionedBy(partition),
                    TableOptions.defaults()))
        .hasMessageContaining(message);
  }

  @Test
  void openOrCreateTakesATableThatHasGrownApart() {
    create(
            define("user_id long, at timestamp, price decimal(6,2), added string")
                .partitionedBy("day(at)"))
        .close();
    try (Table table =
        Table.openOrCreate(
            root.toString(),
            define("userId int, at timestamp, price decimal(38,18), coming int")
                .partitionedBy("day(at)"),
            TableOptions.defaults())) {
      assertThat(table.latest().version()).isZero();
    }
  }

  @Test
  void aFractionInAMapIsRoundedOnlyForFloatingPointColumns() {
    try (Table table = create(define("d double, f float, price decimal(4,2)"))) {
      Schema schema = table.latest().schema();
      table.append(
          MapRows.rows(
              schema,
              List.of(
                  Map.of(
                      "d", new BigDecimal("0.10000000000000001"), "f", Math.PI, "price", 9.95))));
      assertThat(all(MapRows.from(table.latest().scan().rows())))
          .map(Object::toString)
          .containsExactly("{d=0.1, f=3.1415927, price=9.95}");
      for (Map<String, Object> misfit :
          List.<Map<String, Object>>of(
              Map.of("f", 1e300), Map.of("d", new BigDecimal("1e400")), Map.of("price", 9.955))) {
        assertFails(
                ErrorCode.INVALID_INPUT, () -> table.append(MapRows.rows(schema, List.of(misfit))))
            .hasMessageContaining("does not fit");
      }
    }
  }
}
