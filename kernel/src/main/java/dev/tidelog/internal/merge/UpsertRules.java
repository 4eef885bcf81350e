package dev.tidelog.internal.merge;

import dev.tidelog.data.ColumnBatch;
import dev.tidelog.data.ColumnBatches;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.column.Batching;
import dev.tidelog.internal.column.NumberVector;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Expression;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.expression.TypeRules;
import dev.tidelog.internal.io.Iterators;
import dev.tidelog.internal.operation.Job;
import dev.tidelog.internal.rows.JavaNames;
import dev.tidelog.internal.rows.RowFit;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.internal.sql.ChangeSyntax;
import dev.tidelog.internal.sql.ChangeSyntax.Action;
import dev.tidelog.internal.sql.ChangeSyntax.When;
import dev.tidelog.internal.sql.SourceSyntax;
import dev.tidelog.internal.sql.Term;
import dev.tidelog.internal.sql.Written;
import dev.tidelog.schema.Field;
import dev.tidelog.schema.PrimitiveType;
import dev.tidelog.schema.Schema;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An upsert, as the merge that it stands for. */
public record UpsertRules(
    List<String> keys,
    @Nullable String latestBy,
    @Nullable Filter deleteWhen,
    boolean ignoresExtraColumns) {
  /** The source's last column, which says whether the row is a delete. */
  private static final Field DELETES = Field.of("_tidelog_deletes", PrimitiveType.BOOLEAN);

  /** Returns the operation. The rows stay the caller's to close. */
  public MergeOperation of(Rows rows) {
    return of(rows, false);
  }

  /**
   * Does the same for rows in the order of their events, so that the last one for a key wins even
   * without {@code latestBy}.
   */
  public MergeOperation ofEvents(Rows rows) {
    return of(rows, true);
  }

  private MergeOperation of(Rows rows, boolean lastWins) {
    if (keys.isEmpty()) {
      throw Refusals.invalid("An upsert needs a key. Name its columns with Upsert.key.");
    }
    return new MergeOperation(
        job -> read(rows, job, lastWins),
        (job, source) ->
            new MergeBinder(job, asMerge(job, source), source, ZoneOffset.UTC).bind(null),
        false);
  }

  /** Reads the rows in the table's types, so that keys are told apart as they will be stored. */
  private MergeSource read(Rows named, Job job, boolean lastWins) {
    Rows rows = JavaNames.align(named, job.basis().metadata().schema());
    Schema given = SourceQuery.plain(rows.schema());
    Schema table = job.basis().metadata().schema();
    Schema merged = SchemaFields.merge(table, given);
    Schema types = job.settings().mergesSchema() ? merged : table;
    // A char column's length stays, since it pads a key.
    Schema fitted =
        new Schema(
            given.fields().stream()
                .map(field -> types.indexOf(field.name()) < 0 ? field : types.field(field.name()))
                .toList());
    Schema schema =
        new Schema(Stream.concat(fitted.fields().stream(), Stream.of(DELETES)).toList());
    Expression deletes =
        deleteWhen == null
            ? new Expression.Constant(false, PrimitiveType.BOOLEAN)
            : RowFilter.bind(deleteWhen, fitted).condition();
    var unused = asMerge(job, schema);
    Schema plain = SourceQuery.plain(schema);
    Iterator<ColumnBatch> batches =
        Iterators.map(
            RowFit.batches(rows, fitted),
            batch -> {
              BitSet kept = deletes.rowsNotTrue(batch);
              long[] flags = new long[batch.size()];
              Arrays.setAll(flags, row -> kept.get(row) ? 0 : 1);
              return Batching.batch(
                  schema,
                  batch.size(),
                  i ->
                      i < fitted.size()
                          ? batch.column(i)
                          : new NumberVector(PrimitiveType.BOOLEAN, flags.length, flags, null));
            });
    MergeSource source =
        MergeSource.read(SourceQuery.of(ColumnBatches.of(schema, batches, () -> {}).rows()), job);
    try {
      new NewestEvents(
              source,
              keys.stream().map(key -> ordered(plain, key)).toList(),
              latestBy == null ? null : ordered(plain, latestBy),
              lastWins)
          .dropTheOthers();
      return source;
    } catch (RuntimeException | Error failure) {
      source.close();
      throw failure;
    }
  }

  private static Expression.Column ordered(Schema schema, String name) {
    Expression.Column column =
        ColumnPaths.lookUp(schema, name)
            .orElseThrow(
                () ->
                    Refusals.invalid(
                        "The rows have no column %s, only %s. Give it in every row.",
                        Refusals.quote(name),
                        String.join(", ", schema.names().subList(0, schema.size() - 1))));
    if (!TypeRules.isOrdered(column.type())) {
      throw Refusals.invalid(
          "The column %s is a %s, whose values cannot be compared. Name a number, a text or a time.",
          name, column.type());
    }
    return column;
  }

  private ChangeSyntax asMerge(Job job, Schema source) {
    Schema table = job.basis().metadata().schema();
    Set<String> onlyTested =
        deleteWhen == null ? Set.of() : RowFilter.bind(deleteWhen, source).columns();
    List<ChangeSyntax.Assignment> inserted = new ArrayList<>();
    List<ChangeSyntax.Assignment> updated = new ArrayList<>();
    for (String name : source.names().subList(0, source.size() - 1)) {
      boolean known = table.indexOf(name) >= 0;
      if (known || !(ignoresExtraColumns || onlyTested.contains(name))) {
        if (!known && !job.settings().mergesSchema()) {
          throw Refusals.invalid(
              "The table has no column %s, only %s. Leave it out, or merge the schema to add it.",
              Refusals.quote(name), Refusals.quote(String.join(", ", table.names())));
        }
        ChangeSyntax.Assignment assignment =
            new ChangeSyntax.Assignment(List.of("t", name), new Term.Name(List.of("s", name)));
        inserted.add(assignment);
        if (!known || !MergeBinder.isIdentity(table.field(name))) {
          updated.add(assignment);
        }
      }
    }
    List<Term> sameKey = keys.stream().map(key -> compared("<=>", table, source, key)).toList();
    Term deletes = new Term.Name(List.of("s", DELETES.name()));
    Term newer = new Term.Literal(true);
    if (latestBy != null
        && !(job.settings().mergesSchema()
            && ColumnPaths.lookUp(table, latestBy).isEmpty()
            && !onlyTested.contains(latestBy))) {
      newer = call("coalesce", compared("<=", table, source, latestBy), newer);
    }
    List<ChangeSyntax.Clause> clauses = new ArrayList<>();
    if (deleteWhen != null) {
      clauses.add(clause(When.MATCHED, call("and", deletes, newer), Action.DELETE, List.of()));
    }
    if (!updated.isEmpty()) {
      clauses.add(clause(When.MATCHED, newer, Action.UPDATE, updated));
    }
    clauses.add(clause(When.NOT_MATCHED, call("not", deletes), Action.INSERT, inserted));
    Written on =
        new Written(
            new Term.Call("and", sameKey),
            keys.stream()
                .map(key -> "t." + key + " <=> s." + key)
                .collect(Collectors.joining(" AND ")));
    return new ChangeSyntax(
        List.of("t"), null, new ChangeSyntax.Join(SourceSyntax.named("s"), on, false), clauses);
  }

  /** Compares the stored row's value of a column with the source's. */
  private static Term compared(String operator, Schema table, Schema source, String name) {
    List<String> path = ordered(source, name).path().stream().map(Field::name).toList();
    if (ColumnPaths.lookUp(table, name).isEmpty()) {
      throw Refusals.invalid(
          "The table has no column %s to compare with, only %s. Add it to the table.",
          Refusals.quote(name), String.join(", ", table.names()));
    }
    return new Term.Call(
        operator,
        Stream.of("t", "s")
            .<Term>map(
                side -> new Term.Name(Stream.concat(Stream.of(side), path.stream()).toList()))
            .toList());
  }

  private static Term call(String function, Term... arguments) {
    return new Term.Call(function, List.of(arguments));
  }

  private static ChangeSyntax.Clause clause(
      When when, Term condition, Action action, List<ChangeSyntax.Assignment> assignments) {
    return new ChangeSyntax.Clause(when, new Written(condition, ""), action, assignments);
  }
}
