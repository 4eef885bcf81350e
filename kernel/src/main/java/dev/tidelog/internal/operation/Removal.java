package dev.tidelog.internal.operation;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.ReadSet;
import dev.tidelog.internal.commit.RemovedFiles;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.definition.SchemaRules;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.scan.DataFileReader;
import dev.tidelog.internal.scan.TableScan;
import dev.tidelog.internal.skipping.FilePruner;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Takes out the rows that an overwrite replaces: by whole files where it can, else by rewriting.
 */
public final class Removal {

  private final LogState basis;
  private final DataFileReader reader;
  private final Filter where;
  private final FilePruner pruner;

  private final RemovedFiles removed = new RemovedFiles();

  /** Which of the removed files go whole, and the others, which have rows to keep. */
  private final BitSet goesWhole = new BitSet();

  private final List<AddFile> partlyKept = new ArrayList<>();
  private long rows;

  private Removal(LogState basis, Filter where) {
    this.basis = basis;
    this.reader = DataFileReader.of(basis);
    this.where = where;
    this.pruner = FilePruner.of(where, basis.metadata(), basis.columnMapping());
  }

  /** Fails on an append-only table, also where the operation itself would lift that property. */
  public static void requireAllowed(LogState basis) {
    if (basis.metadata().isEnabled(TableProperties.APPEND_ONLY)) {
      throw Refusals.invalid(
          "%s has %s=true, so no row can be removed. Unset that property first.",
          basis.root(), TableProperties.APPEND_ONLY);
    }
  }

  /** Finds the matching rows, and writes nothing. */
  static Removal find(LogState basis, Filter where) {
    Removal removal = new Removal(basis, where);
    try (Stream<AddFile> files = TableScan.files(basis, where)) {
      files.forEach(removal::inspect);
    }
    return removal;
  }

  private void inspect(AddFile file) {

    boolean whole = pruner.allRowsMatch(file.partitionValues());
    long matching = whole ? reader.liveRows(file) : reader.count(file, where);
    if (whole || matching > 0) {
      requireAllowed(basis);
      // Statistics alone never drop a file: a wrong count in them would lose rows.
      whole =
          whole
              || (matching >= reader.liveRows(file)
                  && matching == reader.count(file, Filter.all()));
      goesWhole.set(removed.size(), whole);
      removed.add(file.remove(true));
      rows += matching;
      if (!whole) {
        partlyKept.add(file);
      }
    }
  }

  long rows() {
    return rows;
  }

  /** Returns a change with what this removal read, and with what its rewrites do to row ids. */
  Change partOf(Change change) {
    // What becomes of a file with no matching row is of no concern, and the removes guard the
    // others.
    Change reading = change.withReads(new ReadSet(pruner::mayMatch, path -> false));
    return rewrites() ? RowTracking.copying(reading, basis) : reading;
  }

  /** Tells whether adds and removes alone would misstate the change to readers of the feed. */
  boolean needsChangeFiles() {
    return TableProperties.hasChangeFeed(basis.metadata()) && rewrites();
  }

  Map<String, String> parameters() {
    Map<String, String> parameters = new TreeMap<>();
    if (!where.equals(Filter.all())) {
      parameters.put("predicate", JsonValue.ofTexts(List.of(where.toString())).toJson());
    }
    return parameters;
  }

  /**
   * Plans the file work. The completion gets the actions for the new files; its change gets the
   * removes.
   */
  Plan plan(Function<List<Action>, PreparedChange> completion) {
    if (rewrites()) {
      SchemaRules.requireStorable(basis.metadata());
    }
    boolean changeFiles = needsChangeFiles();
    List<Rewrite> tasks = new ArrayList<>();
    partlyKept.forEach(file -> tasks.add(new Rewrite(List.of(file), where, changeFiles)));
    if (changeFiles) {
      goesWhole.stream()
          .forEach(
              at -> tasks.add(new Rewrite(List.of(removed.get(at).asAdded()), Filter.all(), true)));
    }
    return new Plan(
        tasks,
        completion.andThen(
            done ->
                new PreparedChange(
                    done.change().removing(removed), done.rowsAdded(), done.rowsRemoved())));
  }

  public static List<ChangeFile> asChangeFiles(List<AddFile> files) {
    return files.stream()
        .map(file -> new ChangeFile(file.path(), file.partitionValues(), file.size(), file.tags()))
        .toList();
  }

  private boolean rewrites() {
    return !partlyKept.isEmpty();
  }
}
