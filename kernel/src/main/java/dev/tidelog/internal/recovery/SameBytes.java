package dev.tidelog.internal.recovery;

import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Store;
import java.util.Optional;

/** Tells whether two tables both have a file, and with the same content. */
public record SameBytes(String path) implements FileWork.Job<Boolean> {
  private static final long serialVersionUID = 1;

  @Override
  public Boolean run(Store source, Store replica) {
    return in(TableRoot.over(source), TableRoot.over(replica));
  }

  @Override
  public boolean isLight() {
    return true;
  }

  public boolean in(TableRoot one, TableRoot other) {
    return in(one, path, other, path);
  }

  /** Does the same for a file that has another path in each. */
  static boolean in(TableRoot one, String path, TableRoot other, String otherPath) {
    long size = one.sizeOf(path);
    if (size < 0 || size != other.sizeOf(otherPath)) {
      return false;
    }
    Optional<String> hash = one.sha256(path);
    return hash.isPresent() && hash.equals(other.sha256(otherPath));
  }
}
