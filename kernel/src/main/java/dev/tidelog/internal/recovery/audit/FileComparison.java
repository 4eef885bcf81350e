package dev.tidelog.internal.recovery.audit;

import dev.tidelog.internal.io.Sha256;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.recovery.FileWork;
import dev.tidelog.internal.recovery.NeededFile;
import dev.tidelog.recovery.Depth;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Holds one file of a replica against the log and against the source.
 *
 * @param size what the log records, or -1
 */
public record FileComparison(String path, long size, @Nullable String sha256, Depth depth)
    implements FileWork.Job<FileState> {
  private static final long serialVersionUID = 1;

  public static FileComparison of(NeededFile file, Depth depth) {
    return new FileComparison(file.path(), file.size(), file.sha256(), depth);
  }

  @Override
  public FileState run(Store source, Store replica) {
    try {
      long copy = sizeIn(replica);
      if (copy < 0) {
        return sizeIn(source) < 0 ? FileState.GONE : FileState.NOT_COPIED;
      }
      if (size >= 0 && (copy != size || depth == Depth.SIZE)) {
        return copy == size ? FileState.SOUND : FileState.WRONG_SIZE;
      }
      long original = sizeIn(source);
      if (size < 0 && original >= 0 && original != copy) {
        return copy < original ? FileState.WRONG_SIZE : FileState.DIFFERENT;
      }
      return depth == Depth.SIZE
          ? FileState.SOUND
          : compare(source, replica, original < 0 || original == copy);
    } catch (IOException e) {
      throw TableRoot.failure(
          "compare", path + " in " + source.root() + " and " + replica.root(), e);
    }
  }

  private FileState compare(Store source, Store replica, boolean sameSize) throws IOException {
    Optional<String> copy = hashIn(replica);
    if (copy.isEmpty()) {
      return FileState.GONE;
    }
    if (sha256 != null && !sha256.equals(copy.get())) {
      return FileState.DAMAGED;
    }
    if (sameSize && hashIn(source).orElse(copy.get()).equals(copy.get())) {
      return FileState.SOUND;
    }
    return sha256 != null || !sameSize ? FileState.DAMAGED_AT_SOURCE : FileState.DIFFERENT;
  }

  private long sizeIn(Store store) throws IOException {
    return store
        .stat(path)
        .filter(entry -> entry.kind() == Entry.Kind.FILE)
        .map(Entry::size)
        .orElse(-1L);
  }

  private Optional<String> hashIn(Store store) throws IOException {
    try {
      return Optional.of(Sha256.of(store.open(path)));
    } catch (NoSuchFileException vacuumed) {
      return Optional.empty();
    }
  }
}
