package dev.tidelog.internal.commit;

import static java.util.Objects.requireNonNull;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.AppTransaction;
import dev.tidelog.internal.action.ChangeFile;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.action.DomainMetadata;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.action.Protocol;
import dev.tidelog.internal.action.TableFeature;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.CommitMark;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.internal.time.Timeline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Stamps a commit. Every attempt is stamped anew, from the state that it follows and the clock. */
final class Stamper {
  private final TableRoot root;
  private final CommitLog commitLog;
  private final Timeline timeline;

  Stamper(TableRoot root, Timeline timeline) {
    this.root = root;
    this.commitLog = CommitLog.of(root);
    this.timeline = timeline;
  }

  /** Returns the commit after {@code previous}, or empty if that one has left the log. */
  Optional<Draft> draft(@Nullable LogState previous, Change change) {
    Optional<CommitMark> mark = previous == null ? Optional.empty() : previous.mark();
    String previousHash = mark.flatMap(seen -> seen.sha256()).orElse(null);
    if (mark.isPresent() && (previousHash == null || mark.get().info().isEmpty())) {
      return Optional.empty();
    }
    Metadata metadata = metadata(previous, change);
    Protocol protocol = protocol(previous, change);
    boolean stamped =
        metadata.isEnabled(TableProperties.IN_COMMIT_TIMESTAMPS)
            && protocol.supports(TableFeature.IN_COMMIT_TIMESTAMP);
    long floor =
        stamped && previous != null
            ? Math.max(floor(previous), change.afterMillis())
            : change.afterMillis();
    long millis = Math.max(root.environment().clock().millis(), floor + 1);

    boolean tracksRows = RowIds.areAssigned(protocol, metadata);
    List<Action> actions = new ArrayList<>(change.actions().size() + 4);
    if (previous == null || !protocol.equals(previous.protocol())) {
      actions.add(protocol);
    }
    boolean enables = stamped && previous != null && !previous.hasInCommitTimestamps();
    if (enables) {
      actions.add(
          withEnablement(
              metadata,
              Long.toString(requireNonNull(previous).version() + 1),
              Long.toString(millis)));
    } else if (!change.all(Metadata.class).isEmpty()) {
      Map<String, String> kept =
          stamped && previous != null ? previous.metadata().configuration() : Map.of();
      actions.add(
          withEnablement(
              metadata,
              kept.get(TableProperties.ENABLEMENT_VERSION),
              kept.get(TableProperties.ENABLEMENT_TIMESTAMP)));
    }
    addTheRest(change, millis, tracksRows ? new RowIds(root, previous, change) : null, actions);
    JsonObject extension =
        extension(change, previousHash, actions.size() + change.removed().size() + 1);
    CommitInfo info = info(previous, change, millis, stamped, tracksRows, extension);
    actions.add(0, info);
    return Optional.of(new Draft(previous, millis, info, actions, change.removed()));
  }

  /** Returns the metadata that holds after a change. */
  static Metadata metadata(@Nullable LogState previous, Change change) {
    List<Metadata> changed = change.all(Metadata.class);
    return changed.isEmpty() ? requireNonNull(previous).metadata() : changed.get(0);
  }

  /**
   * Returns the protocol that holds after a change. It loses a feature only by {@link
   * Change#dropping}.
   */
  static Protocol protocol(@Nullable LogState previous, Change change) {
    Protocol protocol = previous == null ? Protocol.BASE : previous.protocol();
    protocol = change.droppedFeature().map(protocol::without).orElse(protocol);
    for (Action action : change.actions()) {
      if (action instanceof Protocol wanted) {
        for (TableFeature feature : TableFeature.values()) {
          protocol = wanted.supports(feature) ? protocol.with(feature) : protocol;
        }
      } else if (action instanceof DomainMetadata domain) {
        protocol =
            protocol.with(
                domain.domain().equals(DomainMetadata.CLUSTERING)
                    ? TableFeature.CLUSTERING
                    : TableFeature.DOMAIN_METADATA);
      }
    }
    return change.all(Metadata.class).isEmpty()
        ? protocol
        : protocol.upgradedFor(metadata(previous, change));
  }

  /** Returns the time that the next timestamp must exceed. */
  private long floor(LogState previous) {
    if (previous.hasInCommitTimestamps()) {
      Long stamp = previous.commitInfo().inCommitTimestamp();
      if (previous.mark().isEmpty() && ReplicaManifest.isHole(root, previous.version())) {
        return floorInAHole(previous.version());
      }
      if (stamp == null) {
        throw previous.mark().isEmpty()
            ? LogErrors.missingCommit(root, previous.version())
            : LogErrors.missingTimestamp(root, previous.version());
      }
      return stamp;
    }
    // Both are read afresh: this is the one commit whose time depends on mtimes.
    long raised =
        timeline
            .afresh(previous)
            .find(previous.version())
            .map(time -> time.timestamp().toEpochMilli())
            .orElse(Long.MIN_VALUE);
    long mtime =
        commitLog
            .stat(previous.version())
            .map(file -> file.modified().toEpochMilli())
            .orElse(Long.MIN_VALUE);
    return Math.max(raised, mtime);
  }

  /** A replica that was promoted at a checkpoint whose commit never arrived has no time there. */
  private long floorInAHole(long version) {
    LogListing log = commitLog.list(0, version);
    Optional<Long> earlier =
        Optional.ofNullable(log.commits().floorKey(version))
            .flatMap(last -> commitLog.info(last))
            .map(CommitInfo::inCommitTimestamp);
    return log.derivedFiles().stream()
        .mapToLong(file -> file.entry().modified().toEpochMilli())
        .reduce(earlier.orElse(Long.MIN_VALUE), Math::max);
  }

  private static Metadata withEnablement(
      Metadata metadata, @Nullable String version, @Nullable String millis) {
    return metadata
        .withProperty(TableProperties.ENABLEMENT_VERSION, version)
        .withProperty(TableProperties.ENABLEMENT_TIMESTAMP, millis);
  }

  private CommitInfo info(
      @Nullable LogState previous,
      Change change,
      long millis,
      boolean stamped,
      boolean tracksRows,
      JsonObject extension) {
    Map<String, JsonValue> json = new LinkedHashMap<>();
    if (stamped) {
      json.put("inCommitTimestamp", JsonValue.of(millis));
    }
    json.put("timestamp", JsonValue.of(millis));
    json.put("txnId", JsonValue.of(root.environment().newId().toString()));
    json.put("operation", JsonValue.of(change.operation()));
    Map<String, String> parameters = new TreeMap<>(change.parameters());
    String note = parameters.remove(CommitInfo.USER_METADATA);
    json.put("operationParameters", JsonObject.ofTexts(parameters));
    if (!change.metrics().isEmpty()) {
      json.put("operationMetrics", JsonObject.ofTexts(new TreeMap<>(change.metrics())));
    }
    if (previous != null) {
      json.put("readVersion", JsonValue.of(previous.version()));
    }
    json.put("isBlindAppend", JsonValue.of(change.isBlindAppend()));
    if (tracksRows) {
      boolean preserved = change.preservesRowIds();
      json.put(
          "tags",
          JsonObject.ofTexts(Map.of("delta.rowTracking.preserved", Boolean.toString(preserved))));
    }
    json.put("engineInfo", JsonValue.of("Tidelog"));
    json.put(CommitInfo.EXTENSION, extension);
    if (note != null) {
      json.put(CommitInfo.USER_METADATA, JsonValue.of(note));
    }
    return new CommitInfo(new JsonObject(json));
  }

  private static JsonObject extension(Change change, @Nullable String previousHash, long actions) {
    Map<String, JsonValue> extension = new LinkedHashMap<>();
    extension.put("formatVersion", JsonValue.of(CommitInfo.EXTENSION_FORMAT));
    if (previousHash != null) {
      extension.put(CommitInfo.PREVIOUS_HASH, JsonValue.of(previousHash));
    }
    extension.put(CommitInfo.ACTION_COUNT, JsonValue.of(actions));
    extension.putAll(change.extension().members());
    return new JsonObject(extension);
  }

  private static void addTheRest(
      Change change, long millis, @Nullable RowIds rowIds, List<Action> actions) {
    for (Action action : change.actions()) {
      if (action instanceof AddFile add) {
        actions.add(rowIds == null ? add : rowIds.assign(add));

      } else if (action instanceof AppTransaction transaction) {
        actions.add(new AppTransaction(transaction.appId(), transaction.version(), millis));
      } else if (action instanceof ChangeFile
          || (action instanceof DomainMetadata domain
              && (rowIds == null || !RowIds.isMark(domain)))) {
        actions.add(action);
      }
    }
    if (rowIds != null) {
      rowIds.newHighWaterMark().ifPresent(actions::add);
    }
  }
}
