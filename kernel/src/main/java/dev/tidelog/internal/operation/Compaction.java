package dev.tidelog.internal.operation;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.ReadSet;
import dev.tidelog.internal.definition.RowTracking;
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

  public static PreparedChange run(Job job, Filter where) {
    List<List<AddFile>> groups;
    try (Stream<AddFile> files = TableScan.files(job.basis(), where)) {
      groups = plan(files, job.settings().fileSize());
    }
    if (groups.isEmpty()) {
      return PreparedChange.NOTHING;
    }
    Rewrite rewrite = new Rewrite(job);
    List<Action> actions = new ArrayList<>();
    Set<String> read = new HashSet<>();
    for (List<AddFile> group : groups) {
      rewrite.copy(group, row -> true).forEach(file -> actions.add(file.withDataChange(false)));
      for (AddFile file : group) {
        actions.add(file.remove(false));
        read.add(job.basis().root().paths().plain(file.path()));
      }
    }
    Change change = RowTracking.copying(Change.of("OPTIMIZE", actions), job.basis());
    return new PreparedChange(change.withReads(new ReadSet(file -> false, read::contains)), 0, 0);
  }

  /** Returns the groups that each become one file. Files that an engine has clustered stay. */
  public static List<List<AddFile>> plan(Stream<AddFile> files, long targetSize) {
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
