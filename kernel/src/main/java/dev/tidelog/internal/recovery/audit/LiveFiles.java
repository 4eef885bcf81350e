package dev.tidelog.internal.recovery.audit;

import static java.util.Objects.requireNonNull;

import dev.tidelog.history.VersionRange;
import dev.tidelog.internal.action.AddFile;
import dev.tidelog.internal.action.DataSchema;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.action.FileAction;
import dev.tidelog.internal.io.LogPaths;
import dev.tidelog.internal.reachability.NeededFile;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The live files during a walk of the log, oldest version first. When a file leaves, the versions
 * that needed it are handed on, so nothing is held of files that are gone.
 */
final class LiveFiles {
  private static final int SHA256_DIGITS = 64;

  /** As small as it can be: there may be ten million. */
  private static final class Live {
    final long size;
    final long print;
    final long addedAt;
    final byte @Nullable [] sha256;
    final @Nullable DeletionVector vector;
    final boolean absolute;

    /** Earlier than {@code addedAt} where only the deletion vector or the statistics changed. */
    long dataSince;

    Live(AddFile add, NeededFile file, long version) {
      this.size = add.size();
      this.print = FileTotals.printOf(add);
      this.addedAt = version;
      this.dataSince = version;
      this.vector = add.deletionVector();
      this.absolute = file.absolute();
      String hash = file.sha256();
      boolean usable =
          hash != null
              && hash.length() == SHA256_DIGITS
              && hash.chars().allMatch(HexFormat::isHexDigit);
      this.sha256 = usable ? HexFormat.of().parseHex(hash) : null;
    }
  }

  private final LogPaths paths;
  private final Consumer<FileNeed> needs;
  private final Map<String, Live> live = new LinkedHashMap<>();
  private final Map<String, Live> leaving = new LinkedHashMap<>();
  private final Map<String, Live> arrivedWithVector = new HashMap<>();
  private FileTotals totals = FileTotals.NONE;

  /**
   * The schema of the last version that has ended, which is the last to need a file that leaves.
   */
  private @Nullable DataSchema schema;

  LiveFiles(LogPaths paths, Consumer<FileNeed> needs) {
    this.paths = paths;
    this.needs = needs;
  }

  FileTotals totals() {
    return totals;
  }

  /** Applies one action of a version. Call {@link #endVersion} after the last. */
  void apply(FileAction action, long version) {
    // Fails on a malformed deletion vector now, while the commit can still be blamed.
    NeededFile.vector(action, paths);
    String key = action.key(paths);
    Live arrived =
        action instanceof AddFile add ? new Live(add, NeededFile.data(add, paths), version) : null;
    Live left = arrived == null ? live.remove(key) : live.put(key, arrived);
    if (arrived != null) {
      totals = totals.plus(arrived.size, arrived.print);
      if (arrived.vector != null) {
        arrivedWithVector.put(pathOf(key, arrived), arrived);
      }
    }
    if (left != null) {
      totals = totals.minus(left.size, left.print);
      arrivedWithVector.remove(pathOf(key, left), left);
      leaving.putIfAbsent(key, left);
    }
  }

  void endVersion(long version, Definition after) {
    leaving.forEach(
        (key, left) -> {
          String path = pathOf(key, left);
          Live heir = arrivedWithVector.getOrDefault(path, live.get(path));
          boolean staysOn =
              heir != null && heir.size == left.size && Arrays.equals(heir.sha256, left.sha256);
          if (staysOn) {
            requireNonNull(heir).dataSince = left.dataSince;
          } else {
            needData(path, left, version - 1);
          }
          needVector(left, version - 1);
        });
    leaving.clear();
    arrivedWithVector.clear();
    schema = after.dataSchema();
  }

  /** Lets every file go, as needed up to a version. */
  void clear(long lastVersion) {
    live.forEach(
        (key, file) -> {
          needData(pathOf(key, file), file, lastVersion);
          needVector(file, lastVersion);
        });
    live.clear();
    totals = FileTotals.NONE;
  }

  private void needData(String path, Live file, long lastVersion) {
    if (file.dataSince <= lastVersion) {
      String sha256 = file.sha256 == null ? null : HexFormat.of().formatHex(file.sha256);
      NeededFile data =
          new NeededFile(path, NeededFile.Role.DATA, file.size, sha256, file.absolute);
      needs.accept(
          new FileNeed(
              new FileUse(data, null, schema), new VersionRange(file.dataSince, lastVersion)));
    }
  }

  private void needVector(Live file, long lastVersion) {
    if (file.vector != null && file.addedAt <= lastVersion) {
      NeededFile.vector(file.vector, paths)
          .ifPresent(
              vector ->
                  needs.accept(
                      new FileNeed(
                          new FileUse(vector, file.vector, null),
                          new VersionRange(file.addedAt, lastVersion))));
    }
  }

  private static String pathOf(String key, Live file) {
    return file.vector == null
        ? key
        : key.substring(0, key.length() - file.vector.uniqueId().length() - 1);
  }
}
