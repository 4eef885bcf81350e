package dev.tidelog;

import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.history.WriteResult;
import dev.tidelog.internal.expression.ColumnPaths;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.expression.Scope;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.merge.MergeOperation;
import dev.tidelog.internal.merge.SourceQuery;
import dev.tidelog.internal.operation.OperationRunner;
import dev.tidelog.internal.sql.ChangeSyntax;
import dev.tidelog.internal.sql.SourceSyntax;
import dev.tidelog.internal.table.TableContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the operations that change rows, and opens their sources. */
final class RowChanges {
  private RowChanges() {}

  static ChangeResult run(OperationRunner runner, MergeOperation operation) {
    try (operation) {
      WriteResult result = runner.follow(operation::on);
      return new ChangeResult(
          result,
          result.outcome() == WriteResult.Outcome.ALREADY_WRITTEN ? 0 : operation.rowsUpdated());
    }
  }

  /** Runs an UPDATE with some assignments, or with none a DELETE. */
  static ChangeResult run(
      OperationRunner runner, List<ChangeSyntax.Assignment> assignments, Filter where) {
    ChangeSyntax.Action action =
        assignments.isEmpty() ? ChangeSyntax.Action.DELETE : ChangeSyntax.Action.UPDATE;
    return run(
        runner,
        MergeOperation.of(
            ChangeSyntax.ofTable(List.of(""), null, null, action, assignments),
            where,
            ZoneOffset.UTC));
  }

  /** Runs a statement. The rows, if there are any, are what the name of its source stands for. */
  static ChangeResult run(
      TableContext table,
      OperationRunner runner,
      ChangeSyntax change,
      ZoneId zone,
      @Nullable Supplier<Rows> rows) {
    ChangeSyntax.Join join = change.join();
    if (join == null) {
      return run(runner, MergeOperation.of(change, null, zone));
    }
    Instant now = table.environment().clock().instant();
    SourceSyntax.Named name = join.source().named().orElse(null);
    if (rows != null && name != null && (name.version() != null || name.time() != null)) {
      throw Refusals.invalid(
          "Only a table has versions, and %s is none. Leave the AS OF out.",
          String.join(".", name.name()));
    }
    try (Table other = rows != null || name == null ? null : open(table, name)) {
      Snapshot fixed =
          other == null ? null : versionOf(other, Objects.requireNonNull(name), zone, now);
      boolean itself =
          other != null && fixed == null && other.location().equals(table.root().store().root());
      Function<LogState, Rows> reading =
          basis ->
              other == null
                  ? Objects.requireNonNull(rows).get()
                  : (itself ? new Snapshot(table, basis) : fixed != null ? fixed : other.latest())
                      .scan()
                      .rows();
      return run(
          runner,
          MergeOperation.of(
              change,
              zone,
              basis ->
                  new SourceQuery(named -> reading.apply(basis), zone, now).open(join.source()),
              itself));
    }
  }

  private static Table open(TableContext table, SourceSyntax.Named source) {
    String path =
        Statement.pathIn(source.name())
            .orElseThrow(
                () ->
                    Refusals.invalid(
                        "There is no catalog here in which to look up %s. Write the source as delta.`PATH`, or give its rows with Statement.using.",
                        String.join(".", source.name())));
    return Table.open(path, TableOptions.defaults().withEnvironment(table.environment()));
  }

  private static @Nullable Snapshot versionOf(
      Table table, SourceSyntax.Named source, ZoneId zone, Instant now) {
    if (source.version() != null) {
      return table.atVersion((Long) SourceQuery.constant(source.version(), "long", zone, now));
    }
    return source.time() == null
        ? null
        : table.asOf((Instant) SourceQuery.constant(source.time(), "timestamp", zone, now));
  }

  /** Parses an expression for each of some columns, of which there must be one at least. */
  static List<ChangeSyntax.Assignment> assignments(Map<String, String> values) {
    if (values.isEmpty()) {
      throw Refusals.invalid("No column is given a value. Name at least one.");
    }
    return new TreeMap<>(values)
        .entrySet().stream()
            .map(
                entry ->
                    new ChangeSyntax.Assignment(
                        ColumnPaths.parts(entry.getKey()), Scope.parse(entry.getValue()).term()))
            .toList();
  }
}
