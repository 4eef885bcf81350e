package dev.tidelog.internal.scan;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Members of structs as a scan's columns. Such a column is named by its path, as {@code
 * address.city}.
 */
public final class Members {
  private Members() {}

  /** Returns the field under which a column or a member comes out of a scan. */
  public static Field select(Schema table, String name) {
    List<Field> path = ColumnPaths.find(table, name).path();
    if (path.size() == 1) {
      return path.get(0);
    }
    String plain = path.stream().map(Field::name).collect(Collectors.joining("."));
    // Dots in a name, or a column that is named like the path, would lead elsewhere.
    boolean leadsBack =
        ColumnPaths.lookUp(table, plain).filter(found -> found.path().equals(path)).isPresent();
    return Field.of(
        leadsBack
            ? plain
            : path.stream()
                .map(field -> ColumnPaths.quote(field.name()))
                .collect(Collectors.joining(".")),
        path.get(path.size() - 1).type());
  }

  /**
   * Returns the columns that give an output and a filter their values. A struct keeps only the
   * members that are wanted.
   */
  static Schema columnsToRead(Schema table, Schema output, Set<String> tested) {
    List<Field> whole = new ArrayList<>();
    List<List<Field>> members = new ArrayList<>();
    for (Field field : output.fields()) {
      Optional<Expression.Column> member =
          field.name().contains(".")
              ? ColumnPaths.lookUp(table, field.name()).filter(found -> found.path().size() > 1)
              : Optional.empty();
      member.ifPresentOrElse(found -> members.add(found.path()), () -> whole.add(field));
    }
    tested.stream()
        .filter(name -> output.indexOf(name) < 0)
        .forEach(name -> whole.add(table.field(name)));
    Schema taken = new Schema(whole);
    members.removeIf(path -> taken.indexOf(path.get(0).name()) >= 0);
    whole.addAll(pruned(members).fields());
    return new Schema(whole);
  }

  /** Returns a column or a member, by the name that {@link #select} gave it. */
  static Vector valuesOf(ColumnBatch batch, String name) {
    List<Integer> positions = ColumnPaths.find(batch.schema(), name).positions();
    Vector values = Vector.of(batch, positions.get(0));
    for (int position : positions.subList(1, positions.size())) {
      values = values.member(position);
    }
    return values;
  }

  private static Schema pruned(List<List<Field>> paths) {
    Map<Field, List<List<Field>>> rests =
        paths.stream()
            .collect(
                Collectors.groupingBy(
                    path -> path.get(0),
                    LinkedHashMap::new,
                    Collectors.mapping(path -> path.subList(1, path.size()), Collectors.toList())));
    return new Schema(
        rests.entrySet().stream()
            .map(
                entry ->
                    entry.getValue().contains(List.<Field>of())
                        ? entry.getKey()
                        : entry.getKey().withType(pruned(entry.getValue())))
            .toList());
  }
}
