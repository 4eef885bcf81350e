package dev.tidelog.internal.expression;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.sql.SqlSyntax;
import dev.tidelog.internal.sql.SyntaxException;
import dev.tidelog.internal.sql.Term;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Looks up the names in a term or a filter, and checks its types. */
final class Binder {
  private static final int MAX_STEPS = 500_000;
  private static final Map<String, Filter.Operator> OPERATORS =
      Map.of(
          "=", Filter.Operator.EQUAL,
          "<>", Filter.Operator.NOT_EQUAL,
          "!=", Filter.Operator.NOT_EQUAL,
          "<", Filter.Operator.LESS,
          "<=", Filter.Operator.AT_MOST,
          ">", Filter.Operator.GREATER,
          ">=", Filter.Operator.AT_LEAST);

  private final Schema schema;
  private final ZoneId zone;
  private final Comparisons comparisons;
  private final Map<String, DataType> types = new HashMap<>();

  Binder(Schema schema, ZoneId zone) {
    this.schema = schema;
    this.zone = zone;
    this.comparisons = new Comparisons(zone);
  }

  Expression bind(Filter filter, int depth) {
    Refusals.requireShallow(depth);
    if (filter instanceof Filter.Comparison test) {
      return comparisons.compare(test.operator(), column(test.column()), constant(test.value()));
    } else if (filter instanceof Filter.In in) {
      return comparisons.in(
          column(in.column()), in.values().stream().map(Binder::constant).toList());
    } else if (filter instanceof Filter.IsNull test) {
      return new Expression.IsNull(column(test.column()));
    } else if (filter instanceof Filter.Not not) {
      return new Expression.Not(bind(not.filter(), depth + 1));
    } else if (filter instanceof Filter.And and) {
      return Expression.Junction.and(
          and.parts().stream().map(part -> bind(part, depth + 1)).toList());
    } else if (filter instanceof Filter.Or or) {
      return Expression.Junction.or(
          or.parts().stream().map(part -> bind(part, depth + 1)).toList());
    }
    Filter.Sql sql = (Filter.Sql) filter;
    return condition(new Binder(schema, sql.zone()).bind(sql.text()));
  }

  Expression bindStored(String sql) {
    return bind(SqlSyntax.withQuotedNames(sql, schema.names()));
  }

  Expression bind(String sql) {
    return bind(parse(sql));
  }

  static Term parse(String sql) {
    try {
      return SqlSyntax.expression(sql);
    } catch (SyntaxException e) {
      throw e.kind() == SyntaxException.Kind.UNSUPPORTED
          ? Refusals.unsupported(e.subject())
          : Refusals.invalid(
              "Cannot read the SQL %s: expected %s at %s. Write it as in Spark SQL, with text in single quotes and unusual column names in backticks.",
              Refusals.quote(sql),
              e.subject(),
              e.position() < sql.length() ? "character " + (e.position() + 1) : "its end");
    }
  }

  Expression bind(Term term) {
    Expression bound = build(term);
    return bound instanceof Expression.Constant constant
        ? new Expression.Constant(constant.value(), constant.type(), isLiteral(term))
        : bound;
  }

  private static boolean isLiteral(Term term) {
    return term instanceof Term.Literal
        || (term instanceof Term.Call call
            && call.function().equals("negative")
            && call.arguments().get(0) instanceof Term.Literal);
  }

  private Expression build(Term term) {
    if (term instanceof Term.Name name) {
      return column(name.parts());
    } else if (term instanceof Term.Literal literal) {
      return constant(literal.value());
    } else if (term instanceof Term.Cast cast) {
      return Casts.cast(bind(cast.operand()), typeOf(cast), zone);
    } else if (term instanceof Term.Tuple) {
      throw Refusals.invalid(
          "Values in brackets, such as (a, b), can only be looked up in a list of the same: (a, b) IN ((1, 2), (3, 4)).");
    }
    Term.Call call = (Term.Call) term;
    List<Term> arguments = call.arguments();
    if (call.function().equals("try_cast")
        && arguments.size() == 1
        && arguments.get(0) instanceof Term.Cast cast) {
      return limited(
          Functions.tried(
              List.of(bind(cast.operand())),
              operands -> Casts.cast(operands.get(0), typeOf(cast), zone)));
    }
    boolean adds = call.function().equals("+");
    if (adds || call.function().equals("-")) {
      int side = adds && IntervalLiteral.of(arguments.get(0)).isPresent() ? 0 : 1;
      Optional<IntervalLiteral> interval = IntervalLiteral.of(arguments.get(side));
      if (interval.isPresent()) {
        return interval.get().addedTo(bind(arguments.get(1 - side)), adds ? 1 : -1, zone);
      }
    }
    if (IntervalLiteral.of(call).isPresent()) {
      throw Refusals.unsupported("an INTERVAL that is not added to a time");
    }
    return limited(
        call.function().equals("in")
                && arguments.size() > 1
                && arguments.get(0) instanceof Term.Tuple subject
            ? tupleIn(subject, arguments.subList(1, arguments.size()))
            : call(new Invocation(call.function(), bind(arguments), zone)));
  }

  private DataType typeOf(Term.Cast cast) {
    return types.computeIfAbsent(cast.type(), name -> Schema.parse("x " + name).field(0).type());
  }

  private static Expression limited(Expression bound) {
    if (remaining(bound, MAX_STEPS) < 0) {
      throw Refusals.invalid(
          "The expression takes more than %s steps for each row. Make it simpler.", MAX_STEPS);
    }
    return bound;
  }

  private List<Expression> bind(List<Term> terms) {
    List<Expression> bound = new ArrayList<>(terms.size());
    for (Term term : terms) {
      bound.add(bind(term));
    }
    return bound;
  }

  private Expression tupleIn(Term.Tuple subject, List<Term> candidates) {
    int size = subject.elements().size();
    TupleIn in = new TupleIn(comparisons, bind(subject.elements()));
    for (int i = 0; i < candidates.size(); i++) {
      if (candidates.get(i) instanceof Term.Tuple tuple && tuple.elements().size() == size) {
        in.add(bind(tuple.elements()));
      } else if (candidates.get(i) instanceof Term.Literal literal && literal.value() == null) {
        in.addNull();
      } else {
        throw Refusals.invalid(
            "Entry %s of the IN list does not have %s values, as the left side does. Write it like (a, b) IN ((1, 2), (3, 4)).",
            i + 1, size);
      }
    }
    return in.build();
  }

  /** BETWEEN, CASE and others repeat an operand, so nesting them doubles the work at each level. */
  private static int remaining(Expression expression, int steps) {
    int left = steps - 1;
    for (Expression operand : expression.operands()) {
      left = left < 0 ? left : remaining(operand, left);
    }
    return left;
  }

  private Expression call(Invocation call) {
    Filter.Operator operator = OPERATORS.get(call.name());
    if (operator != null) {
      return comparisons.compare(operator, call.get(0), call.get(1));
    }
    List<Expression> arguments = call.arguments();
    return switch (call.name()) {
      case "and" -> Expression.Junction.and(arguments.stream().map(Binder::condition).toList());
      case "or" -> Expression.Junction.or(arguments.stream().map(Binder::condition).toList());
      case "not" -> new Expression.Not(condition(call.arity(1, 1).get(0)));
      case "isnull" -> new Expression.IsNull(call.arity(1, 1).get(0));
      case "isnotnull" -> new Expression.Not(new Expression.IsNull(call.arity(1, 1).get(0)));
      case "<=>", "equal_null" -> comparisons.same(call.arity(2, 2).get(0), call.get(1));
      case "in" ->
          comparisons.in(
              call.arity(2, Integer.MAX_VALUE).get(0), arguments.subList(1, arguments.size()));
      case "between" -> comparisons.between(call.arity(3, 3).get(0), call.get(1), call.get(2));
      default -> Functions.bind(call);
    };
  }

  static Expression condition(Expression expression) {
    if (expression.type() != PrimitiveType.BOOLEAN && expression.type() != PrimitiveType.VOID) {
      throw Refusals.invalid(
          "A condition must be true or false, but this one is a %s. Compare it with a value.",
          expression.type());
    }
    return expression;
  }

  private Expression column(String name) {
    return uncollated(ColumnPaths.find(schema, name));
  }

  private Expression column(List<String> parts) {
    if (parts.size() == 1
        && schema.indexOf(parts.get(0)) < 0
        && parts.get(0).matches("(?i)current_\\w+")) {
      throw Refusals.unsupported(parts.get(0));
    }
    if (parts.size() == 1 && schema.indexOf(parts.get(0)) < 0) {
      throw Refusals.invalid(
          "There is no column '%s'. Use one of: %s. If it is a value, put it in single quotes.",
          parts.get(0), String.join(", ", schema.names()));
    }
    return uncollated(ColumnPaths.find(schema, parts));
  }

  private static Expression uncollated(Expression.Column column) {
    if (TypeRules.isCollated(column.field())) {
      throw Refusals.unsupported("the collation of the column " + column.field().name());
    }
    return column;
  }

  private static Expression constant(@Nullable Object value) {
    if (value == null) {
      return new Expression.Constant(null, PrimitiveType.VOID);
    } else if (value instanceof BigDecimal decimal) {
      return new Expression.Constant(decimal, TypeRules.of(decimal));
    } else if (value instanceof BigInteger whole) {
      return constant(new BigDecimal(whole));
    } else if (value instanceof OffsetDateTime time) {
      return constant(time.toInstant());
    } else if (value instanceof Enum<?> member) {
      return constant(member.name());
    } else if (value instanceof UUID) {
      return constant(value.toString());
    }
    DataType type = TypeRules.ofClass(value.getClass());
    if (type == null) {
      throw Refusals.invalid(
          "A filter cannot hold a %s. Give a boolean, number, string, byte array, LocalDate, LocalDateTime or Instant.",
          value.getClass().getName());
    }
    return new Expression.Constant(TypeRules.asStored(value), type);
  }
}
