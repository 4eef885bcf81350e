package dev.tidelog.internal.recovery.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.action.Action;
import dev.tidelog.internal.io.MaterializedFiles;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.Checkpoint;
import dev.tidelog.internal.log.CheckpointReader;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogListing;
import dev.tidelog.internal.reachability.NeededFile;
import dev.tidelog.internal.recovery.FileCopy;
import dev.tidelog.internal.recovery.Findings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Copies into a replica the files that its log names outside it. The files are read by this
 * process, with the source's options.
 */
final class Materializer {
  private static final int AT_ONCE = 16;

  /** Hears of a file, as the source sees it, that could not be copied. */
  @FunctionalInterface
  interface Judge {
    void judge(NeededFile file, long version, FileCopy.Outcome outcome);
  }

  private record Item(NeededFile file, String place, long version) {}

  private final TableRoot source;
  private final TableRoot replica;
  private final CopySettings settings;
  private final CopyTally tally;
  private final Judge judge;
  private final Map<String, Item> waiting = new LinkedHashMap<>();

  Materializer(
      TableRoot source, TableRoot replica, CopySettings settings, CopyTally tally, Judge judge) {
    this.source = source;
    this.replica = replica;
    this.settings = settings;
    this.tally = tally;
    this.judge = judge;
  }

  /** Tells whether this copy is the first that was asked to materialize. */
  static boolean begins(CopySettings settings, TableRoot replica) {
    return settings.has(CopySettings.Option.MATERIALIZE) && !MaterializedFiles.of(replica).isOn();
  }

  boolean isOn() {
    return settings.has(CopySettings.Option.MATERIALIZE) || MaterializedFiles.of(replica).isOn();
  }

  /**
   * Copies what the versions that the replica already holds need, and records the choice. Asked
   * again for one table, it mends lost copies.
   */
  void catchUp(LogListing held) {
    boolean begins = begins(settings, replica);
    boolean isRoutine =
        settings.has(CopySettings.Option.GLANCE) || settings.has(CopySettings.Option.FOLLOWING);
    if (!settings.has(CopySettings.Option.MATERIALIZE) || (isRoutine && !begins)) {
      return;
    }
    // A damaged log file of the replica is for verify to report.
    for (Checkpoint checkpoint : held.checkpoints()) {
      if (!held.commits().containsKey(checkpoint.version() - 1)) {
        try (CheckpointReader reader = new CheckpointReader(replica, checkpoint)) {
          unlessDamaged(
              () -> reader.forEachFileAction(action -> add(action, checkpoint.version())));
        }
      }
    }
    for (long version : held.commits().keySet()) {
      unlessDamaged(
          () ->
              CommitLog.of(replica)
                  .actions(version)
                  .orElse(Stream.empty())
                  .forEach(action -> add(action, version)));
    }
    send();
    if (begins && !settings.has(CopySettings.Option.PREVIEW)) {
      MaterializedFiles.of(replica).turnOn();
    }
  }

  /**
   * Queues an action's files that lie outside the replica. A path into the source's own folder is
   * one.
   */
  void add(Action action, long version) {
    List<NeededFile> here = NeededFile.broughtBy(action, replica.paths());
    for (int i = 0; i < here.size(); i++) {
      if (here.get(i).isOutside() && isOn()) {
        String place = MaterializedFiles.placeOf(here.get(i).path());
        waiting.putIfAbsent(
            place, new Item(NeededFile.broughtBy(action, source.paths()).get(i), place, version));
      }
    }
    if (waiting.size() >= settings.work().batchSize()) {
      send();
    }
  }

  /** Returns once every queued file is durable in the replica, or has been judged. */
  void send() {
    List<Item> items = List.copyOf(waiting.values());
    List<FileCopy.Result> results = new ArrayList<>();
    try (ReadAhead<FileCopy.Result> copying =
        replica.requestEach(items.iterator(), AT_ONCE, this::copy)) {
      copying.forEachRemaining(
          result -> {
            results.add(result);
            tally.count(result);
            tally.tell();
          });
    }
    waiting.clear();
    for (int i = 0; i < items.size(); i++) {
      FileCopy.Outcome outcome = results.get(i).outcome();
      if (outcome == FileCopy.Outcome.MISSING_AT_SOURCE
          || outcome == FileCopy.Outcome.DAMAGED_AT_SOURCE) {
        judge.judge(items.get(i).file(), items.get(i).version(), outcome);
      }
    }
  }

  private FileCopy.Result copy(Item item) {
    NeededFile file = item.file();
    if (replica.sizeOf(item.place()) < 0 && !startsAsItShould(file)) {
      return new FileCopy.Result(FileCopy.Outcome.DAMAGED_AT_SOURCE, 0, null);
    }
    return new FileCopy(
            item.place(),
            file.size(),
            file.sha256(),
            FileCopy.Mode.UNLESS_SAME_SIZE,
            tally.replaced,
            file.path())
        .run(source, replica);
  }

  /**
   * A log can name any file that this process may read, and only a table's files may be carried
   * off.
   */
  private boolean startsAsItShould(NeededFile file) {
    byte[] magic = file.role() == NeededFile.Role.VECTOR ? new byte[] {1} : "PAR".getBytes(UTF_8);
    return source.sizeOf(file.path()) < 0
        || source
            .readStart(file.path(), magic.length)
            .map(start -> Arrays.equals(start, magic))
            .orElse(true);
  }

  private static void unlessDamaged(Runnable reading) {
    Findings.damageIn(reading)
        .filter(SourceDamaged.class::isInstance)
        .ifPresent(
            atSource -> {
              throw atSource;
            });
  }
}
