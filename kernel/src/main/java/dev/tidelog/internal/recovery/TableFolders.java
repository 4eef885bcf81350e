package dev.tidelog.internal.recovery;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.replica.ReplicaManifest;
import dev.tidelog.storage.Entry;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What can be told of tables from where they are. */
public final class TableFolders {
  private TableFolders() {}

  /** Refuses two tables of which one is, or lies inside, the other. */
  public static void requireApart(TableRoot read, TableRoot written) {
    String one = real(read.store().root());
    String other = real(written.store().root());
    if (one.startsWith(other) || other.startsWith(one)) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          read
              + " and "
              + written
              + " are one folder, or one lies inside the other, so writing to the one would change the other. Choose folders that are apart.");
    }
  }

  /** Tells whether a manifest says that its table is a replica of the one in a folder. */
  public static boolean isReplicaOf(Optional<ReplicaManifest> manifest, TableRoot source) {
    String folder = real(source.store().root());
    try {
      return manifest
          .map(ReplicaManifest::source)
          .filter(recorded -> real(URI.create(recorded)).equals(folder))
          .isPresent();
    } catch (IllegalArgumentException editedByHand) {
      return false;
    }
  }

  /** Tells whether a table's folder holds nothing but its log, as an export of metadata does. */
  public static boolean holdsOnlyALog(TableRoot root) {
    List<Entry> others = new ArrayList<>();
    root.list(
        "",
        "",
        entry -> {
          String name = entry.name();
          if (!name.equals(TableRoot.LOG)
              && !name.equals(TableRoot.RECORDS)
              && !name.startsWith(".")) {
            others.add(entry);
          }
          return others.isEmpty();
        });
    return others.isEmpty();
  }

  /** Returns a root with the links in it followed, as far as it exists. */
  private static String real(URI root) {
    if (!"file".equals(root.getScheme())) {
      return root.toString();
    }
    Path path = Path.of(root);
    Path existing = path;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    try {
      String real = existing.toRealPath().resolve(existing.relativize(path)).toUri().toString();
      return real.endsWith("/") ? real : real + "/";
    } catch (IOException e) {
      throw StoreErrors.failure("resolve", root.getPath(), e);
    }
  }
}
