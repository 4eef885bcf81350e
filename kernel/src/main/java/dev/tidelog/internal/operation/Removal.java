package dev.tidelog.internal.operation;

import dev.tidelog.data.Row;
import dev.tidelog.data.Rows;
import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.ReadSet;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.expression.RowFilter;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.rows.ArrayRow;
import dev.tidelog.internal.scan.TableScan;
import dev.tidelog.internal.skipping.FilePruner;
import dev.tidelog.internal.write.FileLayout;
import dev.tidelog.internal.write.PartitionFiles;
import dev.tidelog.schema.Schema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the rows that match a filter out of a table: by whole files where it can, else by
 * rewriting.
 */
public final class Removal {
  /** A file with matching rows, and whether it has others. */
  private record Hit(AddFile file, long matching, boolean whole) {}

  private final Job job;
  private final Filter where;
  private final FilePruner pruner;
  private final Set<String> read = new HashSet<>();
  private final List<Hit> hits = new ArrayList<>();

  private Removal(Job job, Filter where) {
    this.job = job;
    this.where = where;
    this.pruner = FilePruner.of(where, job.basis().metadata(), job.basis().columnMapping());
  }

  public static PreparedChange delete(Job job, Filter where) {
    job.requireRemovable();
    Removal removal = plan(job, where);
    if (removal.hits.isEmpty() && job.settings().applications().isEmpty()) {
      return PreparedChange.NOTHING;
    }
    return new PreparedChange(
        removal.partOf(Change.of("DELETE", removal.run()).withParameters(removal.parameters())),
        0,
        removal.rows());
  }

  /** Finds the matching rows, and writes nothing. */
  static Removal plan(Job job, Filter where) {
    Removal removal = new Removal(job, where);
    try (Stream<AddFile> files = TableScan.files(job.basis(), where)) {
      files.forEach(removal::inspect);
    }
    return removal;
  }

  private void inspect(AddFile file) {
    read.add(job.basis().root().paths().plain(file.path()));
    boolean whole = pruner.allRowsMatch(file.partitionValues());
    long matching = whole ? job.liveRows(file) : job.count(file, where);
    if (whole || matching > 0) {
      job.requireRemovable();
      // Statistics alone never drop a file: a wrong count in them would lose rows.
      whole =
          whole || (matching >= job.liveRows(file) && matching == job.count(file, Filter.all()));
      hits.add(new Hit(file, matching, whole));
    }
  }

  long rows() {
    return hits.stream().mapToLong(Hit::matching).sum();
  }

  /** Returns a change with what this removal read, and with what its rewrites do to row ids. */
  Change partOf(Change change) {
    Change reading = change.withReads(new ReadSet(pruner::mayMatch, read::contains));
    return rewrites() ? RowTracking.copying(reading, job.basis()) : reading;
  }

  /** Tells whether adds and removes alone would misstate the change to readers of the feed. */
  boolean writesChangeFiles() {
    return job.basis().metadata().isEnabled(TableProperties.CHANGE_DATA_FEED)
        && rewrites()
        && !job.settings().preview();
  }

  Map<String, String> parameters() {
    Map<String, String> parameters = new TreeMap<>();
    if (!where.equals(Filter.all())) {
      parameters.put("predicate", JsonValue.ofTexts(List.of(where.toString())).toJson());
    }
    return parameters;
  }

  /** Writes the files that keep the other rows, and returns all file actions. */
  List<Action> run() {
    List<Action> actions = new ArrayList<>();
    RowFilter filter = RowFilter.bind(where, job.basis().metadata().schema());
    boolean changeFiles = writesChangeFiles();
    for (Hit hit : hits) {
      actions.add(hit.file().remove(true));
      if (!hit.whole()) {
        actions.addAll(new Rewrite(job).copy(List.of(hit.file()), row -> !filter.matches(row)));
      }
      if (changeFiles) {
        actions.addAll(deletions(hit.file()));
      }
    }
    return actions;
  }

  static List<ChangeFile> asChangeFiles(List<AddFile> files) {
    return files.stream()
        .map(file -> new ChangeFile(file.path(), file.partitionValues(), file.size(), file.tags()))
        .toList();
  }

  private boolean rewrites() {
    return !hits.stream().allMatch(Hit::whole);
  }

  private List<ChangeFile> deletions(AddFile file) {
    Schema schema = job.basis().metadata().schema();
    PartitionFiles out =
        new PartitionFiles(
            job.staged(),
            FileLayout.changes(job.destination()),
            file.partitionValues(),
            job.settings().fileSize());
    try (Rows rows = job.reader().read(file, schema, where)) {
      for (Row row : rows) {
        @Nullable Object[] change = ArrayRow.valuesOf(row, schema.size() + 1);
        change[schema.size()] = "delete";
        out.write(change);
      }
    }
    return asChangeFiles(out.finish());
  }
}
