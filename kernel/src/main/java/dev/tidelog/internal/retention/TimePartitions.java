package dev.tidelog.internal.retention;

import static dev.tidelog.internal.retention.StoredPolicy.invalid;
import static dev.tidelog.internal.skipping.TimePartition.GENERATION_EXPRESSION;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.internal.retention.Span.Length;
import dev.tidelog.internal.retention.TimeTransform.Kind;
import dev.tidelog.retention.Granularity;
import dev.tidelog.retention.RetentionPolicy;
import dev.tidelog.schema.DataType;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the partition column that a policy applies to, and the rule for its kind. */
final class TimePartitions {
  private final RetentionPolicy policy;
  private final Schema schema;
  private final ColumnMapping mapping;
  private final List<Field> partitions;

  /** Null unless the policy names several columns. */
  private final @Nullable DateColumns several;

  TimePartitions(RetentionPolicy policy, Metadata metadata, ColumnMapping mapping) {
    this.policy = policy;
    this.schema = metadata.schema();
    this.mapping = mapping;
    this.partitions = metadata.partitionColumns().stream().map(schema::field).toList();
    this.several =
        named().size() < 2
            ? null
            : new DateColumns(named(), policy.pattern().map(LabelPattern::new), mapping);
  }

  /**
   * Returns the rule, or fails with {@code INVALID_POLICY} if the policy does not fit the schema.
   */
  ExpiryRule rule() {
    if (several != null) {
      return ruleOfSeveral(several.labels());
    }
    Optional<LabelPattern> pattern = policy.pattern().map(LabelPattern::new);
    Field column = column();
    return ruleOfTime(column).orElseGet(() -> ruleOfLabels(column, pattern));
  }

  /** Tells whether a column's type or generation expression says that it holds a time. */
  boolean isTimeByType(Field column) {
    return ruleOfTime(column).isPresent();
  }

  /** Returns the other partition columns, of which only the labels can tell what they hold. */
  List<Field> undecided() {
    Field chosen = column();
    return partitions.stream()
        .filter(column -> !column.equals(chosen) && !isTimeByType(column))
        .filter(column -> column.type() != PrimitiveType.BOOLEAN)
        .filter(column -> transform(column).filter(it -> it.kind() == Kind.PART).isEmpty())
        .toList();
  }

  /**
   * Returns the policy's column, or else the one that the schema suggests to {@link ColumnGuess}.
   */
  Field column() {
    requirePartitions();
    if (policy.column().isPresent()) {
      return named().get(0);
    }
    // The year, month and day of one timestamp give equal rules, and count once.
    Map<ExpiryRule, Field> timed = new HashMap<>();
    partitions.forEach(
        column -> ruleOfTime(column).ifPresent(rule -> timed.putIfAbsent(rule, column)));
    if (timed.size() == 1) {
      return timed.values().iterator().next();
    }
    if (partitions.size() == 1) {
      return partitions.get(0);
    }
    throw invalid(
        "The table has %s date or time partition among: %s. Name the column with ON COLUMN or RetentionPolicy.onColumn."
            .formatted(timed.isEmpty() ? "no" : "more than one", names()));
  }

  /** Returns the policy with its columns named, and spelt as in the schema. */
  RetentionPolicy resolved() {
    return policy.onColumns(
        (several == null ? List.of(column()) : named()).stream().map(Field::name).toList());
  }

  /** Fails with {@code INVALID_POLICY} if a file shows that the columns are in the wrong order. */
  void requireOrder(AddFile file) {
    if (several != null) {
      several.requireOrder(file);
    }
  }

  private List<Field> named() {
    // A column's own name may look like a list.
    return policy
        .column()
        .flatMap(this::partition)
        .map(List::of)
        .orElseGet(() -> policy.columns().stream().map(this::requirePartition).toList());
  }

  private Optional<Field> partition(String name) {
    return partitions.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  private Field requirePartition(String name) {
    requirePartitions();
    return partition(name)
        .orElseThrow(
            () ->
                invalid(
                    "The column '"
                        + name
                        + "' is not a partition column. Use one of: "
                        + names()
                        + "."));
  }

  private void requirePartitions() {
    if (partitions.isEmpty()) {
      throw invalid(
          "Retention drops whole partitions, and the table has no partition column. Partition it by time, or delete rows with a condition.");
    }
  }

  private String names() {
    return partitions.stream().map(Field::name).collect(Collectors.joining(", "));
  }

  /** Generated columns were worked out in their writer's zone, whatever the policy's is. */
  private ExpiryRule ruleOfSeveral(Labels labels) {
    if (named().stream()
        .allMatch(column -> column.metadata().text(GENERATION_EXPRESSION).isEmpty())) {
      return exact(labels);
    }
    Set<List<String>> sources =
        named().stream()
            .map(column -> transform(column).map(TimeTransform::source).orElse(List.of()))
            .collect(Collectors.toSet());
    return generatedRule(labels, sources.size() == 1 ? sources.iterator().next() : List.of());
  }

  /** Returns the rule of a column whose type or expression says that it holds a time. */
  private Optional<ExpiryRule> ruleOfTime(Field column) {
    String name = mapping.physicalName(column);
    Optional<ExpiryRule> generated =
        transform(column)
            .flatMap(it -> labels(column, it).map(labels -> generatedRule(labels, it.source())));
    if (generated.isPresent()) {
      return generated;
    }
    if (isTimestamp(column.type())) {
      Length snap = policy.granularity() == Granularity.HOUR ? Length.HOUR : Length.DAY;
      return Optional.of(new ExpiryRule.Timestamp(name, snap));
    }
    if (column.type() != PrimitiveType.DATE) {
      return Optional.empty();
    }
    Labels days = new Labels.Starting(name, Length.DAY);
    // An expression that we cannot read may have used any zone.
    return Optional.of(
        column.metadata().text(GENERATION_EXPRESSION).isPresent()
            ? new ExpiryRule.Generated(days, List.of())
            : exact(days));
  }

  private ExpiryRule ruleOfLabels(Field column, Optional<LabelPattern> pattern) {
    boolean number = column.type() == PrimitiveType.INTEGER || column.type() == PrimitiveType.LONG;
    if (column.type() != PrimitiveType.STRING && !(number && pattern.isPresent())) {
      throw invalid(
          "The partition column '%s' is of type %s, which names no period. Use a date, timestamp or string column%s."
              .formatted(
                  column.name(),
                  column.type(),
                  number ? ", or give a pattern such as 'yyyyMMdd'" : ""));
    }
    LabelPattern labels = pattern.orElseGet(() -> LabelPattern.of(policy.granularity()));
    return exact(new Labels.Patterned(mapping.physicalName(column), labels));
  }

  private ExpiryRule exact(Labels labels) {
    return new ExpiryRule.Exact(labels, policy.zone().orElse(ZoneOffset.UTC));
  }

  private ExpiryRule generatedRule(Labels labels, List<String> source) {
    List<String> physical = new ArrayList<>();
    DataType type = schema;
    for (String name : source) {
      if (!(type instanceof Schema struct) || struct.indexOf(name) < 0) {
        return new ExpiryRule.Generated(labels, List.of());
      }
      physical.add(mapping.physicalName(struct.field(name)));
      type = struct.field(name).type();
    }
    // No zone takes part in making a month of a date.
    return type == PrimitiveType.DATE
        ? exact(labels)
        : new ExpiryRule.Generated(labels, isTimestamp(type) ? physical : List.of());
  }

  private Optional<Labels> labels(Field column, TimeTransform transform) {
    String name = mapping.physicalName(column);
    return switch (transform.kind()) {
      case START -> Optional.of(new Labels.Starting(name, transform.length()));
      case PART -> parts(transform.source());
      case FORMAT -> pattern(transform.argument()).map(it -> new Labels.Patterned(name, it));
    };
  }

  /** Gathers the columns that hold a source's year, month, day and hour, up to the first gap. */
  private Optional<Labels> parts(List<String> source) {
    List<String> columns = new ArrayList<>();
    for (Length length : Labels.Parts.ORDER) {
      Optional<TimeTransform> wanted =
          Optional.of(new TimeTransform(Kind.PART, source, length.name()));
      Optional<Field> found =
          partitions.stream().filter(it -> transform(it).equals(wanted)).findFirst();
      if (found.isEmpty()) {
        break;
      }
      columns.add(mapping.physicalName(found.get()));
    }
    return columns.isEmpty() ? Optional.empty() : Optional.of(new Labels.Parts(columns));
  }

  private static Optional<LabelPattern> pattern(String text) {
    try {
      return Optional.of(new LabelPattern(text));
    } catch (TidelogException namesNoPeriod) {
      return Optional.empty();
    }
  }

  private static Optional<TimeTransform> transform(Field column) {
    return column.metadata().text(GENERATION_EXPRESSION).flatMap(TimeTransform::parse);
  }

  private static boolean isTimestamp(DataType type) {
    return type == PrimitiveType.TIMESTAMP || type == PrimitiveType.TIMESTAMP_NTZ;
  }
}
