package dev.tidelog.internal.recovery.audit;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.CommitTime;
import dev.tidelog.history.TimestampSource;
import dev.tidelog.internal.action.Metadata;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.pins.Pins;
import dev.tidelog.internal.recovery.CommitFacts;
import dev.tidelog.internal.recovery.FileTimes;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.internal.time.CommitTimes;
import dev.tidelog.recovery.TableSummary;
import dev.tidelog.storage.Stores;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;

/** The times of a table's versions, as far as a log that may be damaged gives them. */
public final class VersionTimes {
  private final LogInventory log;
  private final Optional<LogState> head;
  private final Optional<CommitTimes> times;

  public VersionTimes(TableContext table, LogInventory log) {
    this.log = log;
    this.head =
        log.latest() < 0
            ? Optional.empty()
            : unlessDamaged(
                    () ->
                        table
                            .log()
                            .commits()
                            .states()
                            .reading(log.fetched())
                            .at(log.latest(), log.listing()))
                .or(table.log()::newestSound);
    this.times = head.flatMap(state -> unlessDamaged(() -> table.timeline().afresh(state)));
  }

  /** Returns the time by which a version is found. */
  public Optional<CommitTime> of(long version) {
    boolean early =
        times
            .filter(
                known ->
                    version < known.enablement().firstVersion()
                        && version <= known.head().version())
            .isPresent();
    return early
        ? times.orElseThrow().find(version)
        : log.commit(version)
            .map(CommitFacts::stamp)
            .map(
                stamp ->
                    new CommitTime(
                        version, Instant.ofEpochMilli(stamp), TimestampSource.IN_COMMIT));
  }

  /** Returns the commits whose time is that of their file, oldest first. */
  public List<CommitFacts> goingByFileTime() {
    return log.commits().values().stream()
        .filter(
            commit ->
                of(commit.version())
                    .filter(time -> time.timestampSource() == TimestampSource.FILE_TIME)
                    .isPresent())
        .toList();
  }

  public boolean looksReset() {
    return FileTimes.lookReset(FileTimes.samples(log.listing(), goingByFileTime()));
  }

  /** Returns the versions that must stay readable: the latest, and those that are pinned. */
  public NavigableSet<Long> promised() {
    TreeSet<Long> versions = new TreeSet<>(List.of(log.latest()));
    head.flatMap(state -> unlessDamaged(() -> Pins.in(state)))
        .ifPresent(pins -> versions.addAll(pins.values()));
    return versions;
  }

  TableSummary summary(Survey survey) {
    List<TableSummary.Version> versions = new ArrayList<>();
    log.listing()
        .commits()
        .forEach(
            (version, file) ->
                versions.add(new TableSummary.Version(version, of(version), file.modified())));
    Map<String, String> properties = new TreeMap<>();
    survey
        .metadata()
        .ifPresent(
            metadata ->
                metadata
                    .configuration()
                    .forEach((key, value) -> properties.put(key, withoutSecrets(key, value))));
    return new TableSummary(
        log.root().toString(),
        survey.metadata().map(Metadata::id),
        log.latest(),
        Collections.unmodifiableMap(properties),
        Collections.unmodifiableList(versions));
  }

  /** A property's name can be what shows that its value is a secret. */
  private static String withoutSecrets(String key, String value) {
    String pair = Stores.redact(key + "=" + value);
    return pair.startsWith(key + "=") ? pair.substring(key.length() + 1) : Stores.redact(value);
  }

  private static <T> Optional<T> unlessDamaged(Supplier<T> read) {
    try {
      return Optional.of(read.get());
    } catch (TidelogException e) {
      if (e.code() == ErrorCode.STORAGE_FAILURE) {
        throw e;
      }
      return Optional.empty();
    }
  }
}
