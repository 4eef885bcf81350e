package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.recovery.SameBytes;
import dev.tidelog.recovery.Depth;
import dev.tidelog.storage.Store;

/** Examines one file of a replica, and asks the source only what the replica cannot show alone. */
public record FileComparison(FileUse use, Depth depth) implements FileWork.Job<FileState> {
  private static final long serialVersionUID = 1;

  @Override
  public FileState run(Store sourceStore, Store replicaStore) {
    TableRoot source = TableRoot.over(sourceStore);
    TableRoot replica = TableRoot.over(replicaStore);
    String path = use.file().path();
    FileState copy = new FileChecker(replica, depth).of(use);
    if (copy == FileState.GONE) {
      return source.sizeOf(path) < 0 ? FileState.GONE : FileState.NOT_COPIED;
    }
    if (copy != FileState.SOUND || depth != Depth.CONTENT) {
      return copy;
    }
    // Deletion vectors and most of our own files have a checksum, which the source's must meet too.
    boolean hasChecksum = use.vector() != null || use.file().sha256() != null;
    if (!hasChecksum && new SameBytes(path).in(source, replica)) {
      return FileState.SOUND;
    }
    return switch (new FileChecker(source, depth).of(use)) {
      case SOUND -> hasChecksum ? FileState.SOUND : FileState.DIFFERENT;
      case ALTERED, DAMAGED -> FileState.DAMAGED_AT_SOURCE;
      default -> FileState.SOUND;
    };
  }

  @Override
  public boolean isLight() {
    return depth != Depth.CONTENT;
  }
}
