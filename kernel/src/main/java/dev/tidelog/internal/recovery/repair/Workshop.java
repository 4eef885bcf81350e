package dev.tidelog.internal.recovery.repair;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.recovery.Attic;
import dev.tidelog.internal.recovery.FileCopy;
import dev.tidelog.recovery.RepairReport;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one place where a repair changes a table. It keeps what was there, and in a preview only
 * takes note.
 */
final class Workshop {
  private final TableRoot root;
  private final boolean preview;
  private final Attic attic;
  private final Map<String, RepairReport.Repair> done = new LinkedHashMap<>();

  Workshop(TableRoot root, boolean preview) {
    this.root = root;
    this.preview = preview;
    this.attic = new Attic(root, Attic.REPLACED);
  }

  boolean isPreview() {
    return preview;
  }

  boolean hasMended(String path) {
    return done.containsKey(path);
  }

  List<RepairReport.Repair> repairs() {
    return List.copyOf(done.values());
  }

  /** Keeps a file, and lets {@code writing} put another in its place. */
  void replace(String path, RepairReport.Kind kind, Runnable writing) {
    Optional<String> kept = keep(path);
    if (!preview) {
      writing.run();
    }
    done.put(path, new RepairReport.Repair(path, kind, kept));
  }

  void setAside(String path) {
    replace(path, RepairReport.Kind.SET_ASIDE, () -> root.delete(path));
  }

  /** Takes a file from another table, and tells whether that had it whole. */
  boolean fetch(TableRoot other, String path, long size, @Nullable String sha256) {
    Optional<String> kept = keep(path);
    FileCopy copy = new FileCopy(path, size, sha256, FileCopy.Mode.ALWAYS);
    boolean fetched =
        preview || copy.run(other.store(), root.store()).outcome() == FileCopy.Outcome.COPIED;
    if (fetched) {
      done.put(path, new RepairReport.Repair(path, RepairReport.Kind.FETCHED, kept));
    }
    return fetched;
  }

  /** Does something that touches no content of these files, and notes it against each. */
  void record(Collection<String> paths, RepairReport.Kind kind, Runnable writing) {
    if (!preview) {
      writing.run();
    }
    paths.forEach(
        path -> done.putIfAbsent(path, new RepairReport.Repair(path, kind, Optional.empty())));
  }

  Optional<String> keep(String path) {
    return preview ? root.stat(path).map(file -> attic.placeOf(path)) : attic.keep(path);
  }
}
