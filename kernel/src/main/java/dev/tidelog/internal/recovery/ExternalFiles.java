package dev.tidelog.internal.recovery;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.MaterializedFiles;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The live files that a table's log names outside its folder, and the commit that names its own
 * copies of them instead.
 */
public final class ExternalFiles {
  static final String OPERATION = "MATERIALIZE";

  private static final Pattern VECTOR =
      Pattern.compile("(.*)/deletion_vector_([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\\.bin");

  private ExternalFiles() {}

  /** Returns a finding if a version reads a file of which the table has no copy. */
  public static Optional<Finding> dependenceOf(LogState state) {
    TableRoot root = state.root();
    try (Stream<AddFile> files = state.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      return files
          .flatMap(file -> NeededFile.broughtBy(file, root.paths()).stream())
          .map(NeededFile::path)
          .filter(MaterializedFiles.of(root)::lacks)
          .findFirst()
          .map(
              path ->
                  Findings.error(
                      FindingCode.FILE_EXTERNAL,
                      path,
                      state.version(),
                      "The replica reads this file where its source does, and would not survive the loss of that place.",
                      "Copy with Replication.withMaterialize."));
    }
  }

  /**
   * Returns the change after which every engine reads the copies, or empty if there is none to
   * make. It changes no row.
   */
  static Optional<Change> relocation(LogState state) {
    TableRoot root = state.root();
    if (!MaterializedFiles.of(root).isOn()) {
      return Optional.empty();
    }
    List<Action> actions = new ArrayList<>();
    try (Stream<AddFile> files = state.files();
        ReadAhead<List<Action>> moves =
            root.requestEach(
                files
                    .filter(
                        file ->
                            NeededFile.broughtBy(file, root.paths()).stream()
                                .anyMatch(NeededFile::isOutside))
                    .iterator(),
                1,
                file -> move(file, root))) {
      moves.forEachRemaining(actions::addAll);
    }
    return actions.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Change.of(OPERATION, actions)
                .withMetrics(Map.of("numFiles", Integer.toString(actions.size() / 2)))
                .withoutCleanup());
  }

  private static List<Action> move(AddFile file, TableRoot root) {
    String path = copyOf(file.path(), root).map(LogPaths::encode).orElse(file.path());
    DeletionVector old = file.deletionVector();
    DeletionVector vector =
        old == null
            ? null
            : old.path()
                .flatMap(logPath -> copyOf(logPath, root))
                .map(place -> vectorAt(place, old, root))
                .orElse(old);
    if (path.equals(file.path()) && Objects.equals(vector, old)) {
      return List.of();
    }
    return List.of(
        file.remove(false),
        new AddFile(
            path,
            file.partitionValues(),
            file.size(),
            file.modificationTime(),
            false,
            file.stats(),
            file.tags(),
            vector,
            file.baseRowId(),
            file.defaultRowCommitVersion(),
            file.clusteringProvider()));
  }

  private static Optional<String> copyOf(String logPath, TableRoot root) {
    return MaterializedFiles.of(root).copyOf(root.paths().plain(logPath));
  }

  /** The protocol has a relative form only for a file that is named for a UUID. */
  private static DeletionVector vectorAt(String place, DeletionVector old, TableRoot root) {
    Matcher named = VECTOR.matcher(place);
    boolean isRelative = named.matches();
    String where =
        isRelative
            ? named.group(1)
                + DeletionVector.inFile(UUID.fromString(named.group(2)), 0, 0, 0).pathOrInlineDv()
            : root.store().root() + LogPaths.encode(place);
    return new DeletionVector(
        isRelative ? "u" : "p", where, old.offset(), old.sizeInBytes(), old.cardinality());
  }
}
