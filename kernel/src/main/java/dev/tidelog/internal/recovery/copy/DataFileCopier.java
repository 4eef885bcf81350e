package dev.tidelog.internal.recovery.copy;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.reachability.PathSet;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.recovery.FileCopy;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.TableFolders;
import dev.tidelog.internal.recovery.audit.VersionSet;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.FindingCode;
import dev.tidelog.recovery.Severity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries the files that commits need to the replica, in batches, and judges those that the source
 * lacks.
 */
final class DataFileCopier {

  private record Item(NeededFile file, long version) {}

  private final TableContext source;
  private final TableRoot replica;
  private final CopySettings settings;
  private final ReplicaStatus status;
  private final CopyTally tally;
  private final Materializer materializer;
  private final Map<String, Item> waiting = new LinkedHashMap<>();

  private final Map<Long, PathSet> namedInReplica = new HashMap<>();
  private final VersionSet vacuumed = new VersionSet();
  private @Nullable Boolean logOnly;
  private @Nullable Reachability live;
  private long liveAt = -1;

  DataFileCopier(
      TableContext source,
      TableRoot replica,
      CopySettings settings,
      ReplicaStatus status,
      CopyTally tally) {
    this.source = source;
    this.replica = replica;
    this.settings = settings;
    this.status = status;
    this.tally = tally;
    this.materializer =
        new Materializer(
            source.root(),
            replica,
            settings,
            tally,
            (file, version, outcome) -> judge(new Item(file, version), outcome));
  }

  /** Returns the queue for files outside the replica, which {@link #send} empties too. */
  Materializer materializer() {
    return materializer;
  }

  /** Queues a file, and sends the batch if that fills it. Returns whether it did. */
  boolean add(NeededFile file, long version) {
    if (file.isUnsafe()) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "Version "
              + version
              + " of "
              + source.root()
              + " names '"
              + file.path()
              + "' as a "
              + file.role()
              + ", and copying that would write among the replica's own records. Run Recovery.check on the source.");
    }
    if (file.absolute() && !materializer.isOn()) {
      tally.warnings.add(
          FindingCode.FILE_EXTERNAL, Severity.WARNING, () -> external(file, version));
    }
    if (file.isOutside()
        || Boolean.TRUE.equals(logOnly)
        || waiting.putIfAbsent(file.path(), new Item(file, version)) != null) {
      return false;
    }

    if (waiting.size() < settings.work().batchSize()) {
      return false;
    }
    send();
    return true;
  }

  /**
   * Returns once every queued file is durable in the replica, or is known to have been vacuumed.
   */
  void send() {
    materializer.send();
    List<Item> items = List.copyOf(waiting.values());
    List<FileCopy.Result> results = new ArrayList<>();
    settings
        .work()
        .copy(
            items.stream().map(this::copyOf).toList(),
            result -> {
              results.add(result);
              tally.count(result);
              tally.tell();
            });
    // Only now, so that a batch that was cut off is not taken for sent.
    waiting.clear();
    for (int i = 0; i < items.size(); i++) {
      FileCopy.Outcome outcome = results.get(i).outcome();
      if (outcome == FileCopy.Outcome.DAMAGED_AT_SOURCE
          || (outcome == FileCopy.Outcome.MISSING_AT_SOURCE && !isLogOnly())) {
        judge(items.get(i), outcome);
      }
    }
  }

  /**
   * Tells whether a version adds a file that the source has vacuumed, so that it cannot be read.
   */
  boolean lacksFilesOf(long version) {
    return vacuumed.contains(version);
  }

  private FileCopy copyOf(Item item) {
    NeededFile file = item.file();
    FileCopy.Mode mode;

    if (!file.hasUniqueName() && isNewToTheReplica(item)) {
      // A fork or a failed write may have left another file under a name such as batch-1.parquet.
      mode = FileCopy.Mode.UNLESS_SAME_CONTENT;
    } else if (status.manifest().map(ReplicaManifest::source).isPresent()) {
      mode = FileCopy.Mode.UNLESS_SAME_SIZE;
    } else {
      mode = FileCopy.Mode.UNLESS_SAME_CHECKSUM;
    }
    return new FileCopy(file.path(), file.size(), file.sha256(), mode, tally.replaced);
  }

  /** A file that the replica already reads must not give way to one that may be damaged. */
  private boolean isNewToTheReplica(Item item) {
    long latest = status.replica().latestVersion();
    long version = Math.min(item.version(), latest);
    return (item.version() > latest || status.amended().containsKey(version))
        && !namedInReplica
            .computeIfAbsent(version, this::namedInReplica)
            .contains(item.file().path());
  }

  private PathSet namedInReplica(long version) {
    PathSet paths = new PathSet();
    if (status.amended().containsKey(version)) {
      Findings.damageIn(() -> Reachability.visitCommit(replica, version, paths::add));
    }
    if (version >= 0 && version == status.replica().latestVersion()) {
      new TableLog(replica)
          .newestSound()
          .ifPresent(
              state -> Findings.damageIn(() -> Reachability.visitVersion(state, paths::add)));
    }
    return paths;
  }

  private void judge(Item item, FileCopy.Outcome outcome) {
    NeededFile file = item.file();
    boolean missing = outcome == FileCopy.Outcome.MISSING_AT_SOURCE;
    boolean needed = isLive(file.path());
    if (missing && !needed) {
      vacuumed.add(item.version());
      return;
    }
    String fault =
        "The "
            + file.role()
            + " "
            + source.root().describe(file.path())
            + " of version "
            + item.version()
            + (missing
                ? " is missing."
                : " does not have the size or checksum that the log records.");
    if (needed && !settings.has(CopySettings.Option.SKIP_DAMAGED_FILES)) {
      throw new SourceDamaged(item.version(), fault);
    }
    tally.warnings.add(
        Findings.warning(
            missing ? FindingCode.FILE_MISSING : FindingCode.FILE_ALTERED,
            file.path(),
            item.version(),
            fault + " It was not copied.",
            "Repair the source from a healthy copy, then repair the replica from the source."));
  }

  /** A file that has gone was vacuumed, unless the source's latest version still needs it. */
  private boolean isLive(String path) {
    if (live != null && !live.contains(path)) {
      return false;
    }
    LogState latest = settings.goal(source);
    if (live == null || latest.version() != liveAt) {
      live = Reachability.of(latest);
      liveAt = latest.version();
    }
    return live.contains(path);
  }

  /**
   * A log that was exported without its data is copied as it is, unless that would break a real
   * replica.
   */
  private boolean isLogOnly() {
    if (logOnly == null) {
      logOnly =
          TableFolders.holdsOnlyALog(source.root())
              && TableFolders.holdsOnlyALog(replica)
              && !needsNothingItLacks();
      if (logOnly) {
        tally.warnings.add(
            Findings.warning(
                FindingCode.FILE_MISSING,
                null,
                -1,
                source.root() + " holds a log and no data file at all, so only the log was copied.",
                "If the table should have data, run Recovery.check on the source."));
      }
    }
    return logOnly;
  }

  /** A table that was emptied and vacuumed has no data either, but then it needs none. */
  private boolean needsNothingItLacks() {
    try (Stream<AddFile> files =
        settings.goal(source).files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      return files
          .findFirst()
          .map(add -> NeededFile.data(add, source.root().paths()))
          .filter(file -> !file.isOutside() && source.root().stat(file.path()).isEmpty())
          .isEmpty();
    }
  }

  private Finding external(NeededFile file, long version) {
    return Findings.warning(
        FindingCode.FILE_EXTERNAL,
        source.root().describe(file.path()),
        version,
        "The log names this "
            + file.role()
            + " by an absolute path, or one outside the table, so the replica still depends on that place for it.",
        "Copy with Replication.withMaterialize.");
  }
}
