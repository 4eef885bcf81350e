package dev.tidelog.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/**
 * One of our small JSON records under {@code _tidelog}, in format 1.
 *
 * @param path from the table's root
 */
public record RecordFile(String path, int maxSize) {
  private static final long FORMAT = 1;

  public static RecordFile named(String name, int maxSize) {
    return new RecordFile(TableRoot.RECORDS + "/" + name, maxSize);
  }

  /** Reads the record in one request. One that is broken or of a later format counts as absent. */
  public Optional<JsonObject> read(TableRoot root) {
    Optional<byte[]> bytes = root.readStart(path, maxSize);
    try {
      return bytes.isEmpty()
          ? Optional.empty()
          : Optional.of(Json.parseObject(new String(bytes.get(), UTF_8)))
              .filter(json -> Objects.equals(json.number("formatVersion"), FORMAT));
    } catch (IOException broken) {
      return Optional.empty();
    }
  }

  /** Returns the start of a record, to which the caller adds its members. */
  public static JsonObject blank() {
    return JsonObject.EMPTY.with("formatVersion", FORMAT);
  }

  public void write(TableRoot root, JsonObject json) {
    root.deleter().writeRecord(path, json);
  }

  public boolean existsIn(TableRoot root) {
    return root.stat(path).isPresent();
  }

  /** Deletes the record, and tells whether it was there. */
  public boolean delete(TableRoot root) {
    return root.deleter().delete(path, Deleter.Reason.OWN_RECORD);
  }
}
