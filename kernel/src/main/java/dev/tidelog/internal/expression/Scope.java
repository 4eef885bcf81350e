package dev.tidelog.internal.expression;

import dev.tidelog.internal.sql.Term;
import dev.tidelog.internal.sql.Written;
import dev.tidelog.schema.Schema;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Binds the expressions of a statement, whose names may belong to several relations and carry their
 * aliases. The relations' columns lie side by side in one schema, to which the expressions are
 * bound.
 */
public final class Scope {
  /**
   * A table or a source: the name that qualifies its columns, and where they start in the schema.
   */
  public record Relation(String alias, Schema columns, int offset) {}

  private final Schema schema;
  private final List<Relation> relations;
  private final ZoneId zone;
  private final Instant now;

  /** Takes the time that {@code current_timestamp} stands for throughout the statement. */
  public Scope(Schema schema, List<Relation> relations, ZoneId zone, Instant now) {
    this.schema = schema;
    this.relations = relations;
    this.zone = zone;
    this.now = now;
  }

  /** Returns a scope over the same schema that sees only one relation. */
  public Scope only(Relation relation) {
    return new Scope(schema, List.of(relation), zone, now);
  }

  /** Parses an expression that was given on its own. */
  public static Written parse(String sql) {
    return new Written(Binder.parse(sql), sql);
  }

  public ZoneId zone() {
    return zone;
  }

  public Expression value(Term term) {
    return new Binder(schema, zone).bind(resolved(term));
  }

  public Expression condition(Term term) {
    return Binder.condition(value(term));
  }

  /** Returns some values, each converted to the type in which they all meet. */
  public List<Expression> alike(List<Term> terms) {
    Invocation all = new Invocation("values", terms.stream().map(this::value).toList(), zone);
    return all.allAs(all.commonType());
  }

  /** Tells whether a term is the word DEFAULT, and no column has that name. */
  public boolean isDefault(Term term) {
    return term instanceof Term.Name name
        && name.parts().size() == 1
        && name.parts().get(0).equalsIgnoreCase("default")
        && matches(name.parts(), 0).isEmpty();
  }

  private Term resolved(Term term) {
    if (term instanceof Term.Name name) {
      return column(name.parts());
    } else if (term instanceof Term.Cast cast) {
      return new Term.Cast(resolved(cast.operand()), cast.type());
    } else if (term instanceof Term.Tuple tuple) {
      return new Term.Tuple(resolved(tuple.elements()));
    } else if (term instanceof Term.Call call) {
      Term clock = call.arguments().isEmpty() ? clock(call.function()) : null;
      return clock != null
          ? clock
          : call.function().equals("struct")
              ? resolved(withNames(call.arguments()))
              : new Term.Call(call.function(), resolved(call.arguments()));
    }
    return term;
  }

  private List<Term> resolved(List<Term> terms) {
    List<Term> all = new ArrayList<>(terms.size());
    for (Term term : terms) {
      all.add(resolved(term));
    }
    return all;
  }

  /** A struct's fields are named for the columns that fill them, and otherwise for their places. */
  private static Term withNames(List<Term> members) {
    List<Term> arguments = new ArrayList<>();
    for (int i = 0; i < members.size(); i++) {
      if (members.get(i) instanceof Term.Call named
          && named.function().equals("as")
          && named.arguments().size() == 2) {
        arguments.addAll(List.of(named.arguments().get(1), named.arguments().get(0)));
        continue;
      }
      arguments.add(
          new Term.Literal(
              members.get(i) instanceof Term.Name name
                  ? name.parts().get(name.parts().size() - 1)
                  : "col" + (i + 1)));
      arguments.add(members.get(i));
    }
    return new Term.Call("named_struct", arguments);
  }

  private @Nullable Term clock(String function) {
    return switch (function.toLowerCase(Locale.ROOT)) {
      case "current_timestamp", "now" -> new Term.Literal(now);
      case "localtimestamp" -> new Term.Literal(LocalDateTime.ofInstant(now, zone));
      case "unix_timestamp" -> new Term.Literal(now.getEpochSecond());
      case "current_date", "curdate" -> new Term.Literal(LocalDate.ofInstant(now, zone));
      default -> null;
    };
  }

  /** As in Spark, a first part is an alias if it can be, and otherwise a column. */
  private Term column(List<String> parts) {
    List<Term> found = parts.size() > 1 ? matches(parts, 1) : List.of();
    found = found.isEmpty() ? matches(parts, 0) : found;
    if (found.size() == 1) {
      return found.get(0);
    }
    String name = String.join(".", parts);
    if (found.size() > 1) {
      throw Refusals.invalid(
          "Both the table and the source have a column %s. Give each an alias, and put that before the name.",
          Refusals.quote(name));
    }
    Term clock = name.matches("(?i)current_.*") ? clock(name) : null;
    if (clock != null) {
      return clock;
    }
    List<String> known =
        relations.stream()
            .flatMap(
                relation ->
                    relation.columns().names().stream()
                        .map(
                            column ->
                                relation.alias().isEmpty()
                                    ? column
                                    : relation.alias() + "." + column))
            .toList();
    throw Refusals.invalid(
        "There is no column %s here. %sIf it is a value, put it in single quotes.",
        Refusals.quote(name),
        known.isEmpty() ? "" : "Use one of: " + String.join(", ", known) + ". ");
  }

  /** Returns what a name can mean, if so many of its first parts are an alias. */
  private List<Term> matches(List<String> parts, int qualifiers) {
    List<Term> found = new ArrayList<>();
    for (Relation relation : relations) {
      int position = relation.columns().indexOf(parts.get(qualifiers));
      if (position >= 0 && (qualifiers == 0 || relation.alias().equalsIgnoreCase(parts.get(0)))) {
        List<String> path = new ArrayList<>(parts.subList(qualifiers, parts.size()));
        path.set(0, schema.field(relation.offset() + position).name());
        found.add(new Term.Name(path));
      }
    }
    return found;
  }
}
