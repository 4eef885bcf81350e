package dev.tidelog.internal.merge;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.definition.TargetTable;
import dev.tidelog.internal.expression.Assignments;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.expression.Scope;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.merge.MergeRules.Clause;
import dev.tidelog.internal.operation.Job;
import dev.tidelog.internal.rows.RowRules;
import dev.tidelog.internal.skipping.TimePartition;
import dev.tidelog.internal.sql.ChangeSyntax;
import dev.tidelog.internal.sql.ChangeSyntax.Action;
import dev.tidelog.internal.sql.ChangeSyntax.Assignment;
import dev.tidelog.internal.sql.ChangeSyntax.When;
import dev.tidelog.internal.sql.Term;
import dev.tidelog.internal.sql.Written;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.time.Clock;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks up a statement's names in a table and a source, and refuses what Spark refuses. */
final class MergeBinder {
  private final ChangeSyntax syntax;
  private final Schema source;
  private final Clock clock;
  private final boolean evolves;
  private final Scope.Relation target;
  private final Scope.Relation from;
  private final TargetTable destination;
  private final Schema pair;
  private final Scope scope;

  MergeBinder(Job job, ChangeSyntax syntax, Schema source, ZoneId zone) {
    ChangeSyntax.Join join = syntax.join();
    Environment environment = job.basis().root().environment();
    TargetTable table = TargetTable.of(job.basis());
    this.syntax = syntax;
    this.source = source;
    this.clock = environment.clock();
    this.evolves = join != null && (join.evolvesSchema() || job.settings().mergesSchema());
    this.target =
        new Scope.Relation(
            Objects.requireNonNullElse(syntax.alias(), SourceQuery.implicitAlias(syntax.table())),
            table.schema(),
            0);
    this.destination =
        evolves ? SchemaGrowth.toHold(table, assignedOf(source, List.of()), environment) : table;
    this.from =
        new Scope.Relation(
            join == null ? "" : SourceQuery.aliasOf(join.source()),
            source,
            destination.schema().size());
    this.pair = sideBySide(destination.schema(), source);
    this.scope = new Scope(pair, List.of(target, from), zone, clock.instant());
  }

  private static Schema sideBySide(Schema table, Schema source) {
    List<Field> fields = new ArrayList<>(table.fields());
    for (Field field : source.fields()) {
      String name = "source." + field.name();
      while (table.indexOf(name) >= 0) {
        name = "_" + name;
      }
      fields.add(Field.of(name, field.type()));
    }
    return new Schema(fields);
  }

  /** Returns the source's fields that some clause assigns to, which schema evolution adds. */
  private Schema assignedOf(Schema struct, List<String> above) {
    List<ChangeSyntax.Clause> clauses =
        syntax.clauses().stream()
            .filter(clause -> clause.when() != When.NOT_MATCHED_BY_SOURCE)
            .toList();
    if (clauses.stream().anyMatch(MergeBinder::isStar)) {
      return struct;
    }
    List<List<String>> paths =
        clauses.stream()
            .flatMap(clause -> clause.assignments().stream())
            .map(this::pathOf)
            .toList();
    List<Field> fields = new ArrayList<>();
    for (Field field : struct.fields()) {
      List<String> own = Stream.concat(above.stream(), Stream.of(field.name())).toList();
      List<List<String>> within =
          paths.stream()
              .filter(
                  path ->
                      path.size() >= own.size()
                          && IntStream.range(0, own.size())
                              .allMatch(i -> own.get(i).equalsIgnoreCase(path.get(i))))
              .toList();
      if (within.stream().anyMatch(path -> path.size() == own.size())) {
        fields.add(field);
      } else if (!within.isEmpty() && field.type() instanceof Schema inner) {
        fields.add(field.withType(assignedOf(inner, own)));
      }
    }
    return new Schema(fields);
  }

  private static boolean isStar(ChangeSyntax.Clause clause) {
    return clause.action() != Action.DELETE && clause.assignments().isEmpty();
  }

  /** Returns the column that is assigned, without the table's alias. */
  private List<String> pathOf(Assignment assignment) {
    List<String> parts = assignment.column();
    boolean qualified =
        parts.size() > 1
            && parts.get(0).equalsIgnoreCase(target.alias())
            && (target.columns().indexOf(parts.get(1)) >= 0
                || target.columns().indexOf(parts.get(0)) < 0);
    return qualified ? parts.subList(1, parts.size()) : parts;
  }

  /** Binds the statement. A filter, if there is one, is the WHERE of an UPDATE or a DELETE. */
  MergeRules bind(@Nullable Filter where) {
    requireOrdered();
    ChangeSyntax.Join join = syntax.join();
    List<Clause> unmatched = clauses(When.NOT_MATCHED_BY_SOURCE, scope.only(target));
    Written written = join != null ? join.on() : syntax.clauses().get(0).condition();
    String predicate =
        written != null
            ? written.sql()
            : where == null || where.equals(Filter.all()) ? null : where.toString();
    if (where != null) {
      unmatched =
          List.of(
              new Clause(
                  RowFilter.bind(where, destination.schema()).condition(),
                  unmatched.get(0).action(),
                  unmatched.get(0).values()));
    }
    return new MergeRules(
        destination,
        pair,
        join == null ? null : join(join.on().term()),
        clauses(When.MATCHED, scope),
        clauses(When.NOT_MATCHED, scope.only(from)),
        unmatched,
        predicate == null
            ? Map.of()
            : Map.of("predicate", JsonValue.ofTexts(List.of(predicate)).toJson()));
  }

  private void requireOrdered() {
    if (syntax.clauses().isEmpty()) {
      throw Refusals.invalid(
          "The merge has no clause. Say what is to happen to matched or unmatched rows.");
    }
    for (int i = 1; i < syntax.clauses().size(); i++) {
      ChangeSyntax.Clause before = syntax.clauses().get(i - 1);
      int order = before.when().compareTo(syntax.clauses().get(i).when());
      if (order > 0) {
        throw Refusals.invalid(
            "The clauses are out of order. Put those for MATCHED first, then NOT MATCHED, then NOT MATCHED BY SOURCE.");
      } else if (order == 0 && before.condition() == null) {
        throw Refusals.invalid(
            "A WHEN %s clause has no condition, so the one after it could never apply. Put it last.",
            before.when().name().replace('_', ' '));
      }
    }
  }

  private MergeRules.Join join(Term on) {
    List<MergeRules.Key> keys = new ArrayList<>();
    List<Expression> ofTarget = new ArrayList<>();
    List<Expression> ofSource = new ArrayList<>();
    for (Term part : conjuncts(on).toList()) {
      Expression bound = scope.condition(part);
      if (readsOnlyTarget(bound)) {
        ofTarget.add(bound);
      } else if (readsOnlySource(bound)) {
        ofSource.add(bound);
      } else if (part instanceof Term.Call call
          && Set.of("=", "<=>", "equal_null").contains(call.function())
          && scope.value(new Term.Call("=", call.arguments()))
              instanceof Expression.Comparison equal) {
        boolean matchesNull = !call.function().equals("=");
        if (readsOnlyTarget(equal.left()) && readsOnlySource(equal.right())) {
          keys.add(new MergeRules.Key(equal.left(), equal.right(), matchesNull));
        } else if (readsOnlySource(equal.left()) && readsOnlyTarget(equal.right())) {
          keys.add(new MergeRules.Key(equal.right(), equal.left(), matchesNull));
        }
      }
    }
    boolean onlyInserts =
        syntax.clauses().stream().allMatch(clause -> clause.when() == When.NOT_MATCHED);
    boolean deletesEveryMatch =
        syntax
            .clauses()
            .get(0)
            .equals(new ChangeSyntax.Clause(When.MATCHED, null, Action.DELETE, List.of()));
    return new MergeRules.Join(
        scope.condition(on),
        keys,
        Expression.Junction.and(ofTarget),
        Expression.Junction.and(ofSource),
        onlyInserts || deletesEveryMatch);
  }

  private static Stream<Term> conjuncts(Term term) {
    return term instanceof Term.Call call && call.function().equals("and")
        ? call.arguments().stream().flatMap(MergeBinder::conjuncts)
        : Stream.of(term);
  }

  private boolean readsOnlyTarget(Expression expression) {
    return expression.columns().allMatch(column -> column.positions().get(0) < from.offset());
  }

  private boolean readsOnlySource(Expression expression) {
    return expression.columns().allMatch(column -> column.positions().get(0) >= from.offset());
  }

  private List<Clause> clauses(When when, Scope visible) {
    return syntax.clauses().stream()
        .filter(clause -> clause.when() == when)
        .map(
            clause ->
                new Clause(
                    clause.condition() == null
                        ? MergeRules.TRUE
                        : visible.condition(clause.condition().term()),
                    clause.action(),
                    clause.action() == Action.DELETE ? List.of() : values(clause, visible)))
        .toList();
  }

  private List<Expression> values(ChangeSyntax.Clause clause, Scope visible) {
    Schema table = destination.schema();
    boolean inserts = clause.action() == Action.INSERT;
    Assignments assignments = new Assignments(scope.zone(), evolves);
    Map<Integer, List<Assignments.Member>> assigned = new HashMap<>();
    for (Assignment assignment : clause.assignments()) {
      List<String> path = pathOf(assignment);
      if (inserts && path.size() > 1) {
        throw Refusals.invalid(
            "An INSERT cannot name %s, which is a field inside a column. Give the whole column.",
            Refusals.quote(String.join(".", path)));
      }
      Expression value =
          visible.isDefault(assignment.value())
              ? RowRules.defaultOf(ColumnPaths.find(table, path).field(), clock)
              : visible.value(assignment.value());
      assigned
          .computeIfAbsent(table.position(path.get(0)), position -> new ArrayList<>())
          .add(new Assignments.Member(path.subList(1, path.size()), value));
    }
    List<Expression> values = new ArrayList<>();
    for (int i = 0; i < table.size(); i++) {
      Field field = table.field(i);
      Expression.Column column = Expression.Column.of(pair, i);
      Expression.Column starred = isStar(clause) ? starred(clause, field) : null;
      if (starred == null && !assigned.containsKey(i)) {
        // The write computes a generated column that is null.
        values.add(
            field.metadata().keys().contains(TimePartition.GENERATION_EXPRESSION)
                ? new Expression.Constant(null, field.type())
                : inserts ? RowRules.defaultOf(field, clock) : column);
      } else if (!inserts && isIdentity(field)) {
        throw Refusals.invalid(
            "The identity column %s cannot be updated. Name the other columns in the SET.",
            field.name());
      } else if (starred == null) {
        values.add(assignments.updated(column, Objects.requireNonNull(assigned.get(i))));
      } else {
        values.add(
            inserts
                ? assignments.updated(column, List.of(new Assignments.Member(List.of(), starred)))
                : assignments.overlaid(column, starred));
      }
    }
    return values;
  }

  static boolean isIdentity(Field field) {
    return field.metadata().keys().contains("delta.identity.start");
  }

  /** Returns the source's column that a {@code *} gives to one of the table's. */
  private Expression.@Nullable Column starred(ChangeSyntax.Clause clause, Field field) {
    if (clause.when() == When.NOT_MATCHED_BY_SOURCE) {
      throw Refusals.invalid(
          "SET * needs a source row, and there is none here. Name each column with its value.");
    }
    int position = source.indexOf(field.name());
    if (position < 0 && !evolves) {
      throw Refusals.invalid(
          "A * needs every column of the table, and the source has no %s. Name the columns, or merge WITH SCHEMA EVOLUTION.",
          Refusals.quote(field.name()));
    }
    return position < 0 ? null : Expression.Column.of(pair, from.offset() + position);
  }
}
