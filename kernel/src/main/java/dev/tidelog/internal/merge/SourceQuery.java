package dev.tidelog.internal.merge;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.Vector;
import dev.tidelog.internal.column.VectorBuilder;
import dev.tidelog.internal.definition.SchemaRules;
import dev.tidelog.internal.expression.Casts;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.Scope;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.rows.RowFit;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.internal.sql.SourceSyntax;
import dev.tidelog.internal.sql.Term;
import dev.tidelog.internal.sql.Written;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.Schema;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Reads the source of a MERGE: rows by name, a list of values, or a SELECT over either. */
public final class SourceQuery {
  private final Function<SourceSyntax.Named, Rows> lookUp;
  private final ZoneId zone;
  private final Instant now;

  /** Takes what opens the rows that a name stands for. */
  public SourceQuery(Function<SourceSyntax.Named, Rows> lookUp, ZoneId zone, Instant now) {
    this.lookUp = lookUp;
    this.zone = zone;
    this.now = now;
  }

  /** Returns the value of an expression that reads no column, such as the time after AS OF. */
  public static Object constant(Term term, String type, ZoneId zone, Instant now) {
    Object value =
        new Scope(Schema.of(), List.of(), zone, now)
            .value(new Term.Cast(term, type))
            .evaluate(Row.of(Schema.of()));
    if (value == null) {
      throw Refusals.invalid("A source cannot be read AS OF null. Give a version or a time.");
    }
    return value;
  }

  static String aliasOf(SourceSyntax source) {
    String alias = source.alias();
    return alias != null
        ? alias
        : source.relation() instanceof SourceSyntax.Named named ? implicitAlias(named.name()) : "";
  }

  /** A table with no alias goes by the last part of its name, unless that is a path. */
  static String implicitAlias(List<String> name) {
    return name.get(name.size() - 1).contains("/") ? "" : name.get(name.size() - 1);
  }

  /** Returns a schema without what only a table needs, such as physical names and NOT NULL. */
  static Schema plain(Schema schema) {
    SchemaRules.requireShallow(schema);
    Set<String> names = new HashSet<>();
    for (String name : schema.names()) {
      if (!names.add(name.toLowerCase(Locale.ROOT))) {
        throw Refusals.invalid(
            "The source has the column %s twice. Give it once.", Refusals.quote(name));
      }
    }
    return SchemaFields.mapFields(schema, field -> Field.of(field.name(), field.type()));
  }

  /** Starts to read. Close the batches. */
  public ColumnBatches open(SourceSyntax source) {
    ColumnBatches rows =
        source.relation() instanceof SourceSyntax.Named named
            ? owning(lookUp.apply(named))
            : source.relation() instanceof SourceSyntax.Select select
                ? select(select)
                : source.relation() instanceof SourceSyntax.Union union
                    ? union(union.parts())
                    : values(((SourceSyntax.Values) source.relation()).rows());
    return closingOnFailure(
        rows::close,
        () -> renamed(rows, source.columns().isEmpty() ? rows.schema().names() : source.columns()));
  }

  /** Returns a caller's rows as a source. They stay the caller's to close. */
  public static ColumnBatches of(Rows rows) {
    Schema schema = plain(rows.schema());
    return ColumnBatches.of(schema, RowFit.batches(rows, schema), () -> {});
  }

  private static ColumnBatches owning(Rows rows) {
    return closingOnFailure(
        rows::close,
        () -> {
          ColumnBatches batches = of(rows);
          return ColumnBatches.of(batches.schema(), batches.iterator(), rows::close);
        });
  }

  private static ColumnBatches closingOnFailure(Runnable close, Supplier<ColumnBatches> opening) {
    try {
      return opening.get();
    } catch (RuntimeException failure) {
      close.run();
      throw failure;
    }
  }

  private static ColumnBatches renamed(ColumnBatches rows, List<String> names) {
    if (names.size() != rows.schema().size()) {
      throw Refusals.invalid(
          "The source has %s columns, and %s names for them. Give one for each.",
          rows.schema().size(), names.size());
    }
    Schema schema =
        plain(
            new Schema(
                IntStream.range(0, names.size())
                    .mapToObj(i -> Field.of(names.get(i), rows.schema().field(i).type()))
                    .toList()));
    return ColumnBatches.of(
        schema,
        Iterators.map(
            rows.iterator(), batch -> Batching.batch(schema, batch.size(), batch::column)),
        rows::close);
  }

  private ColumnBatches values(List<List<Term>> rows) {
    int width = rows.get(0).size();
    if (rows.stream().anyMatch(row -> row.size() != width)) {
      throw Refusals.invalid(
          "The rows after VALUES differ in length. Give each %s values, as the first has.", width);
    }
    Scope constants = new Scope(Schema.of(), List.of(), zone, now);
    List<Field> fields = new ArrayList<>();
    List<Vector> columns = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      int position = i;
      List<Expression> values =
          constants.alike(rows.stream().map(row -> row.get(position)).toList());
      VectorBuilder column = VectorBuilder.of(values.get(0).type(), values.size());
      values.forEach(value -> column.add(value.evaluate(Row.of(Schema.of()))));
      fields.add(Field.of("col" + (i + 1), values.get(0).type()));
      columns.add(column.build());
    }
    Schema schema = new Schema(fields);
    return ColumnBatches.of(schema, List.of(Batching.batch(schema, rows.size(), columns::get)));
  }

  private ColumnBatches union(List<SourceSyntax.Select> selects) {
    List<ColumnBatches> parts = new ArrayList<>();
    Runnable close = () -> parts.forEach(ColumnBatches::close);
    return closingOnFailure(
        close,
        () -> {
          selects.forEach(select -> parts.add(select(select)));
          Schema schema =
              parts.stream().map(ColumnBatches::schema).reduce(SourceQuery::common).orElseThrow();
          return ColumnBatches.of(
              schema, Iterators.flatMap(parts.iterator(), part -> converted(part, schema)), close);
        });
  }

  /** The columns of a union go by position, and have the names that its first part gives them. */
  private static Schema common(Schema first, Schema other) {
    if (first.size() != other.size()) {
      throw Refusals.invalid(
          "The parts of the UNION ALL have %s and %s columns. Give each as many.",
          first.size(), other.size());
    }
    return new Schema(
        IntStream.range(0, first.size())
            .mapToObj(
                i ->
                    first
                        .field(i)
                        .withType(TypeRules.common(first.field(i).type(), other.field(i).type())))
            .toList());
  }

  private Iterator<ColumnBatch> converted(ColumnBatches rows, Schema schema) {
    List<Expression> values =
        IntStream.range(0, schema.size())
            .mapToObj(
                i ->
                    Casts.cast(
                        Expression.Column.of(rows.schema(), i), schema.field(i).type(), zone))
            .toList();
    return Iterators.map(
        rows.iterator(),
        batch -> Batching.batch(schema, batch.size(), i -> values.get(i).valuesIn(batch)));
  }

  private ColumnBatches select(SourceSyntax.Select select) {
    SourceSyntax from = select.from();
    ColumnBatches rows =
        from == null
            ? ColumnBatches.of(Schema.of(), List.of(ColumnBatch.of(Schema.of(), 1)))
            : open(from);
    return closingOnFailure(
        rows::close, () -> select(select, rows, from == null ? "" : aliasOf(from)));
  }

  private ColumnBatches select(SourceSyntax.Select select, ColumnBatches rows, String alias) {
    Schema given = rows.schema();
    Scope scope = new Scope(given, List.of(new Scope.Relation(alias, given, 0)), zone, now);
    Expression where = select.where() == null ? MergeRules.TRUE : scope.condition(select.where());
    List<Field> fields = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    for (SourceSyntax.Item item : select.items()) {
      Written written = item.value();
      if (written == null) {
        if (item.alias() != null && !item.alias().equalsIgnoreCase(alias)) {
          throw Refusals.invalid(
              "There is no source %s here. Put its alias before the *, or nothing.",
              Refusals.quote(item.alias()));
        }
        fields.addAll(given.fields());
        IntStream.range(0, given.size()).forEach(i -> values.add(Expression.Column.of(given, i)));
      } else {
        Expression value = scope.value(written.term());
        values.add(value);
        fields.add(
            Field.of(
                item.alias() != null
                    ? item.alias()
                    : value instanceof Expression.Column column
                        ? column.field().name()
                        : "col" + (fields.size() + 1),
                value.type()));
      }
    }
    Schema schema = new Schema(fields);
    return ColumnBatches.of(
        schema,
        Iterators.map(
            rows.iterator(),
            batch -> {
              BitSet kept = MergeRules.allRows(batch);
              where.keepTrue(batch, kept);
              ColumnBatch selected = Batching.select(batch, kept);
              return Batching.batch(schema, selected.size(), i -> values.get(i).valuesIn(selected));
            }),
        rows::close);
  }
}
