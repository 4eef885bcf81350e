package dev.tidelog.internal.pins;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.TableProperties;
import dev.tidelog.internal.commit.Change;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.table.TableContext;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Named versions that cleanup and vacuum keep readable. Each is a table property, or one of the
 * {@link ReplicaPins}.
 */
public final class Pins {
  public static final String PROPERTY_PREFIX = TableProperties.PIN_PREFIX;

  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.:-]{0,127}");

  /** The format version, then the pinned version. */
  private static final Pattern VALUE = Pattern.compile("1:(\\d{1,18})");

  private Pins() {}

  /**
   * Returns all pinned versions by name. Where a pin of a replica has the name of one from its
   * source, both count.
   */
  public static SortedMap<String, Long> in(LogState state) {
    SortedMap<String, Long> pins = ReplicaPins.in(state.root(), state.metadata().id());
    declaredBy(state)
        .forEach(
            (name, version) ->
                pins.put(
                    pins.getOrDefault(name, version).equals(version)
                        ? name
                        : name + " (in the log)",
                    version));
    return Collections.unmodifiableSortedMap(pins);
  }

  /**
   * Returns the pins in a state's properties. One that cannot be read fails, since it may protect
   * any.
   */
  public static SortedMap<String, Long> declaredBy(LogState state) {
    SortedMap<String, Long> pins = new TreeMap<>();
    for (String key : state.metadata().configuration().keySet()) {
      if (key.startsWith(PROPERTY_PREFIX)) {
        String name = key.substring(PROPERTY_PREFIX.length());
        pins.put(name, declaredVersion(state, name));
      }
    }
    return Collections.unmodifiableSortedMap(pins);
  }

  /** Returns one pin's version, or fails with {@code INVALID_INPUT}. */
  public static long versionOf(LogState state, String name) {
    return ReplicaPins.versionOf(state, name).orElseGet(() -> declaredVersion(state, name));
  }

  private static long declaredVersion(LogState state, String name) {
    String text = state.metadata().configuration().get(PROPERTY_PREFIX + name);
    if (text == null) {
      throw noSuchPin(state, name);
    }
    Matcher value = VALUE.matcher(text);
    if (!value.matches()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "The pin '"
              + name
              + "' of "
              + state.root()
              + " holds '"
              + text
              + "', which this release cannot read, so nothing may be deleted. Upgrade Tidelog, or unpin it and pin again.");
    }
    return Long.parseLong(value.group(1));
  }

  /** Pins a version, and returns the version of the table that holds the pin. */
  public static long pin(TableContext table, String name, long version) {
    if (!NAME.matcher(name).matches()) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          "'"
              + name.substring(0, Math.min(name.length(), 140))
              + "' cannot name a pin. Use up to 128 letters, digits and the signs _ . : -, starting with a letter, a digit or _.");
    }
    LogState latest = table.log().latest();
    boolean isReplica = latest.replicaOf().isPresent();
    if (isReplica) {
      table.root().requireWritable();
    } else {
      table.committer().requireWritable(latest);
    }
    Function<Supplier<Long>, Long> holding =
        work ->
            Holds.during(
                table,
                version,
                work,
                () -> requireWhole(table, version),
                lost -> {
                  unpin(table, name);
                  return lost;
                });
    Supplier<Long> commit =
        () -> {
          requireWhole(table, version);
          // A name that was given while the table was a replica stays with that record.
          if (isReplica || ReplicaPins.versionOf(latest, name).isPresent()) {
            ReplicaPins.add(latest, name, version);
            return latest.version();
          }
          return table.committer().commit(head -> pinning(head, name, version)).state().version();
        };
    return table.committer().writing(() -> Interrupts.sparing(holding, commit));
  }

  /** Releases a pin, also one that has vanished, and returns the version that is without it. */
  public static long unpin(TableContext table, String name) {
    if (ReplicaPins.remove(table.root(), name)) {
      return table.log().latest().version();
    }
    return table
        .committer()
        .commit(
            head -> {
              String key = PROPERTY_PREFIX + name;
              if (!head.metadata().configuration().containsKey(key)
                  && !PinHistory.upTo(head).expects(name)) {
                throw noSuchPin(head, name);
              }
              return Optional.of(
                  Change.of("UNPIN", List.of(head.metadata().withProperty(key, null)))
                      .withParameters(Map.of("name", name))
                      .withExtension(PinHistory.UNPIN, JsonObject.EMPTY.with("name", name)));
            })
        .state()
        .version();
  }

  /** A slow writer can leave a lone checkpoint, from which a cleaned-up version still reads. */
  private static void requireWhole(TableContext table, long version) {
    Holds.requireReadable(table, version);
    if (!table.log().commits().has(version)) {
      throw new TidelogException(
          ErrorCode.VERSION_UNAVAILABLE,
          "Version "
              + version
              + " of "
              + table.root()
              + " cannot be pinned, because its commit has been cleaned up. Choose a newer version.");
    }
  }

  private static Optional<Change> pinning(LogState head, String name, long version) {
    String key = PROPERTY_PREFIX + name;
    if (head.metadata().configuration().containsKey(key)) {
      long pinned = declaredVersion(head, name);
      if (pinned != version) {
        throw new TidelogException(
            ErrorCode.INVALID_INPUT,
            "The pin '"
                + name
                + "' of "
                + head.root()
                + " already names version "
                + pinned
                + ". Unpin it first, or choose another name.");
      }
      // Another engine's restore can put back the version of a pin that has since been moved.
      if (PinHistory.upTo(head).expects(name, version)) {
        return Optional.empty();
      }
    }
    return Optional.of(
        Change.of("PIN", List.of(head.metadata().withProperty(key, "1:" + version)))
            .withParameters(Map.of("name", name, "version", Long.toString(version)))
            .withExtension(
                PinHistory.PIN, JsonObject.EMPTY.with("name", name).with("version", version)));
  }

  private static TidelogException noSuchPin(LogState state, String name) {
    List<String> names =
        state.metadata().configuration().keySet().stream()
            .filter(key -> key.startsWith(PROPERTY_PREFIX))
            .map(key -> key.substring(PROPERTY_PREFIX.length()))
            .sorted()
            .limit(20)
            .toList();
    return new TidelogException(
        ErrorCode.INVALID_INPUT,
        state.root()
            + " has no pin '"
            + name
            + "'. "
            + (names.isEmpty()
                ? "It has no pins; make one with Maintenance.pin."
                : "Choose from: " + String.join(", ", names) + "."));
  }
}
