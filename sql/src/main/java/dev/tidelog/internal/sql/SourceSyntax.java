package dev.tidelog.internal.sql;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The source of a MERGE as it was written.
 *
 * @param columns other names for its columns, or none
 */
public record SourceSyntax(Relation relation, @Nullable String alias, List<String> columns) {

  /** Where the rows come from. */
  public sealed interface Relation {
    /** Returns the table or the files from which the rows are read, if any. */
    default Optional<Named> named() {
      if (this instanceof Select select) {
        return Optional.ofNullable(select.from()).flatMap(SourceSyntax::named);
      } else if (this instanceof Union union) {
        return union.parts().stream().flatMap(part -> part.named().stream()).findFirst();
      }
      return this instanceof Named named ? Optional.of(named) : Optional.empty();
    }
  }

  /** A table, or files, by name. At most one of the version and the time is given. */
  public record Named(List<String> name, @Nullable Term version, @Nullable Term time)
      implements Relation {}

  /** Rows that the statement spells out. */
  public record Values(List<List<Term>> rows) implements Relation {}

  /**
   * A {@code SELECT} that works a row at a time.
   *
   * @param from null for one row of constants
   */
  public record Select(List<Item> items, @Nullable SourceSyntax from, @Nullable Term where)
      implements Relation {}

  /** A {@code UNION ALL}. At most one of its parts reads a table or files. */
  public record Union(List<Select> parts) implements Relation {}

  /**
   * One entry of a select list. For {@code *} its value is null, and its alias is the name before
   * the dot, if any.
   */
  public record Item(@Nullable Written value, @Nullable String alias) {}

  /** Returns the table or the files from which the rows are read, if any. */
  public Optional<Named> named() {
    return relation.named();
  }

  /** Returns {@code SELECT * FROM} this. */
  Select all() {
    return new Select(List.of(new Item(null, null)), this, null);
  }

  /** Returns the source that a plain name stands for. */
  public static SourceSyntax named(String name) {
    return new SourceSyntax(new Named(List.of(name), null, null), null, List.of());
  }
}
