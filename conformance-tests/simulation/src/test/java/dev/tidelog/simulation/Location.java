package dev.tidelog.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.json.JsonObject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** One of the two sites of an operator run: its volume, and what the model knows to be in it. */
final class Location implements Volume.Observer {
  private static final String MANIFEST = "_tidelog/replica.json";

  final String name;
  final Volume volume;

  /** The commits that are there now. */
  final NavigableMap<Long, Catalog.LogEntry> commits = new TreeMap<>();

  /** How many changes the volume has seen, and how many of them took a file's content away. */
  long changes;

  long removals;

  /** The oldest version that has ever had an edited commit here. */
  long oldestEdit = Long.MAX_VALUE;

  /** The version up to which the last copy to here is known to have got. */
  long settled = -1;

  private final Catalog catalog;
  final NavigableMap<Long, Revision> checkpoints = new TreeMap<>();

  /** The revision that each version number last had here, even if its commit is gone. */
  private final Map<Long, Revision> lastSeen = new HashMap<>();

  private final Set<String> paths = new HashSet<>();

  /** The numbers whose commits damage took, and those of them that a writer has used again. */
  final Set<Long> lost = new HashSet<>();

  private final Set<Long> reused = new HashSet<>();
  private boolean replica;

  Location(World world, Catalog catalog, StoreKind kind, String name) {

    this.catalog = catalog;
    this.name = name;
    this.volume = new Volume(world, kind, name);
    volume.observe(this);
  }

  String uri() {
    return volume.root().toString();
  }

  boolean isReplica() {
    return replica;
  }

  /** Tells whether the last copy to here began with a full comparison, and did not finish. */
  boolean hasUnfinishedCopy() {
    return settled < 0 && volume.has(MANIFEST);
  }

  boolean hasTable() {
    return head() != Revision.NONE;
  }

  /** Returns the newest revision that a checkpoint, or a commit that parses, stands for. */
  Revision head() {
    Revision newest = checkpoints.isEmpty() ? Revision.NONE : checkpoints.lastEntry().getValue();
    for (Catalog.LogEntry commit : commits.tailMap(newest.number(), true).values()) {
      newest = commit.condition() == Catalog.Condition.TORN ? newest : commit.revision();
    }
    return newest;
  }

  /** Returns the highest number that a commit or a checkpoint has, whole or not. */
  long newestNumber() {
    return Math.max(head().number(), commits.isEmpty() ? -1 : commits.lastKey());
  }

  Optional<Revision> revisionAt(long number) {
    return Optional.ofNullable(commits.get(number))
        .map(Catalog.LogEntry::revision)
        .or(() -> Optional.ofNullable(checkpoints.get(number)));
  }

  /** Tells whether a revision is in this site's history, even if its commit is torn. */
  boolean has(Revision revision) {
    return revisionAt(newestNumber()).orElseGet(this::head).includes(revision)
        || head().includes(revision);
  }

  boolean hasGoodCommitOf(Revision revision) {
    return new Catalog.LogEntry(revision, Catalog.Condition.GOOD)
        .equals(commits.get(revision.number()));
  }

  NavigableSet<Long> checkpointVersions() {
    return checkpoints.navigableKeySet();
  }

  /** Returns the files of a revision that are missing here, or have other content. */
  Map<String, RowFile> harmedFiles(Revision revision) {
    Map<String, RowFile> harmed = new TreeMap<>(revision.files);
    harmed.entrySet().removeIf(file -> file.getValue().isIntactAt(volume, file.getKey()));
    return harmed;
  }

  @Override
  public void written(String path, Volume.Blob file, Operation by) {
    changes++;
    Optional<LogName> log = LogName.of(path);
    if (!paths.add(path) && (log.isPresent() || path.endsWith(".parquet"))) {
      removals++;
    }
    if (path.equals(MANIFEST)) {
      JsonObject manifest = Version.parse(new String(file.bytes, UTF_8));
      replica = manifest.text("source") != null;
      settled = requireNonNull(manifest.number("settledVersion"));
    } else if (log.isPresent() && log.get().isCommit()) {
      long number = log.get().version();
      Catalog.LogEntry commit =
          catalog.logFile(path, file.bytes).orElseGet(() -> newCommit(number, path, file, by));
      commits.put(number, commit);
      // A torn commit no longer shows that its number once stood for another.
      catalog.gapWasFilled |=
          commit.condition() == Catalog.Condition.TORN && reused.contains(number);
      if (commit.condition() == Catalog.Condition.EDITED) {
        oldestEdit = Math.min(oldestEdit, number);
      }
      lastSeen.put(number, commit.revision());
    } else if (log.isPresent()) {
      long number = log.get().version();
      Revision revision =
          catalog
              .logFile(path, file.bytes)
              .map(Catalog.LogEntry::revision)
              .orElse(lastSeen.getOrDefault(number, head().at(number)));
      catalog.addLogFile(path, file.bytes, revision, Catalog.Condition.GOOD);
      checkpoints.put(number, revision);
      lastSeen.putIfAbsent(number, revision);
    }
  }

  @Override
  public void deleted(String path, Volume.Blob file, Operation by) {
    changes++;
    paths.remove(path);
    replica &= !path.equals(MANIFEST);
    removals += path.startsWith("_tidelog/") ? 0 : 1;
    LogName.of(path)
        .ifPresent(log -> (log.isCommit() ? commits : checkpoints).remove(log.version()));
    // With that commit goes the last sign that the number once stood for another.
    catalog.gapWasFilled |=
        LogName.of(path)
            .filter(log -> log.isCommit() && reused.contains(log.version()))
            .isPresent();
  }

  private Catalog.LogEntry newCommit(long number, String path, Volume.Blob file, Operation by) {
    catalog.gapWasFilled |=
        (catalog.logWasDamaged && number <= newestNumber())
            || (replica && lost.contains(number) && number <= settled);
    if (lost.remove(number)) {
      reused.add(number);
    }
    Revision parent =
        revisionAt(number - 1).orElse(lastSeen.getOrDefault(number - 1, Revision.NONE));
    by.versions.add(number);
    return catalog.addLogFile(
        path, file.bytes, catalog.revise(parent, file, volume, by), Catalog.Condition.GOOD);
  }

  @Override
  public String toString() {
    return name;
  }
}
