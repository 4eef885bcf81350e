package dev.tidelog.flink;

import dev.tidelog.filter.Filter;
import dev.tidelog.filter.Filter.Operator;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.table.expressions.CallExpression;
import org.apache.flink.table.expressions.FieldReferenceExpression;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.expressions.ValueLiteralExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinitions;
import org.apache.flink.table.functions.FunctionDefinition;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Flink's conditions as filters that keep at least the same rows. */
record SqlFilters(RowType declared) {
  private static final Map<FunctionDefinition, Operator> OPERATORS =
      Map.of(
          BuiltInFunctionDefinitions.EQUALS,
          Operator.EQUAL,
          BuiltInFunctionDefinitions.NOT_EQUALS,
          Operator.NOT_EQUAL,
          BuiltInFunctionDefinitions.LESS_THAN,
          Operator.LESS,
          BuiltInFunctionDefinitions.LESS_THAN_OR_EQUAL,
          Operator.AT_MOST,
          BuiltInFunctionDefinitions.GREATER_THAN,
          Operator.GREATER,
          BuiltInFunctionDefinitions.GREATER_THAN_OR_EQUAL,
          Operator.AT_LEAST);

  Optional<Filter> of(ResolvedExpression condition) {
    if (!(condition instanceof CallExpression call)) {
      return column(condition).map(name -> Filter.eq(name, true));
    }
    FunctionDefinition function = call.getFunctionDefinition();
    List<ResolvedExpression> operands = call.getResolvedChildren();
    Operator operator = OPERATORS.get(function);
    if (operator != null) {
      return comparison(operands.get(0), operator, operands.get(1))
          .or(() -> comparison(operands.get(1), mirrored(operator), operands.get(0)));
    } else if (function.equals(BuiltInFunctionDefinitions.IS_NULL)) {
      return column(operands.get(0)).map(Filter::isNull);
    } else if (function.equals(BuiltInFunctionDefinitions.IS_NOT_NULL)) {
      return column(operands.get(0)).map(Filter::isNotNull);
    } else if (function.equals(BuiltInFunctionDefinitions.NOT)) {
      return column(operands.get(0)).map(name -> Filter.eq(name, false));
    }
    boolean both = function.equals(BuiltInFunctionDefinitions.AND);
    if (!both && !function.equals(BuiltInFunctionDefinitions.OR)) {
      return Optional.empty();
    }
    List<Filter> parts = operands.stream().flatMap(operand -> of(operand).stream()).toList();
    if (parts.isEmpty() || (!both && parts.size() < operands.size())) {
      return Optional.empty();
    }
    // The planner nests a long IN list one level for each value, and these two flatten it.
    return parts.stream().reduce(both ? Filter::and : Filter::or);
  }

  private Optional<Filter> comparison(
      ResolvedExpression left, Operator operator, ResolvedExpression right) {
    return right instanceof ValueLiteralExpression literal && !literal.isNull()
        ? column(left)
            .flatMap(
                name ->
                    value(left.getOutputDataType().getLogicalType(), literal)
                        .map(value -> new Filter.Comparison(name, operator, value)))
        : Optional.empty();
  }

  /** A metadata column is none of the table's. */
  private Optional<String> column(ResolvedExpression operand) {
    return operand instanceof FieldReferenceExpression field
            && declared.getFieldIndex(field.getName()) >= 0
        ? Optional.of(FlinkTypes.quote(field.getName()))
        : Optional.empty();
  }

  /**
   * Returns nothing where the two sides could disagree: for a float, for NaN, and for a time that
   * is declared with fewer digits than are stored.
   */
  private static Optional<?> value(LogicalType column, ValueLiteralExpression literal) {
    LogicalType given = literal.getOutputDataType().getLogicalType();
    return switch (column.getTypeRoot()) {
      case BOOLEAN -> literal.getValueAs(Boolean.class);
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL ->
          given.is(LogicalTypeFamily.EXACT_NUMERIC)
              ? literal.getValueAs(Number.class)
              : Optional.empty();
      case DOUBLE ->
          given.is(LogicalTypeRoot.FLOAT)
              ? Optional.empty()
              : literal
                  .getValueAs(Number.class)
                  .map(Number::doubleValue)
                  .filter(number -> !number.isNaN());
      case VARCHAR -> literal.getValueAs(String.class);
      case DATE ->
          given.is(LogicalTypeRoot.DATE) ? literal.getValueAs(LocalDate.class) : Optional.empty();
      case TIMESTAMP_WITHOUT_TIME_ZONE ->
          isExact(column, given) ? literal.getValueAs(LocalDateTime.class) : Optional.empty();
      case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          isExact(column, given) ? literal.getValueAs(Instant.class) : Optional.empty();
      default -> Optional.empty();
    };
  }

  private static boolean isExact(LogicalType column, LogicalType given) {
    return given.is(column.getTypeRoot())
        && LogicalTypeChecks.getPrecision(column) >= FlinkTypes.MICROSECONDS
        && LogicalTypeChecks.getPrecision(given) <= FlinkTypes.MICROSECONDS;
  }

  private static Operator mirrored(Operator operator) {
    return switch (operator) {
      case LESS -> Operator.GREATER;
      case AT_MOST -> Operator.AT_LEAST;
      case GREATER -> Operator.LESS;
      case AT_LEAST -> Operator.AT_MOST;
      case EQUAL, NOT_EQUAL -> operator;
    };
  }
}
