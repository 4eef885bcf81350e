package dev.tidelog.internal.recovery;

import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.log.ReplicaManifest;
import dev.tidelog.storage.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;

/** A folder under {@code _tidelog} that keeps whatever one operation replaces or removes. */
public final class Attic {
  public static final String FORKS = ReplicaManifest.FOLDER + "/forks";
  public static final String REPLACED = ReplicaManifest.FOLDER + "/replaced";

  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final TableRoot root;
  private final String folder;

  /** Chooses a new folder beneath {@code parent}. It is made when the first file is kept. */
  public Attic(TableRoot root, String parent) {
    Environment environment = root.environment();
    this.root = root;
    this.folder =
        parent
            + "/"
            + STAMP.format(environment.clock().instant())
            + "-"
            + environment.newId().toString().substring(0, 8);
  }

  /** Returns where a file would be kept. */
  public String placeOf(String path) {
    return folder + "/" + path;
  }

  /** Keeps a copy of a file, and returns where, or empty if there is no such file. */
  public Optional<String> keep(String path) {
    Optional<Entry> file = root.stat(path).filter(entry -> entry.kind() == Entry.Kind.FILE);
    if (file.isEmpty()) {
      return Optional.empty();
    }
    String place = placeOf(path);
    // The first copy is the original, so a second change to one file does not overwrite it.
    if (root.createIfAbsent(place, out -> transfer(path, out))) {
      root.doing(
          "set the time of",
          place,
          (store, kept) -> store.setModified(kept, file.get().modified()));
    }
    return Optional.of(place);
  }

  private void transfer(String path, OutputStream out) throws IOException {
    try (InputStream in = root.store().open(path)) {
      in.transferTo(out);
    }
  }
}
