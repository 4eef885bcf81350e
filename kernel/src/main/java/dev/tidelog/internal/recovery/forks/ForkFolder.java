package dev.tidelog.internal.recovery.forks;

import dev.tidelog.data.Rows;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.scan.ForkChanges;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.StoreProvider;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.stream.Stream;

/** One folder under {@code _tidelog/forks} that holds some of a log. */
public final class ForkFolder {
  private final TableRoot table;
  private final SetAsideFolder folder;
  private final LogListing listing;

  private ForkFolder(TableRoot table, SetAsideFolder folder) {
    this.table = table;
    this.folder = folder;
    try (TableRoot view = open()) {
      this.listing = CommitLog.of(view).list();
    }
  }

  /**
   * Returns a table's forks, oldest first. A resync that was cut short and run again leaves one
   * fork in two folders, of which only the fuller counts.
   */
  public static List<ForkFolder> in(TableRoot table) {
    List<ForkFolder> forks = new ArrayList<>();
    for (Entry entry : table.list(SetAsideFolder.FORKS.replaceFirst("/$", ""))) {
      if (entry.kind() == Entry.Kind.FOLDER) {
        ForkFolder fork = new ForkFolder(table, new SetAsideFolder(entry.path()));
        if (fork.listing.latestVersion() >= 0
            && forks.stream().noneMatch(older -> older.includes(fork))) {
          forks.removeIf(fork::includes);
          forks.add(fork);
        }
      }
    }
    return forks;
  }

  public SetAsideFolder folder() {
    return folder;
  }

  public VersionRange versions() {
    long first = listing.commits().isEmpty() ? Long.MAX_VALUE : listing.commits().firstKey();
    return new VersionRange(
        listing.checkpoints().stream().mapToLong(Checkpoint::version).reduce(first, Math::min),
        listing.latestVersion());
  }

  /** Reads the changes of some of the fork's versions. */
  public Rows changes(VersionRange wanted) {
    TableRoot view = open();
    try {
      return changes(view, wanted);
    } catch (RuntimeException e) {
      view.close();
      throw e;
    }
  }

  private Rows changes(TableRoot view, VersionRange wanted) {
    CommitLog log = CommitLog.of(view);
    long first = versions().first();
    Optional<ForkBase> recorded =
        ForkBase.read(table, folder).or(() -> tableAt(first - 1).map(ForkBase::of));
    ForkBase base = recorded.orElse(ForkBase.NONE);
    List<AddFile> carried = new ArrayList<>();
    if (base.version() != first - 1 || !listing.commits().containsKey(first)) {
      base =
          listing.checkpoints().isEmpty()
              ? guessedBase(first - 1)
              : fromCheckpoint(view, wanted, carried);
    }
    List<Action> before = new ArrayList<>(base.actions());
    List<Long> versions = new ArrayList<>();
    for (long version = base.version() + 1; version <= wanted.last(); version++) {
      if (!listing.commits().containsKey(version)) {
        Warnings.warn(
            "The fork "
                + folder.name()
                + " lacks the commit of version "
                + version
                + ", so its changes are left out.");
      } else if (version >= wanted.first()) {
        versions.add(version);
      } else {
        Findings.damageIn(keepDefinition(log, version, before));
      }
    }
    return new ForkChanges(log, this::timeOf, () -> adds(log))
        .rows(before, carried, base.version(), versions, view::close);
  }

  private static Runnable keepDefinition(CommitLog log, long version, List<Action> kept) {
    return () ->
        log.actions(version)
            .orElse(Stream.empty())
            .filter(action -> action instanceof Protocol || action instanceof Metadata)
            .forEach(kept::add);
  }

  /** The fork's first commits were cleaned up, so their net effect is all that can be shown. */
  private ForkBase fromCheckpoint(TableRoot view, VersionRange wanted, List<AddFile> carried) {
    // A protected checkpoint outlives the commits after it, and then only a later one has their
    // rows.
    Checkpoint checkpoint =
        listing.checkpoints().stream()
            .filter(
                each ->
                    each.version() == listing.latestVersion()
                        || listing.commits().containsKey(each.version() + 1))
            .findFirst()
            .orElse(listing.checkpoints().get(0));
    Warnings.warn(
        "The log of the fork %s starts at version %d. The rows that it held by then in files of its own show as inserted by that version."
            .formatted(folder.name(), checkpoint.version()));
    try (CheckpointReader reader = new CheckpointReader(view, checkpoint)) {
      if (wanted.contains(checkpoint.version())) {
        reader.forEachFileAction(
            action -> {
              String path = view.paths().plain(action.path());
              if (action instanceof AddFile add
                  && !LogPaths.isOutside(path)
                  && table.sizeOf(folder.placeOf(path)) >= 0) {
                carried.add(add);
              }
            });
      }
      return new ForkBase(checkpoint.version(), reader.tableActions());
    }
  }

  /** Release 0.1.0 recorded no base, and the table's log may have been cleaned past it since. */
  private ForkBase guessedBase(long version) {
    TableLog log = new TableLog(table);
    LogState oldest = log.at(log.earliestVersion());
    Warnings.warn(
        "Nothing shows which columns the fork %s started with, so those of version %d of the table are taken."
            .formatted(folder.name(), oldest.version()));
    return new ForkBase(version, ForkBase.of(oldest).actions());
  }

  private Stream<AddFile> adds(CommitLog log) {
    Stream<AddFile> shared =
        tableAt(versions().first() - 1).stream()
            .flatMap(state -> state.files(FileProjection.FILES_WITHOUT_STATISTICS));
    return Stream.concat(
        shared,
        listing.commits().keySet().stream()
            .flatMap(version -> log.actions(version).orElse(Stream.empty()))
            .filter(AddFile.class::isInstance)
            .map(AddFile.class::cast));
  }

  private CommitTime timeOf(long version, CommitInfo info) {
    Long stamp = info.inCommitTimestamp();
    if (stamp != null) {
      return new CommitTime(version, Instant.ofEpochMilli(stamp), TimestampSource.IN_COMMIT);
    }
    Entry commit = listing.commits().get(version);
    Instant modified =
        (commit != null ? commit : listing.checkpoints().get(0).parts().get(0)).modified();
    // An object store cannot keep a file's time when it is set aside.
    Long writers =
        folder.time().filter(moved -> !modified.isBefore(moved)).isPresent()
            ? info.timestamp()
            : null;
    return new CommitTime(
        version,
        writers == null ? modified.truncatedTo(ChronoUnit.MILLIS) : Instant.ofEpochMilli(writers),
        TimestampSource.FILE_TIME);
  }

  private Optional<LogState> tableAt(long version) {
    try {
      return version < 0 ? Optional.empty() : Optional.of(CommitLog.of(table).states().at(version));
    } catch (TidelogException e) {
      if (!LogErrors.isDamageOrLoss(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private boolean includes(ForkFolder other) {
    NavigableMap<Long, Entry> theirs = other.listing.commits();
    return !theirs.isEmpty()
        && listing.commits().keySet().containsAll(theirs.keySet())
        && theirs.values().stream()
            .map(Entry::path)
            .allMatch(
                path ->
                    table
                        .sha256(folder.placeOf(path))
                        .equals(table.sha256(other.folder.placeOf(path))));
  }

  private TableRoot open() {
    URI location = table.store().root();
    StoreProvider others = table.environment().stores();
    return new TableRoot(
        location,
        table
            .environment()
            .withStores(
                root ->
                    root.equals(location)
                        ? new ForkStore(table.store(), folder)
                        : others.open(root)));
  }
}
