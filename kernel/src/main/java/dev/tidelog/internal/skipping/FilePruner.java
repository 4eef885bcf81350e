package dev.tidelog.internal.skipping;

import dev.tidelog.data.Row;
import dev.tidelog.error.TidelogException;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides which files a filter needs, from partition values and statistics. It is safe for many
 * threads.
 */
public final class FilePruner {
  private static final int MAX_CACHED_PARTITIONS = 1 << 16;
  private static final Expression NEVER = new Expression.Constant(false, PrimitiveType.BOOLEAN);

  private final Expression condition;
  private final Schema schema;
  private final ColumnMapping mapping;
  private final Set<Integer> partitionPositions = new HashSet<>();
  private final Set<Integer> partitionsRead = new HashSet<>();
  private final List<TimePartition> timePartitions = new ArrayList<>();
  private final StatisticsReader statistics;
  private final Map<Map<String, @Nullable String>, Expression> residuals =
      new ConcurrentHashMap<>();

  private FilePruner(RowFilter filter, Metadata metadata, ColumnMapping mapping) {
    this.schema = metadata.schema();
    this.mapping = mapping;
    this.condition = filter.condition();
    metadata.partitionColumns().forEach(name -> partitionPositions.add(schema.position(name)));
    Set<List<Field>> dataColumns = new HashSet<>();
    condition
        .columns()
        .forEach(
            column -> {
              if (isPartition(column)) {
                partitionsRead.add(column.positions().get(0));
              } else {
                dataColumns.add(column.path());
              }
            });
    for (int position : partitionPositions) {
      TimePartition.of(schema.field(position), schema)
          .filter(partition -> dataColumns.contains(partition.source()))
          .ifPresent(timePartitions::add);
    }
    this.statistics = new StatisticsReader(dataColumns, mapping);
  }

  /**
   * Binds a filter to a table, or fails with {@code INVALID_INPUT} or {@code UNSUPPORTED_FEATURE}.
   */
  public static FilePruner of(Filter filter, Metadata metadata, ColumnMapping mapping) {
    return of(RowFilter.bind(filter, metadata.schema()), metadata, mapping);
  }

  /** Takes a filter that is bound to the table's columns. */
  public static FilePruner of(RowFilter filter, Metadata metadata, ColumnMapping mapping) {
    return new FilePruner(filter, metadata, mapping);
  }

  /** Tells whether {@link #mayMatch} has any use for a file's statistics. */
  public boolean usesStatistics() {
    return !statistics.isEmpty();
  }

  /** Tells whether a file can hold a matching row. */
  public boolean mayMatch(AddFile file) {
    Expression residual = residual(file.partitionValues());
    if (residual instanceof Expression.Constant constant) {
      return Boolean.TRUE.equals(constant.value());
    }
    String json = file.stats();
    return json == null
        || statistics.isEmpty()
        || Skipping.mayBe(true, residual, statistics.read(json));
  }

  /** Tells whether a partition can hold a matching row. */
  public boolean partitionMayMatch(Map<String, @Nullable String> values) {
    return !(residual(values) instanceof Expression.Constant constant)
        || Boolean.TRUE.equals(constant.value());
  }

  /** Tells whether a partition's values alone show that every row in it matches. */
  public boolean allRowsMatch(Map<String, @Nullable String> values) {
    return residual(values) instanceof Expression.Constant constant
        && Boolean.TRUE.equals(constant.value());
  }

  /** Returns what is left of the condition once a partition's values are known. */
  private Expression residual(Map<String, @Nullable String> values) {
    Map<String, @Nullable String> key =
        partitionsRead.isEmpty() && timePartitions.isEmpty() ? Map.of() : values;
    Expression residual = residuals.get(key);
    if (residual == null) {
      residual = specialize(key);
      if (residuals.size() >= MAX_CACHED_PARTITIONS) {
        residuals.clear();
      }
      residuals.put(key, residual);
    }
    return residual;
  }

  private Expression specialize(Map<String, @Nullable String> values) {
    @Nullable Object[] row = new Object[schema.size()];
    for (int position : partitionsRead) {
      Field column = schema.field(position);
      row[position] =
          PartitionValues.parse(column, PartitionValues.text(values, mapping.physicalName(column)));
    }
    Expression residual = fold(condition, Row.of(schema, row));
    boolean possible = Skipping.mayBe(true, residual, ColumnStatistics.NONE);
    for (TimePartition partition : timePartitions) {
      Bounds bounds =
          partition.bounds(PartitionValues.text(values, mapping.physicalName(partition.column())));
      possible &=
          Skipping.mayBe(
              true, residual, path -> path.equals(partition.source()) ? bounds : Bounds.UNKNOWN);
    }
    return possible ? residual : NEVER;
  }

  private Expression fold(Expression expression, Row partition) {
    if (expression.columns().allMatch(this::isPartition)) {
      try {
        return new Expression.Constant(expression.evaluate(partition), PrimitiveType.BOOLEAN);
      } catch (TidelogException undecided) {
        return expression; // The rows will raise the error, unless another condition guards it.
      }
    } else if (expression instanceof Expression.Not not) {
      Expression folded = new Expression.Not(fold(not.operand(), partition));
      return folded.columns().findAny().isEmpty() ? fold(folded, partition) : folded;
    } else if (expression instanceof Expression.Junction junction) {
      List<Expression> operands = new ArrayList<>();
      for (Expression operand : junction.operands()) {
        Expression folded = fold(operand, partition);
        if (folded instanceof Expression.Constant constant
            && Boolean.valueOf(junction.decisive()).equals(constant.value())) {
          return folded;
        }
        operands.add(folded);
      }
      Expression folded = new Expression.Junction(junction.decisive(), operands);
      return folded.columns().findAny().isEmpty() ? fold(folded, partition) : folded;
    }
    return expression;
  }

  private boolean isPartition(Expression.Column column) {
    return partitionPositions.contains(column.positions().get(0));
  }
}
