package dev.tidelog.internal.recovery.repair;

import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.io.Warnings;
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
final class RepairActions {
  private final TableRoot root;
  private final boolean preview;
  private final boolean appendOnly;
  private final SetAsideFolder folder;
  private final Map<String, RepairReport.Repair> done = new LinkedHashMap<>();

  RepairActions(TableRoot root, boolean preview) {
    this.root = root;
    this.preview = preview;
    this.appendOnly = Deleter.APPEND_ONLY.existsIn(root);
    this.folder = SetAsideFolder.forReplaced(root.environment());
  }

  SetAsideFolder folder() {
    return folder;
  }

  boolean isPreview() {
    return preview;
  }

  boolean hasMended(String path) {
    return done.containsKey(path);
  }

  /** Tells whether a file has to stay as it is, damaged or not, and warns if so. */
  boolean mustKeep(String path) {
    boolean stays = appendOnly && root.stat(path).isPresent();
    if (stays) {
      Warnings.warn(
          root.describe(path)
              + " stays as it is, since the replica is append-only. If it is damaged, move it away by hand and repair again.");
    }
    return stays;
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
    replace(path, RepairReport.Kind.SET_ASIDE, () -> root.deleter().setAside(path, folder));
  }

  /** Takes a file from another table, and tells whether that had it whole. */
  boolean fetch(TableRoot other, String path, long size, @Nullable String sha256) {
    if (mustKeep(path)) {
      return false;
    }
    FileCopy.Result result =
        new FileCopy(path, size, sha256, FileCopy.Mode.ALWAYS, preview ? null : folder)
            .run(other.store(), root.store());
    boolean fetched =
        result.outcome() == FileCopy.Outcome.COPIED
            || result.outcome() == FileCopy.Outcome.ALREADY_THERE;
    if (fetched) {
      Optional<String> kept = preview ? keep(path) : Optional.ofNullable(result.keptAt());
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
    return preview
        ? root.stat(path).map(file -> folder.placeOf(path))
        : root.deleter().keep(path, folder);
  }
}
