package dev.tidelog.internal.follow;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.Commit;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.Cursor;
import dev.tidelog.history.TimeBound;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.CatalogRules;
import dev.tidelog.internal.log.CommitFile;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.log.TableLog;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.rows.SchemaFields;
import dev.tidelog.internal.scan.NetChanges;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.time.Timeline;
import dev.tidelog.schema.FieldMetadata;
import dev.tidelog.schema.Schema;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A follower's place in a log. It moves only when a step has been read and confirmed. */
public final class LogPosition {
  private final TableContext table;
  private final TableLog log;
  private final TableRoot root;

  /** The last version that was given out, once it has been found in this log. */
  private @Nullable LogState state;

  private @Nullable Cursor cursor;
  private final @Nullable Instant since;

  /** The latest version when it was last asked for. Up to there, no step needs to ask again. */
  private @Nullable LogState head;

  /** Starts after a cursor, or else at a time, or else with a snapshot. */
  public LogPosition(TableContext table, @Nullable Cursor cursor, @Nullable Instant since) {
    this.table = table;
    this.log = table.log();
    this.root = table.root();
    this.cursor = cursor;
    this.since = since;
  }

  public Optional<Cursor> cursor() {
    return Optional.ofNullable(cursor);
  }

  /**
   * Tells whether the cursor has been found in this table, which a lagging replica may not show
   * yet.
   */
  public boolean isFound() {
    return state != null;
  }

  /** Reads the next step, and does not move. The result is empty if there is nothing new. */
  public Optional<Step> peek() {
    if (head == null || state == null || state.version() >= head.version()) {
      head = CatalogRules.requireCurrent(log.latest().requireReadable());
    }
    LogState latest = head;
    try {
      if (cursor == null) {
        return since == null ? Optional.of(snapshot(latest)) : firstSince(since, latest);
      }
      if (state == null || (state.version() >= latest.version() && !state.isSameCommitAs(latest))) {
        state = null;
        state = find(cursor, latest).orElse(null);
      }
      return state == null || state.version() >= latest.version()
          ? Optional.empty()
          : Optional.of(after(state, cursor, latest));
    } catch (RuntimeException failure) {
      head = null;
      throw failure;
    }
  }

  public void moveTo(Step step) {
    state = step.state();
    cursor = step.cursor();
  }

  private Step snapshot(LogState latest) {
    Cursor at = cursorOf(latest);
    CommitTime time = timeOf(latest.version(), latest.commitInfo(), latest);
    return new Step(
        latest,
        at,
        Timeline.describe(time, latest.commitInfo()),
        true,
        false,
        () -> NetChanges.allRows(latest, "insert", time),
        Optional.empty());
  }

  private Optional<Step> firstSince(Instant time, LogState latest) {
    if (time.isAfter(timeOf(latest.version(), latest.commitInfo(), latest).timestamp())) {
      if (time.isAfter(root.environment().clock().instant())) {
        throw new TidelogException(
            ErrorCode.TIME_AFTER_LATEST,
            "A follower cannot start at "
                + time
                + ", which is in the future. Give a time that has passed.");
      }
      cursor = cursorOf(latest);
      state = latest;
      return Optional.empty();
    }
    long version = table.timeline().resolve(time, TimeBound.AT_OR_AFTER).version();
    LogState first = log.at(version).requireReadable();
    NetChanges changes =
        new NetChanges(log, log.commits().actions(version).orElseThrow(() -> fellBehind(version)));
    LogState before = version > log.earliestVersion() ? log.at(version - 1) : first;
    if (!first.stillHolds()) {
      throw fellBehind(version);
    }
    return Optional.of(step(before, first, changes, log.latest()));
  }

  /** Finds a cursor's version. The result is empty on a replica that has yet to receive it. */
  private Optional<LogState> find(Cursor wanted, LogState latest) {
    long version = wanted.version();
    if (version > latest.version() || (version == latest.version() && latest.mark().isEmpty())) {
      if (latest.replicaOf().isPresent()) {
        return Optional.empty();
      } else if (version > latest.version()) {
        throw diverged(wanted, "the table ends at version " + latest.version());
      }
    }
    Optional<String> hash = log.commits().sha256(version);
    boolean isSame = hash.filter(found -> cursorOf(version, found).equals(wanted)).isPresent();
    // A file before the start of the log can be a stalled writer's, and says nothing.
    if (!isSame && (hash.isEmpty() || version < log.earliestVersion())) {
      throw missing(version);
    } else if (!isSame) {
      throw diverged(wanted, "that version is another commit here");
    }
    LogState found = log.at(version).requireReadable();
    if (!cursorOf(found).equals(wanted)) {
      throw fellBehind(version);
    }
    return Optional.of(found);
  }

  private Step after(LogState before, Cursor at, LogState latest) {
    long version = before.version() + 1;
    Optional<CommitFile> file = CommitFile.fetch(log.commits(), version);
    Optional<NetChanges> changes =
        file.flatMap(CommitFile::actions).map(actions -> new NetChanges(log, actions));
    Optional<CommitMark> mark =
        file.map(CommitFile::mark).filter(seen -> seen.sha256().isPresent());
    // Checked last. Cleanup deletes oldest first and a resync newest first, so while the commit
    // before stands, this one followed it.
    if (changes.isEmpty()
        || mark.isEmpty()
        || !before.stillHolds()
        || !(mark.get().isWhole() || mark.get().stillHolds())) {
      state = null;
      LogState now = log.latest();
      if (find(at, now).isEmpty() || now.version() < version || log.commits().has(version)) {
        throw new TidelogException(
            ErrorCode.CONFLICT,
            "The log of "
                + root
                + " was changed while version "
                + version
                + " was read. Follow it again.");
      }
      throw missing(version);
    }
    return step(
        before,
        before.next(changes.get().tableActions(), mark.get()).requireReadable(),
        changes.get(),
        latest);
  }

  private Step step(LogState before, LogState after, NetChanges changes, LogState latest) {
    long version = after.version();
    CommitTime time = timeOf(version, changes.info(), latest);
    Commit commit = Timeline.describe(time, changes.info());
    boolean changesSchema = !columnsOf(before).equals(columnsOf(after));
    if (!changes.replacesAll(before, after)) {
      return new Step(
          after,
          cursorOf(after),
          commit,
          false,
          changesSchema,
          () -> changes.read(after, time),
          Optional.empty());
    }
    return new Step(
        after,
        cursorOf(after),
        commit,
        true,
        changesSchema,
        () -> NetChanges.allRows(reloaded(after), "insert", time),
        Optional.of(() -> NetChanges.allRows(reloaded(before), "delete", time)));
  }

  /**
   * A column's metadata also holds counters, such as an identity column's, which most appends move.
   */
  private static Schema columnsOf(LogState state) {
    return SchemaFields.mapFields(
        state.metadata().schema(), field -> field.withMetadata(FieldMetadata.EMPTY));
  }

  /** A state that was stepped to rests on the checkpoint with which the follower began. */
  private LogState reloaded(LogState stepped) {
    LogState loaded = log.at(stepped.version());
    if (!loaded.isSameCommitAs(stepped)) {
      throw diverged(cursorOf(stepped), "that version is another commit now");
    }
    return loaded;
  }

  private CommitTime timeOf(long version, CommitInfo info, LogState latest) {
    return table.timeline().upTo(latest).find(version, info).orElseThrow(() -> fellBehind(version));
  }

  private Cursor cursorOf(LogState version) {
    String hash =
        version
            .mark()
            .flatMap(CommitMark::sha256)
            .orElseThrow(
                () ->
                    new TidelogException(
                        ErrorCode.VERSION_UNAVAILABLE,
                        "The commit of version "
                            + version.version()
                            + " of "
                            + root
                            + " is not in the log, so no cursor can name it. Follow again after the next commit or copy."));
    return cursorOf(version.version(), hash);
  }

  private static Cursor cursorOf(long version, String commitSha256) {
    return Cursor.parse("1:" + version + ":" + commitSha256);
  }

  private TidelogException missing(long version) {
    return version <= log.earliestVersion() || ReplicaManifest.isHole(root, version)
        ? fellBehind(version)
        : LogErrors.missingCommit(root, version);
  }

  private TidelogException fellBehind(long version) {
    return new TidelogException(
        ErrorCode.VERSION_UNAVAILABLE,
        "The follower needs version "
            + version
            + " of "
            + root
            + ", which has been cleaned up. Start again from a snapshot, without the cursor, and keep a hold from then on.");
  }

  private TidelogException diverged(Cursor at, String reason) {
    return new TidelogException(
        ErrorCode.CURSOR_DIVERGED,
        "The cursor has read a version "
            + at.version()
            + " that "
            + root
            + " does not have: "
            + reason
            + ". A fail-over lost that commit, or this is another table. Drop what was read, and start again from a snapshot, without the cursor.");
  }
}
