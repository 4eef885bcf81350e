package dev.tidelog.internal.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.storage.Entry;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** {@code _last_checkpoint}: where to start listing. No answer depends on it. */
public final class CheckpointHint {

  /** Spark's hint for a V2 checkpoint holds a schema and sidecars, but the version comes first. */
  private static final int READ_LIMIT = 64 << 10;

  private final CommitLog log;
  private final TableRoot root;

  CheckpointHint(CommitLog log) {
    this.log = log;
    this.root = log.root();
  }

  /** Returns the hinted version, or empty if the hint is missing or damaged. */
  public OptionalLong read() {
    try (JsonParser in =
        Json.FACTORY.createParser(root.readStart(log.hintPath(), READ_LIMIT).orElse(new byte[0]))) {
      in.nextToken();
      for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
        if (in.nextToken() == JsonToken.VALUE_NUMBER_INT && name.equals("version")) {
          return in.getLongValue() < 0 ? OptionalLong.empty() : OptionalLong.of(in.getLongValue());
        }
        in.skipChildren();
      }
      return OptionalLong.empty();
    } catch (IOException damaged) {
      return OptionalLong.empty();
    }
  }

  /** Points the hint at a checkpoint of so many actions, whatever it said before. */
  public void write(Checkpoint checkpoint, long actions) {
    int parts = checkpoint.parts().size();
    JsonObject hint =
        JsonObject.EMPTY
            .with("version", checkpoint.version())
            .with("size", actions)
            .with("parts", parts > 1 ? JsonValue.of(parts) : null)
            .with("sizeInBytes", checkpoint.parts().stream().mapToLong(Entry::size).sum());
    root.deleter().writeRecord(log.hintPath(), hint);
  }

  /**
   * Moves the hint forward to a checkpoint. No store can compare and swap it, so a writer that
   * stalled between the read and the write looks for the checkpoints that overtook it.
   */
  void advance(Checkpoint checkpoint, long actions, long interval) {
    long hinted = read().orElse(-1);
    if (hinted >= checkpoint.version() && log.has(hinted)) {
      return;
    }
    write(checkpoint, actions);
    Checkpoint newest = checkpoint;
    for (long version = (checkpoint.version() / interval + 1) * interval;
        log.has(version);
        version += interval) {
      newest = classic(version).orElse(newest);
    }
    if (newest.version() > checkpoint.version()) {
      try (CheckpointReader reader = new CheckpointReader(root, newest)) {
        advance(newest, reader.actionCount(), interval);
      }
    }
  }

  /** Finds a classic checkpoint without a listing. */
  Optional<Checkpoint> classic(long version) {
    return root.statFile(log.checkpointPath(version))
        .map(entry -> new Checkpoint(version, List.of(entry)));
  }

  public void delete() {
    root.deleter().delete(log.hintPath(), Deleter.Reason.OWN_RECORD);
  }
}
