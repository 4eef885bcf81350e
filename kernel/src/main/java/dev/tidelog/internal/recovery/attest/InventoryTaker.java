package dev.tidelog.internal.recovery.attest;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.FileProjection;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.UnseenCommits;
import dev.tidelog.internal.recovery.audit.Checker;
import dev.tidelog.internal.recovery.audit.LogInventory;
import dev.tidelog.internal.recovery.audit.VersionTimes;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.recovery.Depth;
import dev.tidelog.recovery.Finding;
import dev.tidelog.recovery.Severity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Takes the inventory of a table's latest version, which means reading every commit and every live
 * file.
 */
public final class InventoryTaker {
  private static final int AHEAD = 16;

  private InventoryTaker() {}

  /** Fails for a table that is damaged, since a signature would vouch for the damage. */
  public static Inventory take(TableContext table) {
    TableRoot root = table.root();
    table.log().latest().requireReadable();
    Checker.check(table, Depth.LOG).findings().stream()
        .filter(Finding::isError)
        .findFirst()
        .ifPresent(
            fault -> {
              throw damaged(root, ErrorCode.CORRUPT_LOG, fault.message());
            });
    LogInventory log = LogInventory.read(root);
    LogState head = log.files().states().at(log.latest(), log.listing()).requireReadable();
    UnseenCommits.in(head, Severity.WARNING).ifPresent(unseen -> Warnings.warn(unseen.message()));
    VersionTimes times = new VersionTimes(table, log);
    int unsealed = times.goingByFileTime().size();
    if (unsealed > 0) {
      Warnings.warn(
          "%d of the versions of %s go by their files' times, so a plain copy of it will fail the attestation. To make the times last, run Recovery.at(TABLE).adopt() first."
              .formatted(unsealed, root));
    }
    List<Inventory.Commit> commits =
        log.commits().values().stream()
            .map(commit -> commit(commit, times.of(commit.version()), log))
            .toList();
    Inventory inventory =
        new Inventory(
            head.metadata().id(),
            head.version(),
            TableProperties.logRetention(head.metadata()),
            Inventory.stateOf(head),
            commits,
            files(table, head));
    // Fails if the table was made anew meanwhile.
    table.log().latest();
    return inventory;
  }

  private static Inventory.Commit commit(
      CommitFacts commit, Optional<CommitTime> time, LogInventory log) {
    OptionalLong millis =
        time.stream().mapToLong(found -> found.timestamp().toEpochMilli()).findAny();
    long modified =
        requireNonNull(log.listing().commits().get(commit.version())).modified().toEpochMilli();
    boolean isRaised =
        time.filter(found -> found.timestampSource() == TimestampSource.FILE_TIME).isPresent()
            && modified < millis.getAsLong();
    return new Inventory.Commit(
        commit.version(), commit.sha256(), millis, isRaised ? OptionalLong.of(modified) : millis);
  }

  private static List<Inventory.LiveFile> files(TableContext table, LogState head) {
    TableRoot root = table.root();
    Map<String, NeededFile> needed = new TreeMap<>();
    try (Stream<AddFile> files = head.files(FileProjection.FILES_WITHOUT_STATISTICS)) {
      files.forEach(
          file -> {
            needed.put(Words.escapePath(file.path()), NeededFile.data(file, root.paths()));
            Optional.ofNullable(file.deletionVector())
                .ifPresent(
                    vector ->
                        vector
                            .path()
                            .ifPresent(
                                path ->
                                    needed.put(
                                        Words.escapePath(path),
                                        NeededFile.vector(vector, root.paths()).orElseThrow())));
          });
    }
    List<Inventory.LiveFile> files = new ArrayList<>();
    try (ReadAhead<Inventory.LiveFile> hashing =
        ReadAhead.map(
            root.environment().workers(),
            needed.entrySet().iterator(),
            AHEAD,
            file -> hash(table, file.getKey(), file.getValue()))) {
      hashing.forEachRemaining(files::add);
    }
    return files;
  }

  private static Inventory.LiveFile hash(TableContext table, String logPath, NeededFile file) {
    TableRoot root = table.root();
    long size = file.isUnsafe() ? -1 : root.sizeOf(file.path());
    Optional<String> hash = size < 0 ? Optional.empty() : root.sha256(file.path());
    String subject = "The " + file.role() + " " + root.describe(file.path());
    if (hash.isEmpty()) {
      throw Reachability.of(table.log().latest()).contains(file.path())
          ? damaged(root, ErrorCode.CORRUPT_DATA, subject + " is missing.")
          : new TidelogException(
              ErrorCode.VERSION_UNAVAILABLE,
              subject + " was vacuumed while the table was being attested. Attest it again.");
    }
    if ((file.size() >= 0 && size != file.size())
        || (file.sha256() != null && !file.sha256().equals(hash.get()))) {
      throw damaged(
          root,
          ErrorCode.CORRUPT_DATA,
          subject + " does not have the size or checksum that the log records.");
    }
    return new Inventory.LiveFile(logPath, size, hash.get());
  }

  private static TidelogException damaged(TableRoot root, ErrorCode code, String fault) {
    return new TidelogException(
        code,
        "%s is damaged, so it was not attested. %s Run Recovery.check on it, and mend it first."
            .formatted(root, fault));
  }
}
