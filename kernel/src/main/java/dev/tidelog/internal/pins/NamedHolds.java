package dev.tidelog.internal.pins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.housekeeping.Hold;
import dev.tidelog.internal.expression.Refusals;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.storage.Entry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * The holds of followers, one small file each, so that moving one takes no commit. A cleanup or a
 * vacuum reads them after it has read the latest version. So a hold binds every run that has not
 * begun, and a run that has begun deletes nothing that the version which is latest now needs.
 */
public final class NamedHolds {
  private static final String FOLDER = TableRoot.RECORDS + "/holds";
  private static final String SUFFIX = ".json";
  private static final long FORMAT = 1;
  private static final int MAX_SIZE = 4096;

  /** In lower case, since some file systems take two spellings for one file. */
  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9_.-]{0,127}");

  private record Stored(String name, long version, Instant expires) implements Hold {}

  private NamedHolds() {}

  /** Fails with {@code INVALID_INPUT} unless a hold can have this name. */
  public static String requireName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw Refusals.invalid(
          "%s cannot name a hold. Use up to 128 of a-z, 0-9 and the signs _ . -, starting with a letter or a digit.",
          Refusals.quote(name));
    }
    return name;
  }

  /** Makes a hold, or moves it. */
  public static void place(TableRoot root, String name, long version, Instant expires) {
    root.deleter()
        .writeRecord(
            pathOf(name),
            JsonObject.EMPTY
                .with("formatVersion", FORMAT)
                .with("version", version)
                .with("expiresMillis", expires.toEpochMilli()));
  }

  /** Removes a hold, also one that cannot be read, or fails with {@code INVALID_INPUT}. */
  public static void release(TableRoot root, String name) {
    if (root.stat(pathOf(name)).isEmpty()) {
      throw Refusals.invalid(
          "%s has no hold %s. Its holds are %s.",
          root, Refusals.quote(name), names(root).stream().limit(20).toList());
    }
    root.deleter().delete(pathOf(name), Deleter.Reason.OWN_RECORD);
  }

  /** Returns the oldest version that is held now, or {@link Long#MAX_VALUE}. */
  public static long oldest(TableRoot root, Instant now) {
    return all(root).stream()
        .filter(hold -> hold.expires().isAfter(now))
        .mapToLong(Hold::version)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  /**
   * Returns the holds by name, expired or not. One that cannot be read fails, since it may keep any
   * version.
   */
  public static List<Hold> all(TableRoot root) {
    return names(root).stream()
        .flatMap(
            name ->
                root
                    .readStart(pathOf(name), MAX_SIZE)
                    .map(bytes -> parse(root, name, bytes))
                    .stream())
        .toList();
  }

  private static List<String> names(TableRoot root) {
    return root.list(FOLDER).stream()
        .map(Entry::name)
        .filter(file -> file.endsWith(SUFFIX))
        .map(file -> file.substring(0, file.length() - SUFFIX.length()))
        .filter(NAME.asMatchPredicate())
        .toList();
  }

  private static Hold parse(TableRoot root, String name, byte[] bytes) {
    JsonObject json;
    try {
      json = Json.parseObject(new String(bytes, UTF_8));
    } catch (IOException damaged) {
      json = JsonObject.EMPTY;
    }
    Long version = json.number("version");
    Long expires = json.number("expiresMillis");
    if (!Objects.equals(json.number("formatVersion"), FORMAT)
        || version == null
        || version < 0
        || expires == null) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          root.describe(pathOf(name))
              + " is damaged or from a later release. That hold may keep any version, so nothing may be deleted. Run its follower, upgrade Tidelog, or give it up with TableFollower.release.");
    }
    return new Stored(name, version, Instant.ofEpochMilli(expires));
  }

  private static String pathOf(String name) {
    return FOLDER + "/" + requireName(name) + SUFFIX;
  }
}
