package dev.tidelog.internal.recovery.copy;

import static java.util.Objects.requireNonNull;

import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogFile;
import dev.tidelog.internal.reachability.Reachability;
import dev.tidelog.internal.recovery.AcceptedEdits;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.FileCopy;
import dev.tidelog.internal.recovery.FileTimes;
import dev.tidelog.internal.recovery.Findings;
import dev.tidelog.internal.recovery.Lineage;
import dev.tidelog.internal.recovery.audit.Fork;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.time.CommitTimes;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/** Publishes the source's commits in a replica, byte for byte, and keeps its manifest. */
final class ReplicaLog {
  private final TableRoot source;
  private final CommitLog sourceLog;
  private final TableRoot replica;
  private final CommitLog replicaLog;
  private final ReplicaStatus status;
  private final boolean preview;
  private final CopyTally tally;

  private ReplicaManifest manifest;
  private Optional<ReplicaManifest> stored;

  ReplicaLog(
      TableRoot source,
      TableRoot replica,
      ReplicaStatus status,
      String tableId,
      CopySettings settings,
      CopyTally tally) {
    this.source = source;
    this.sourceLog = CommitLog.of(source);
    this.replica = replica;
    this.replicaLog = CommitLog.of(replica);
    this.status = status;
    this.preview = settings.has(CopySettings.Option.PREVIEW);
    this.tally = tally;

    this.stored = status.manifest();
    // A manifest that outlived its log says nothing of the next one.
    this.manifest =
        stored
            .filter(own -> own.tableId().equals(tableId) && status.replica().latestVersion() >= 0)
            .orElse(ReplicaManifest.blank(tableId));
  }

  /**
   * Marks the table as a replica with its source's lineage, and records the times that its commits
   * will not carry. Whatever the replica holds by now must be the source's.
   */
  void begin(CommitTimes times, Lineage lineage) {
    long lastEarly =
        Math.min(status.source().latestVersion(), times.enablement().firstVersion() - 1);
    long firstUnrecorded =
        status.settled() < 0 || manifest.times().isEmpty() ? 0 : manifest.times().lastKey() + 1;
    Map<Long, ReplicaManifest.RecordedTime> found = new TreeMap<>();
    if (firstUnrecorded <= lastEarly) {
      Set<Long> versions = sourceLog.list(firstUnrecorded, lastEarly).commits().keySet();
      for (CommitFacts commit : CommitFacts.readAll(source, versions).values()) {
        timeOf(commit, times)
            .ifPresent(
                millis ->
                    found.put(
                        commit.version(),
                        new ReplicaManifest.RecordedTime(millis, commit.sha256())));
      }
    }
    save(
        manifest
            .following(
                source.store().root().toString(),
                status.replica().latestVersion(),
                status.source().latestVersion())
            .settledAt(status.settled())
            .withTimes(found));
    if (!preview && lineage.isReadable() && !lineage.equals(Lineage.of(replica, stored))) {
      lineage.write(replica);
    }
    found.forEach(
        (version, time) -> {
          if (!preview && replicaLog.has(version)) {
            FileTimes.set(replica, version, time.millis());
          }
        });
  }

  /** A file time that was recorded once stands: it is the source's that can be lost later. */
  private Optional<Long> timeOf(CommitFacts commit, CommitTimes times) {
    Optional<CommitTime> time = times.find(commit.version());
    ReplicaManifest.RecordedTime recorded = manifest.times().get(commit.version());
    boolean keeps =
        recorded != null
            && time.filter(own -> own.timestampSource() == TimestampSource.SEALED).isEmpty()
            && (recorded.commitSha256().equals(commit.sha256())
                || status.amended().containsKey(commit.version()));
    return keeps
        ? Optional.of(requireNonNull(recorded).millis())
        : time.map(own -> own.timestamp().toEpochMilli());
  }

  /**
   * A source that was a replica itself has holes, which are gaps here too once what precedes them
   * comes.
   */
  void inheritHoles(List<VersionRange> holes) {
    for (VersionRange hole : holes) {
      Long held = status.replica().commits().ceilingKey(hole.first());
      long last = held == null ? hole.last() : Math.min(hole.last(), held - 1);
      if (held != null
          && last >= hole.first()
          && status.commits().lowerKey(hole.first()) != null
          && !manifest.isHole(hole.first())) {
        recordHole(new VersionRange(hole.first(), last));
      }
    }
  }

  void recordHole(VersionRange hole) {
    save(manifest.withHole(hole));
  }

  void settle(long version) {
    save(manifest.settledAt(version));
  }

  /** Stops a copy whose replica was promoted since it began. */
  void requireStillAReplica() {
    Long promoted = ReplicaManifest.read(replica).map(ReplicaManifest::promotedMillis).orElse(null);
    if (promoted != null
        && !promoted.equals(stored.map(ReplicaManifest::promotedMillis).orElse(null))) {
      throw Roles.promoted(replica);
    }
  }

  /** Publishes a commit whose files are in place, unless the replica has it. */
  void publish(CommitFacts commit) {
    publish(commit, () -> sourceLog.open(commit.version()));
  }

  /** Does the same, given the way to the commit's bytes. */
  void publish(CommitFacts commit, Supplier<Optional<InputStream>> bytes) {
    long version = commit.version();
    String path = replicaLog.pathOf(version);
    boolean present = status.replica().commits().containsKey(version);
    if (present && !isAmended(commit)) {
      return;
    }
    long[] size = {0};
    Content content = out -> size[0] = transfer(commit, bytes.get(), out);
    if (preview) {
      size[0] = sourceLog.stat(version).map(Entry::size).orElse(0L);
    } else if (present) {
      keepFilesThatOnlyWeName(version);
      replica
          .deleter()
          .replace(path, content, requireNonNull(tally.replaced))
          .ifPresent(tally.setAside::add);
    } else if (!replica.createIfAbsent(path, content) && !holds(commit)) {
      throw Roles.forked(source, replica, new Fork(version, Fork.Cause.COMMITS_DIFFER));
    }
    tally.copied(size[0]);
    ReplicaManifest.RecordedTime time = manifest.times().get(version);
    if (time != null && !preview) {
      FileTimes.set(replica, version, time.millis());
    }
  }

  /** Sets aside what was derived from commits that have been amended since, to be copied anew. */
  void dropOutdated() {
    Long first =
        status
            .amended()
            .ceilingKey(status.commits().isEmpty() ? Long.MAX_VALUE : status.commits().firstKey());
    if (first == null || preview) {
      return;
    }
    for (LogFile file : status.replica().derivedFiles()) {
      String path = file.path();
      Optional<String> wanted =
          DerivedFiles.lastVersion(file) < first ? Optional.empty() : source.sha256(path);
      if (DerivedFiles.lastVersion(file) < first || wanted.equals(replica.sha256(path))) {
        continue;
      }
      if (wanted.isPresent()) {
        tally.count(
            new FileCopy(path, -1, null, FileCopy.Mode.ALWAYS, tally.replaced)
                .run(source.store(), replica.store()));
      } else {
        replica
            .deleter()
            .setAside(path, requireNonNull(tally.replaced))
            .ifPresent(tally.setAside::add);
      }
    }
  }

  /** Records the amendments, last, so that an interrupted copy takes them up again. */
  void acceptAmendments() {
    if (!status.amended().isEmpty() && !preview) {
      AcceptedEdits.of(replica).with(status.amended()).write(replica);
    }
  }

  /** A fix may drop a file from a commit, and then no log would name that file's rows. */
  private void keepFilesThatOnlyWeName(long version) {
    Set<String> paths = new TreeSet<>();
    Findings.damageIn(() -> Reachability.visitCommit(replica, version, paths::add));
    Reachability.visitCommit(source, version, paths::remove);
    paths.removeIf(LogPaths::isOutside);
    paths.forEach(
        path ->
            replica
                .deleter()
                .keep(path, requireNonNull(tally.replaced))
                .ifPresent(tally.setAside::add));
  }

  private boolean isAmended(CommitFacts commit) {
    return commit.sha256().equals(status.amended().get(commit.version())) && !holds(commit);
  }

  private boolean holds(CommitFacts commit) {
    return replicaLog.sha256(commit.version()).filter(commit.sha256()::equals).isPresent();
  }

  /** Only the bytes whose files were copied may be published. */
  private long transfer(CommitFacts commit, Optional<InputStream> bytes, OutputStream out)
      throws IOException {
    MessageDigest digest = Sha256.start();
    try (InputStream in = new DigestInputStream(bytes.orElseThrow(SourceMoved::new), digest)) {
      long size = in.transferTo(out);
      if (!Sha256.finish(digest).equals(commit.sha256())) {
        throw new SourceMoved();
      }
      return size;
    }
  }

  private void save(ReplicaManifest changed) {
    manifest = changed;
    if (!preview && !stored.equals(Optional.of(changed))) {
      requireStillAReplica();
      changed.write(replica);
      stored = Optional.of(changed);
    }
  }
}
