package dev.tidelog.internal.pins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.RecordFile;
import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Pins that were set on a replica. It takes no commit, so each is a record of its own, which no
 * copy brings or takes away. They last through a promotion.
 */
public final class ReplicaPins {
  private static final String FOLDER = "replica-pins";
  private static final int MAX_SIZE = 4096;

  private ReplicaPins() {}

  /**
   * Returns the pinned versions by name. A record that cannot be read fails, since it may protect
   * any.
   */
  public static SortedMap<String, Long> in(TableRoot root, String tableId) {
    SortedMap<String, Long> pins = new TreeMap<>();
    for (Entry entry : root.list(TableRoot.RECORDS + "/" + FOLDER)) {
      if (entry.name().startsWith(".") || !entry.name().endsWith(".json")) {
        continue;
      }
      RecordFile file = new RecordFile(entry.path(), MAX_SIZE);
      JsonObject pin = file.read(root).orElse(JsonObject.EMPTY);
      String name = pin.text("name");
      Long version = pin.number("version");
      if (name != null && version != null) {
        if (tableId.equals(pin.text("tableId"))) {
          pins.put(name, version);
        }
      } else if (file.existsIn(root)) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "The pin in "
                + root.describe(entry.path())
                + " is damaged or from a later release, so nothing may be deleted. Upgrade Tidelog, or delete that file and pin again.");
      }
    }
    return pins;
  }

  /**
   * Returns a pin's version. It fails if a resync has since put another commit under that number.
   */
  static Optional<Long> versionOf(LogState head, String name) {
    Optional<JsonObject> pin =
        fileOf(name)
            .read(head.root())
            .filter(json -> head.metadata().id().equals(json.text("tableId")));
    Optional<Long> version = pin.map(json -> json.number("version"));
    if (version
        .flatMap(head.log()::sha256)
        .filter(hash -> !hash.equals(pin.orElseThrow().text("commitSha256")))
        .isPresent()) {
      throw new TidelogException(
          ErrorCode.VERSION_UNAVAILABLE,
          "Version "
              + version.orElseThrow()
              + " of "
              + head.root()
              + " is no longer the commit that the pin '"
              + name
              + "' was set on, as after a resync or an accepted edit. Unpin it, and pin again.");
    }
    return version;
  }

  static void add(LogState head, String name, long version) {
    TableRoot root = head.root();
    JsonObject pin =
        RecordFile.blank()
            .with("tableId", head.metadata().id())
            .with("name", name)
            .with("version", version)
            .with("commitSha256", head.log().sha256(version).orElse(null));
    if (!root.createIfAbsent(fileOf(name).path(), Content.of((pin.toJson() + "\n").getBytes(UTF_8)))
        && !fileOf(name).read(root).equals(Optional.of(pin))) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The pin '"
              + name
              + "' of "
              + root
              + " already names another version. Unpin it first, or choose another name.");
    }
  }

  /** Removes a pin, and tells whether there was one. */
  static boolean remove(TableRoot root, String name) {
    return fileOf(name).existsIn(root) && fileOf(name).delete(root);
  }

  /** File systems differ in the names that they take and tell apart. */
  private static RecordFile fileOf(String name) {
    return RecordFile.named(FOLDER + "/" + Sha256.of(name.getBytes(UTF_8)) + ".json", MAX_SIZE);
  }
}
