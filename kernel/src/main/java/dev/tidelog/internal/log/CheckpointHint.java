package dev.tidelog.internal.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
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
  public static final String PATH = LogFile.FOLDER + "/_last_checkpoint";

  /** Spark's hint for a V2 checkpoint holds a schema and sidecars, but the version comes first. */
  private static final int READ_LIMIT = 64 << 10;

  private CheckpointHint() {}

  /** Returns the hinted version, or empty if the hint is missing or damaged. */
  public static OptionalLong read(TableRoot root) {
    try (JsonParser in =
        Json.FACTORY.createParser(root.readStart(PATH, READ_LIMIT).orElse(new byte[0]))) {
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
  public static void write(TableRoot root, Checkpoint checkpoint, long actions) {
    int parts = checkpoint.parts().size();
    JsonObject hint =
        JsonObject.EMPTY
            .with("version", checkpoint.version())
            .with("size", actions)
            .with("parts", parts > 1 ? JsonValue.of(parts) : null)
            .with("sizeInBytes", checkpoint.parts().stream().mapToLong(Entry::size).sum());
    root.deleter().writeRecord(PATH, hint);
  }

  /**
   * Moves the hint forward to a checkpoint. No store can compare and swap it, so a writer that
   * stalled between the read and the write looks for the checkpoints that overtook it.
   */
  static void advance(TableRoot root, Checkpoint checkpoint, long actions, long interval) {
    long hinted = read(root).orElse(-1);
    if (hinted >= checkpoint.version() && root.stat(LogFile.commitPath(hinted)).isPresent()) {
      return;
    }
    write(root, checkpoint, actions);
    Checkpoint newest = checkpoint;
    for (long version = (checkpoint.version() / interval + 1) * interval;
        root.stat(LogFile.commitPath(version)).isPresent();
        version += interval) {
      newest = classic(root, version).orElse(newest);
    }
    if (newest.version() > checkpoint.version()) {
      try (CheckpointReader reader = new CheckpointReader(root, newest)) {
        advance(root, newest, reader.actionCount(), interval);
      }
    }
  }

  /** Finds a classic checkpoint without a listing. */
  static Optional<Checkpoint> classic(TableRoot root, long version) {
    return root.stat(LogFile.checkpointPath(version))
        .map(entry -> new Checkpoint(version, List.of(entry)));
  }
}
