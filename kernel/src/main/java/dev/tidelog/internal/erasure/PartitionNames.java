package dev.tidelog.internal.erasure;

import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Entry;
import java.util.List;
import java.util.stream.Stream;

/**
 * A partition's folder spells its value, so one that outlives its files must go too, whoever
 * emptied it.
 */
final class PartitionNames {
  private static final String CHANGES = "_change_data";

  private final TableRoot root;

  PartitionNames(TableRoot root) {
    this.root = root;
  }

  /**
   * Removes the empty partition folders of data, change files, symlink manifests and what was set
   * aside.
   */
  void removeUnused() {
    Stream.concat(Stream.of(""), SetAsideFolder.allIn(root).stream().map(SetAsideFolder::path))
        .forEach(this::removeEmpty);

    removeEmpty(TableRoot.MANIFESTS);
  }

  /** Tells whether the folder is now empty. */
  private boolean removeEmpty(String folder) {
    List<Entry> entries = root.list(folder);
    if (isPartition(folder.substring(folder.lastIndexOf('/') + 1))
        && entries.stream().anyMatch(entry -> entry.name().equals(TableRoot.LOG))) {
      return false;
    }
    boolean isEmpty = true;
    for (Entry entry : entries) {
      boolean mayGo =
          entry.kind() == Entry.Kind.FOLDER
              && (isPartition(entry.name()) || entry.name().equals(CHANGES));
      isEmpty &= mayGo && removeEmpty(entry.path()) && root.deleter().removeIfEmpty(entry.path());
    }
    return isEmpty;
  }

  private static boolean isPartition(String name) {
    return name.indexOf('=') > 0;
  }
}
