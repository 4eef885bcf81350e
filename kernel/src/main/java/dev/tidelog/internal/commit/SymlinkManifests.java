package dev.tidelog.internal.commit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.PartitionValues;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.parquet.ColumnMapping;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the lists of live files from which Presto, Trino and Athena read a table: one {@code
 * manifest} for each partition, under {@code _symlink_format_manifest}.
 *
 * <p>No store replaces a file on a condition, so a slow writer can put an old list over a new one.
 * Each writer therefore looks at the log after it has written, and writes again if that has moved
 * on.
 */
public final class SymlinkManifests {
  private static final String FILE = "manifest";
  private static final Pattern ESCAPED =
      Pattern.compile("[\\x00-\\x1F\\x7F\"#%'*/:=?\\\\{\\[\\]^]");
  private static final int MAX_ROUNDS = 20;

  private final LogState state;
  private final TableRoot root;

  private SymlinkManifests(LogState state) {
    this.state = state;
    this.root = state.root();
  }

  /** Brings every manifest up to date, if the table asks for them. */
  public static void refresh(TableLog log, LogState state) {
    write(log, state, null);
  }

  /** Brings up to date those that a commit has changed. */
  static void update(TableLog log, LogState state, Change change) {
    if (!isWanted(state)) {
      return;
    }
    if (!change.all(Metadata.class).isEmpty() || !hasAny(state.root())) {
      refresh(log, state);
      return;
    }
    SymlinkManifests manifests = new SymlinkManifests(state);
    Set<String> touched = new HashSet<>();
    change
        .all(AddFile.class)
        .forEach(file -> touched.add(manifests.pathOf(file.partitionValues())));
    change
        .removed()
        .forEach(file -> touched.add(manifests.pathOf(file.asAdded().partitionValues())));
    write(log, state, touched);
  }

  private static boolean isWanted(LogState state) {
    return state.metadata().isEnabled(TableProperties.SYMLINK_MANIFESTS);
  }

  private static boolean hasAny(TableRoot root) {
    boolean[] found = {false};
    root.list(
        TableRoot.MANIFESTS,
        "",
        first -> {
          found[0] = true;
          return false;
        });
    return found[0];
  }

  /** Writes the manifests at some paths, or with null all of them. */
  private static void write(TableLog log, LogState from, @Nullable Set<String> paths) {
    LogState state = from;
    for (int round = 0; isWanted(state) && (paths == null || !paths.isEmpty()); round++) {
      if (round == MAX_ROUNDS) {
        Warnings.warn(
            "Other writers kept overtaking the symlink manifests of "
                + state.root()
                + ", so one may be out of date until the next commit to its partition.");
        return;
      }
      new SymlinkManifests(state).write(paths);
      LogState latest = log.latest();
      if (latest.isSameCommitAs(state)) {
        return;
      }
      state = latest;
    }
  }

  private void write(@Nullable Set<String> paths) {
    Map<String, List<String>> lists = new TreeMap<>();
    (paths == null ? stored(TableRoot.MANIFESTS) : paths.stream())
        .forEach(path -> lists.put(path, new ArrayList<>()));
    if (state.metadata().partitionColumns().isEmpty()) {
      lists.put(pathOf(Map.of()), new ArrayList<>());
    }
    FileProjection projection =
        FileProjection.FILES_WITHOUT_STATISTICS.inPartitions(
            values -> paths == null || paths.contains(pathOf(values)));
    try (Stream<AddFile> files = state.files(projection)) {
      files.forEach(
          file ->
              lists
                  .computeIfAbsent(pathOf(file.partitionValues()), path -> new ArrayList<>())
                  .add(lineOf(file)));
    }
    lists.forEach(this::write);
  }

  private void write(String path, List<String> lines) {
    Deleter deleter = root.deleter();
    if (root.isLocal()) {
      // Hadoop would hold the new content against the checksum that it made of the old.
      deleter.delete(
          path.substring(0, path.length() - FILE.length()) + "." + FILE + ".crc",
          Deleter.Reason.OWN_RECORD);
    }
    if (lines.isEmpty()
        && !(state.metadata().partitionColumns().isEmpty() && path.equals(pathOf(Map.of())))) {
      deleter.delete(path, Deleter.Reason.OWN_RECORD);
    } else {
      deleter.writeRecord(
          path,
          Content.of(
              lines.stream()
                  .sorted()
                  .map(line -> line + "\n")
                  .collect(Collectors.joining())
                  .getBytes(UTF_8)));
    }
  }

  private Stream<String> stored(String folder) {
    return root.list(folder).stream()
        .flatMap(
            entry ->
                entry.kind() == Entry.Kind.FOLDER
                    ? stored(entry.path())
                    : Stream.of(entry.path()).filter(path -> entry.name().equals(FILE)));
  }

  /** Returns a file's place as Hadoop spells it: whole, and not escaped. */
  private String lineOf(AddFile file) {
    if (file.deletionVector() != null || state.columnMapping() != ColumnMapping.NONE) {
      throw new TidelogException(
          ErrorCode.UNSUPPORTED_FEATURE,
          "A symlink manifest cannot describe the deletion vectors or mapped columns of "
              + root
              + ". Unset "
              + TableProperties.SYMLINK_MANIFESTS
              + ".");
    }
    String path = root.paths().plain(file.path());
    if (LogPaths.isOutside(path)) {
      return path.startsWith("/") ? "file:" + path : path;
    }
    URI table = root.store().root();
    return table.getScheme()
        + ":"
        + (table.getAuthority() == null ? "" : "//" + table.getAuthority())
        + table.getPath()
        + path;
  }

  private String pathOf(Map<String, @Nullable String> partition) {
    StringBuilder path = new StringBuilder(TableRoot.MANIFESTS).append('/');
    for (String column : state.metadata().partitionColumns()) {
      String value = PartitionValues.text(partition, column);
      path.append(escape(column))
          .append('=')
          .append(value == null ? PartitionValues.NULL_IN_FOLDER : escape(value))
          .append('/');
    }
    return path + FILE;
  }

  /** Escapes exactly as Hive does, since the readers look a partition's manifest up by name. */
  private static String escape(String text) {
    return ESCAPED
        .matcher(text)
        .replaceAll(
            found ->
                "%" + HexFormat.of().withUpperCase().toHexDigits((byte) found.group().charAt(0)));
  }

  /**
   * Deletes the manifests of partitions that are gone, where they were generated once and are not
   * kept up to date.
   */
  public static void removeStale(LogState state) {
    SymlinkManifests manifests = new SymlinkManifests(state);
    Set<String> stale =
        manifests.stored(TableRoot.MANIFESTS).collect(Collectors.toCollection(TreeSet::new));
    if (isWanted(state) || stale.isEmpty() || state.metadata().partitionColumns().isEmpty()) {
      return;
    }
    try (Stream<AddFile> files = state.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      files.forEach(file -> stale.remove(manifests.pathOf(file.partitionValues())));
    }
    stale.forEach(path -> manifests.write(path, List.of()));
  }
}
