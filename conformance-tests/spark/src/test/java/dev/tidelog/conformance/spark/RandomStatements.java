package dev.tidelog.conformance.spark;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Seeded UPDATE, DELETE and MERGE statements. {@code $t} is the table, and {@code $s} the source. A
 * few are faulty.
 */
final class RandomStatements {
  static final String COLUMNS =
      "id long, qty int, price decimal(8,2), city string, addr struct<street: string, no: int>, tags array<int>";

  private static final Pattern HOLE = Pattern.compile("#(\\w+)");

  /** By name, what can fill a hole. {@code @} stands for the alias of a side that is in scope. */
  private static final Map<String, List<String>> FORMS =
      Map.of(
          "digit", choices("0; 1; 2; 3; 5; 7"),
          "number",
              choices(
                  "#digit; @id; @qty; @qty + #digit; @addr.no; coalesce(@qty, @id) * 2; NULL; @price / 3; -@qty; '12'; @id * 200000000"),
          "text",
              choices(
                  "'Oslo'; 'a b/c'; NULL; @city; upper(@city); concat(@addr.street, @qty); @id"),
          "test",
              choices(
                  "@id % 3 = #digit % 3; @qty > #digit; @city = 'Oslo'; @city IS NULL; @id IN (#digit, 11, NULL); NOT (@qty <=> @id); "
                      + "@addr.no < 5; @addr <> @addr; @tags <=> @tags; @tags < array(5);  @id < 6 AND @city <> 'Rome'; @price > 9.5 OR @id = #digit; @id BETWEEN #digit AND 12"),
          "set",
              choices(
                  "qty = #number; t.qty = #number, city = #text; id = #number, qty = t.id; price = @price * 1.105; city = #text; "
                      + "addr.no = #number; addr.street = 'new', addr.no = #number; addr = NULL; addr = @addr; addr = coalesce(@addr, @addr);  addr = named_struct('no', #number, 'street', @city); "
                      + "tags = array(#digit, @id); tags = @tags, price = #number"),
          "insert",
              choices(
                  "*; *; (id, qty) VALUES (@id, #number); (t.city, id, addr) VALUES (#text, @id + 100, @addr)"),
          "on",
              choices(
                  "t.id = s.id; t.id = s.id; t.id <=> s.id; s.id = t.id AND t.city <=> s.city; t.id + 1 = s.id AND t.qty > #digit; "
                      + "t.id = s.id AND t.city = 'Oslo'; t.id = s.id AND s.qty > t.qty; t.id > s.id + 6 AND s.id = 4; t.price = s.id; t.id = CAST(s.id AS STRING)"));

  private final Random random;

  RandomStatements(Random random) {
    this.random = random;
  }

  String next() {
    return switch (random.nextInt(6)) {
      case 0 -> fill("UPDATE $t t SET #set" + (random.nextInt(4) == 0 ? "" : " WHERE #test"), "t");
      case 1 -> fill("DELETE FROM $t t WHERE #test", "t");
      default -> merge();
    };
  }

  private String merge() {
    String clauses = "";
    while (clauses.isEmpty()) {
      clauses =
          clauses("MATCHED", "ts", "UPDATE SET *; UPDATE SET #set; UPDATE SET #set; DELETE", 3)
              + clauses("NOT MATCHED", "s", "INSERT #insert", 3)
              + clauses(
                  "NOT MATCHED BY SOURCE", "t", "UPDATE SET #set; UPDATE SET #set; DELETE", 1);
    }
    return (random.nextInt(5) == 0 ? "MERGE WITH SCHEMA EVOLUTION" : "MERGE")
        + fill(" INTO $t t USING $s s ON #on", "ts")
        + clauses;
  }

  private String clauses(String when, String sides, String actions, int inFour) {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(4) < inFour ? random.nextInt(1, 3) : 0; left > 0; left--) {
      text.append(
          fill(
              " WHEN "
                  + when
                  + (left > 1 || random.nextInt(3) == 0 ? " AND (#test)" : "")
                  + " THEN "
                  + pick(choices(actions)),
              sides));
    }
    return text.toString();
  }

  private String fill(String template, String sides) {
    String filled =
        HOLE.matcher(template)
            .replaceAll(
                hole -> Matcher.quoteReplacement(fill(pick(FORMS.get(hole.group(1))), sides)));
    return Pattern.compile("@")
        .matcher(filled)
        .replaceAll(side -> sides.charAt(random.nextInt(sides.length())) + ".");
  }

  /**
   * Returns rows for some ids, with nulls in every column. A source has one more column than the
   * table.
   */
  Rows rows(Schema schema, List<Long> ids) {
    List<Row> rows = new ArrayList<>();
    for (Long id : ids) {
      Object[] values = {
        id,
        random.nextInt(10),
        BigDecimal.valueOf(random.nextInt(24) * 50L, 2),
        pick(choices("Oslo; Rome; a b/c")),
        Row.of(
            (Schema) schema.field("addr").type(), pick(choices("high; low")), random.nextInt(10)),
        List.of(random.nextInt(10)),
        "note"
      };
      for (int i = 0; i < values.length; i++) {
        values[i] = random.nextInt(12) == 0 ? null : values[i];
      }
      rows.add(Row.of(schema, Arrays.copyOf(values, schema.size())));
    }
    return Rows.of(schema, rows);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> choices(String list) {
    return List.of(list.split("; ", -1));
  }
}
