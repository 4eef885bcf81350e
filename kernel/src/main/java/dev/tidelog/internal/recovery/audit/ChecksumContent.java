package dev.tidelog.internal.recovery.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.action.ActionParser;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogFile;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a version checksum file says of its version.
 *
 * @param definition incomplete where an old writer left the protocol or the metadata out
 */
record ChecksumContent(long count, long bytes, @Nullable Long stamp, Definition definition) {
  private static final int MAX_SIZE = 64 << 20;

  /** Reads a file, if it is still there and of a sane size, or fails with {@code CORRUPT_LOG}. */
  static Optional<ChecksumContent> read(TableRoot root, LogFile file) {
    if (file.entry().size() >= MAX_SIZE) {
      return Optional.empty();
    }
    return root.readStart(file.path(), MAX_SIZE).map(bytes -> parse(root, file, bytes));
  }

  private static ChecksumContent parse(TableRoot root, LogFile file, byte[] bytes) {
    try {
      JsonObject json = Json.parseObject(new String(bytes, UTF_8));
      Long count = json.number("numFiles");
      Long size = json.number("tableSizeBytes");
      if (count == null || size == null) {
        throw new IOException("it lacks numFiles or tableSizeBytes");
      }
      byte[] actions =
          JsonObject.EMPTY
              .with("metaData", json.get("metadata"))
              .with("protocol", json.get("protocol"))
              .toJson()
              .getBytes(UTF_8);
      return new ChecksumContent(
          count,
          size,
          json.number("inCommitTimestampOpt"),
          Definition.of(ActionParser.parse(actions, 0, actions.length, null)));
    } catch (IOException e) {
      throw LogErrors.corrupt(
          root, file.path(), "is not a version checksum (" + Json.reason(e) + ")");
    }
  }
}
