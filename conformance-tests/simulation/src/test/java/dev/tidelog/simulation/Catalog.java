package dev.tidelog.simulation;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Every commit, checkpoint and data file that an operator run has made, by content. A file is thus
 * recognized wherever a command puts it. The catalog also records which damage has been done.
 */
final class Catalog {
  /** What a commit file is, compared with what its writer wrote. */
  enum Condition {
    GOOD,
    EDITED,
    TORN
  }

  record LogEntry(Revision revision, Condition condition) {}

  /**
   * What the running command was asked to do to the rows.
   *
   * @param mayDrop given the version that the command builds on, the rows that it may remove
   */
  record Request(Set<Long> adds, Function<Revision, List<Long>> mayDrop) {
    static final Request NO_CHANGE = new Request(Set.of(), parent -> List.of());
  }

  private record Key(String path, ByteBuffer bytes) {}

  private final World world;
  private final Map<Key, LogEntry> logFiles = new HashMap<>();
  private final Map<ByteBuffer, RowFile> dataFiles = new HashMap<>();

  /** The rows whose add action an edit took out of a commit. */
  final Set<Long> editedAway = new TreeSet<>();

  /** The rows in files whose name the other site has given to another file. */
  final Set<Long> rivalRows = new TreeSet<>();

  /** The versions whose edit the operator has asked to accept. */
  final Set<Long> accepted = new TreeSet<>();

  /** The rows that the running erasure may destroy, even where they are set aside. */
  final Set<Long> erased = new TreeSet<>();

  Request request = Request.NO_CHANGE;
  int damages;
  boolean logWasDamaged;

  /**
   * Whether a writer has put a commit where damage left a gap, or has taken the number of a lost
   * newest commit which was then cleaned up too. Nothing tells the two histories apart, and the
   * model no longer knows their rows.
   */
  boolean gapWasFilled;

  Catalog(World world) {
    this.world = world;
  }

  /** Tells whether each version that reads must give exactly the rows of its revision. */
  boolean knowsRows() {
    return !gapWasFilled && editedAway.isEmpty();
  }

  Optional<LogEntry> logFile(String path, byte[] bytes) {
    return Optional.ofNullable(logFiles.get(new Key(path, ByteBuffer.wrap(bytes))));
  }

  LogEntry addLogFile(String path, byte[] bytes, Revision revision, Condition condition) {
    LogEntry entry = new LogEntry(revision, condition);
    logFiles.put(new Key(path, ByteBuffer.wrap(bytes)), entry);
    return entry;
  }

  Optional<RowFile> dataFile(byte[] bytes) {
    return Optional.ofNullable(dataFiles.get(ByteBuffer.wrap(bytes)));
  }

  /** Works out the revision that a new commit makes, and holds it against the request. */
  Revision revise(Revision parent, Volume.Blob commit, Volume volume, Operation by) {
    Version version = parent.version.next(commit);
    List<Long> mayDrop = request.mayDrop().apply(parent);
    Map<String, RowFile> files = new TreeMap<>(parent.files);
    files.keySet().removeAll(version.removed());
    for (String path : version.added()) {
      Set<Long> rows = new TreeSet<>(parent.rowsIn(old -> isRewrittenTo(old, path, version)));
      if (!"OPTIMIZE".equals(version.info().text("operation"))) {
        mayDrop.forEach(rows::remove);
      }
      rows.addAll(request.adds());
      byte[] bytes = volume.file(path).map(file -> file.bytes).orElse(new byte[0]);
      files.put(
          path,
          parent
              .everNamed(path)
              .orElseGet(
                  () ->
                      dataFiles.computeIfAbsent(
                          ByteBuffer.wrap(bytes), unused -> new RowFile(bytes, rows))));
    }
    Set<Long> dropped = new TreeSet<>(parent.dropped);
    dropped.addAll(mayDrop);
    Revision revision = new Revision(version, Optional.of(parent), files, dropped);
    List<Long> rows = revision.rows();
    rows.forEach(dropped::remove);
    for (long row : parent.rows()) {
      world.require(
          !knowsRows() || rows.contains(row) || mayDrop.contains(row),
          Invariant.NO_ROW_IS_LOST,
          () -> by + " removed row " + row + " unasked, in " + revision);
      if (!rows.contains(row)) {
        dropped.add(row);
      }
    }
    return revision;
  }

  /** A rewrite makes one file of the files that it removes from a partition. */
  private static boolean isRewrittenTo(String old, String path, Version version) {
    return version.removed().contains(old) && Writer.dayOf(old).equals(Writer.dayOf(path));
  }
}
