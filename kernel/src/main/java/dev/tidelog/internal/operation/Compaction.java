package dev.tidelog.internal.operation;

import static java.util.Objects.requireNonNull;

import dev.tidelog.filter.Filter;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.commit.ReadSet;
import dev.tidelog.internal.definition.Clustering;
import dev.tidelog.internal.definition.RowTracking;
import dev.tidelog.internal.definition.SchemaRules;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.scan.TableScan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Merges small files, and rewrites those in which a deletion vector hides many rows. With columns
 * to cluster by, it hands over to {@link SortedCompaction}.
 */
public final class Compaction {
  /** The {@code clusteringProvider} of the files that Tidelog has clustered. */
  static final String PROVIDER = "tidelog";

  /** A file is rewritten on its own once more than one in this many of its rows is deleted. */
  private static final long DELETED_SHARE = 20;

  private Compaction() {}

  /**
   * Compacts the files that may hold rows matching a filter. Without columns to cluster by, it
   * takes the table's.
   */
  public static PreparedChange prepare(Job job, Filter where, List<String> clusterBy) {
    LogState basis = job.basis();
    CatalogRules.requireOwnMaintenance(basis, "compact");
    SortedCompaction sorted =
        new SortedCompaction(
            basis,
            clusterBy.isEmpty()
                ? Clustering.of(basis)
                : Clustering.by(job.destination(), clusterBy));
    List<List<AddFile>> groups;
    try (Stream<AddFile> files = TableScan.files(basis, where)) {
      groups =
          sorted.hasColumns()
              ? sorted.groups(files)
              : groups(files, job.settings().fileSizeIn(basis.metadata()));
    }
    if (groups.isEmpty() || !sorted.hasColumns()) {
      return merge(job, groups);
    }
    SchemaRules.requireStorable(basis.metadata());
    return change(basis, groups, sorted.write(job, groups));
  }

  /**
   * Returns how many files a compaction would rewrite, or 0 if it would improve fewer than {@code
   * least}.
   */
  public static long filesWorthRewriting(LogState head, int least) {
    SortedCompaction sorted = new SortedCompaction(head, Clustering.of(head));
    try (Stream<AddFile> files = head.files()) {
      List<List<AddFile>> groups =
          sorted.hasColumns()
              ? sorted.groups(files)
              : groups(files, TableProperties.targetFileSize(head.metadata()));
      long rewritten = groups.stream().mapToLong(List::size).sum();
      return rewritten - groups.size() >= least ? rewritten : 0;
    }
  }

  /** Makes one file of each group. */
  static PreparedChange merge(Job job, List<List<AddFile>> groups) {
    if (groups.isEmpty()) {
      return PreparedChange.NOTHING;
    }
    SchemaRules.requireStorable(job.basis().metadata());
    return new Plan(
            groups.stream().map(group -> new Rewrite(group, null, false)).toList(),
            written -> change(job.basis(), groups, written))
        .carryOut(job);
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

  /** Returns the groups that each become one file. */
  static List<List<AddFile>> groups(Stream<AddFile> files, long targetSize) {
    List<List<AddFile>> groups = new ArrayList<>();
    for (List<AddFile> partition :
        byPartition(files.filter(file -> file.size() < targetSize / 2 || isSparse(file)))) {
      Map<Boolean, List<AddFile>> sparse =
          partition.stream().collect(Collectors.partitioningBy(Compaction::isSparse));
      Set<AddFile> merged =
          new HashSet<>(
              SizeTiers.worthMerging(
                  requireNonNull(sparse.get(false)),
                  AddFile::size,
                  bytes(requireNonNull(sparse.get(true)))));
      groups.addAll(
          pack(
              partition.stream().filter(file -> merged.contains(file) || isSparse(file)).toList(),
              targetSize));
    }
    groups.removeIf(group -> group.size() == 1 && !isSparse(group.get(0)));
    return groups;
  }

  /**
   * Returns each partition's files, oldest first. Those that another engine has clustered stay out,
   * as the protocol asks. Two spellings of a partition value stay apart, since a time without an
   * offset means another instant in each reader's zone.
   */
  static Collection<List<AddFile>> byPartition(Stream<AddFile> files) {
    return files
        .filter(
            file -> file.clusteringProvider() == null || file.clusteringProvider().equals(PROVIDER))
        // Neighbours in time tend to be neighbours in value, which keeps the statistics narrow.
        .sorted(Comparator.comparingLong(AddFile::modificationTime).thenComparing(AddFile::path))
        .collect(
            Collectors.groupingBy(
                AddFile::partitionValues, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  /** Cuts a list of files into groups of at most a size, but of one file at least. */
  static List<List<AddFile>> pack(List<AddFile> files, long limit) {
    List<List<AddFile>> groups = new ArrayList<>();
    long size = 0;
    for (AddFile file : files) {
      if (groups.isEmpty() || size + file.size() > limit) {
        groups.add(new ArrayList<>());
        size = 0;
      }
      groups.get(groups.size() - 1).add(file);
      size += file.size();
    }
    return groups;
  }

  static long bytes(List<AddFile> files) {
    return files.stream().mapToLong(AddFile::size).sum();
  }

  static boolean isSparse(AddFile file) {
    DeletionVector vector = file.deletionVector();
    return vector != null && vector.cardinality() * DELETED_SHARE > file.numRecords().orElse(0);
  }
}
