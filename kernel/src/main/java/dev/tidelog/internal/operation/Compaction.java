package dev.tidelog.internal.operation;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.ReadSet;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.definition.SchemaRules;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.scan.TableScan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges small files, and rewrites those in which a deletion vector hides many rows. */
public final class Compaction {
  /** A file is rewritten on its own once more than one in this many of its rows is deleted. */
  private static final long DELETED_SHARE = 20;

  private Compaction() {}

  /** Plans the compaction of the files that may hold rows matching a filter. */
  public static Plan plan(LogState basis, Filter where, long targetSize) {
    try (Stream<AddFile> files = TableScan.files(basis, where)) {
      return plan(basis, files, targetSize);
    }
  }

  static Plan plan(LogState basis, Stream<AddFile> files, long targetSize) {
    CatalogRules.requireOwnMaintenance(basis, "compact");
    List<List<AddFile>> groups = groups(files, targetSize);
    if (groups.isEmpty()) {
      return Plan.NOTHING;
    }
    SchemaRules.requireStorable(basis.metadata());
    return new Plan(
        groups.stream().map(group -> new Rewrite(group, null, false)).toList(),
        written -> change(basis, groups, written));
  }

  private static PreparedChange change(
      LogState basis, List<List<AddFile>> groups, List<Action> written) {
    List<Action> actions = new ArrayList<>();
    Set<String> read = new HashSet<>();
    written.forEach(file -> actions.add(((AddFile) file).withDataChange(false)));
    for (List<AddFile> group : groups) {
      for (AddFile file : group) {
        actions.add(file.remove(false));
        read.add(basis.root().paths().plain(file.path()));
      }
    }
    Change change = RowTracking.copying(Change.of("OPTIMIZE", actions), basis);
    return new PreparedChange(change.withReads(new ReadSet(file -> false, read::contains)), 0, 0);
  }

  /** Returns the groups that each become one file. Files that an engine has clustered stay. */
  public static List<List<AddFile>> groups(Stream<AddFile> files, long targetSize) {
    Map<Map<String, @Nullable String>, List<AddFile>> partitions = new LinkedHashMap<>();
    files
        .filter(
            file ->
                file.clusteringProvider() == null
                    && (file.size() < targetSize / 2 || isSparse(file)))
        // Neighbours in time tend to be neighbours in value, which keeps the statistics narrow.
        .sorted(Comparator.comparingLong(AddFile::modificationTime).thenComparing(AddFile::path))
        .forEach(
            file ->
                partitions
                    .computeIfAbsent(file.partitionValues(), key -> new ArrayList<>())
                    .add(file));
    List<List<AddFile>> groups = new ArrayList<>();
    for (List<AddFile> partition : partitions.values()) {
      List<AddFile> group = null;
      long size = 0;
      for (AddFile file : partition) {
        if (group == null || size + file.size() > targetSize) {
          group = new ArrayList<>();
          groups.add(group);
          size = 0;
        }
        group.add(file);
        size += file.size();
      }
    }
    groups.removeIf(group -> group.size() == 1 && !isSparse(group.get(0)));
    return groups;
  }

  private static boolean isSparse(AddFile file) {
    DeletionVector vector = file.deletionVector();
    return vector != null && vector.cardinality() * DELETED_SHARE > file.numRecords().orElse(0);
  }
}
