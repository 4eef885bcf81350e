package dev.tidelog.internal.pins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.action.CommitInfo;
import dev.tidelog.internal.expiry.LogFolder;
import dev.tidelog.internal.io.ReadAhead;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
import dev.tidelog.internal.json.Json;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.internal.json.JsonValue;
import dev.tidelog.internal.log.CommitLog;
import dev.tidelog.internal.log.LogErrors;
import dev.tidelog.internal.log.LogState;
import dev.tidelog.internal.replica.ReplicaManifest;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The pins that the history says a table should have. Another engine's restore or replace drops a
 * pin's property without a word, but the commit that made the pin stays, as the pin protects it.
 */
public final class PinHistory {
  static final String PIN = "pin";
  static final String UNPIN = "unpin";

  private static final String CACHE = TableRoot.RECORDS + "/pins.json";
  private static final long FORMAT = 1;
  private static final int MAX_CACHE_SIZE = 16 << 20;
  private static final int WORTH_CACHING = 200;
  private static final int READS_AHEAD = 32;

  private final TableRoot root;
  private final CommitLog commitLog;
  private final Map<String, Long> expected = new TreeMap<>();
  private LogState head;
  private long last = -1;
  private long commitsRead;

  private PinHistory(LogState head) {
    this.root = head.root();
    this.commitLog = CommitLog.of(root);
    this.head = head;
  }

  /** Reads the start of each commit since the cached pinHistory, or else of every commit. */
  public static PinHistory upTo(LogState head) {
    PinHistory pinHistory = new PinHistory(head);
    if (!pinHistory.loadCache()) {
      pinHistory.last = LogFolder.firstCommit(head.root()).orElse(head.version()) - 1;
    }
    pinHistory.advanceTo(head);
    return pinHistory;
  }

  public void advanceTo(LogState newHead) {
    long first = last + 1;
    Iterator<Long> versions = LongStream.rangeClosed(first, newHead.version()).iterator();
    boolean skipped = false;
    try (ReadAhead<Optional<JsonObject>> records =
        root.requestEach(versions, READS_AHEAD, this::recordOf)) {
      for (long version = first; records.hasNext(); version++) {
        Optional<JsonObject> record = records.next();
        record.ifPresent(this::apply);
        skipped |= record.isEmpty();
        if (record.isEmpty()
            && !vanishedFrom(newHead).isEmpty()
            && ReplicaManifest.isHole(root, version)) {
          // The source of this former replica cleaned up the commit, which may have been the unpin.
          vanishedFrom(newHead).forEach(expected::remove);
        }
      }
    }
    long start = vanishedFrom(newHead).isEmpty() ? 0 : commitLog.list().start().orElse(0L);
    if (start > first && (skipped || start == first + 1)) {
      // A cleanup overtook the reading, and may have taken an unpin with it. Or the one commit
      // before the start is a stalled writer's, under a number that was cleaned up.
      expected.clear();
      last = start - 1;
      advanceTo(newHead);
    }
    last = newHead.version();
    head = newHead;
  }

  private List<String> vanishedFrom(LogState state) {
    return expected.keySet().stream()
        .filter(name -> !state.metadata().configuration().containsKey(Pins.PROPERTY_PREFIX + name))
        .toList();
  }

  boolean expects(String name) {
    return expected.containsKey(name);
  }

  boolean expects(String name, long version) {
    return Objects.equals(expected.get(name), version);
  }

  /** Returns the pinned versions, or fails with {@code UNSAFE_OPERATION} if a pin has vanished. */
  public NavigableSet<Long> pinnedVersions() {
    Map<String, Long> present = Pins.declaredBy(head);
    expected.forEach(
        (name, version) -> {
          if (!version.equals(present.get(name))) {
            throw new TidelogException(
                ErrorCode.UNSAFE_OPERATION,
                "The pin '"
                    + name
                    + "' on version "
                    + version
                    + " of "
                    + root
                    + " has vanished without unpin, as happens when another engine restores or replaces a table. Deleting has stopped. Pin that version again, or unpin '"
                    + name
                    + "' to give it up.");
          }
        });
    return new TreeSet<>(Pins.in(head).values());
  }

  /** Spares the next run these reads, where there were many. No answer depends on the file. */
  public void cache() {
    Optional<String> hash =
        commitsRead < WORTH_CACHING ? Optional.empty() : head.mark().flatMap(mark -> mark.sha256());
    if (hash.isPresent()) {
      Map<String, JsonValue> pins = new LinkedHashMap<>();
      expected.forEach((name, version) -> pins.put(name, JsonValue.of(version)));
      JsonObject json =
          JsonObject.EMPTY
              .with("formatVersion", FORMAT)
              .with("version", last)
              .with("commitSha256", hash.get())
              .with("pins", new JsonObject(pins));
      try {
        root.deleter().writeRecord(CACHE, json);
      } catch (TidelogException failure) {
        // The disk may be full, and the run that called is the cure for that.
        Warnings.warn("The next run will read the pins again. " + failure.getMessage());
      }
    }
  }

  private boolean loadCache() {
    JsonObject json;
    try {
      json =
          Json.parseObject(
              new String(root.readStart(CACHE, MAX_CACHE_SIZE).orElse(new byte[0]), UTF_8));
    } catch (IOException missingOrDamaged) {
      return false;
    }
    Long version = json.number("version");
    if (!Objects.equals(json.number("formatVersion"), FORMAT)
        || version == null
        || version < 0
        || version > head.version()
        || commitLog
            .sha256(version)
            .filter(hash -> hash.equals(json.text("commitSha256")))
            .isEmpty()) {
      return false;
    }
    json.object("pins").members().forEach((name, pinned) -> expect(name, pinned.asLong()));
    last = version;
    return true;
  }

  /** Returns what Tidelog noted in a commit, or empty if the commit is not there. */
  private Optional<JsonObject> recordOf(long version) {
    try {
      return commitLog.info(version).map(CommitInfo::extension);
    } catch (TidelogException e) {
      if (!LogErrors.isDamage(e)) {
        throw e;
      }
      return Optional.of(JsonObject.EMPTY);
    }
  }

  private void apply(JsonObject record) {
    commitsRead++;
    expect(record.object(PIN).text("name"), record.object(PIN).number("version"));
    Optional.ofNullable(record.object(UNPIN).text("name")).ifPresent(expected::remove);
  }

  private void expect(@Nullable String name, @Nullable Long version) {
    if (name != null && version != null) {
      expected.put(name, version);
    }
  }
}
