package dev.tidelog.internal.reachability;

import dev.tidelog.storage.Entry;

/** Hadoop's local file system keeps a checksum {@code .name.crc} beside each file. */
public final class HadoopChecksums {
  private static final String SUFFIX = ".crc";

  private final PathSet owners = new PathSet();

  /** Notes an entry if it is a companion, and tells whether it was. */
  public boolean note(Entry entry) {
    String name = entry.name();
    if (!name.startsWith(".") || !name.endsWith(SUFFIX) || name.length() <= SUFFIX.length() + 1) {
      return false;
    }
    String folder = entry.path().substring(0, entry.path().length() - name.length());
    owners.add(folder + name.substring(1, name.length() - SUFFIX.length()));
    return true;
  }

  /** Returns a file with its companion, if one was noted. */
  public Garbage attachTo(Garbage file) {
    return owners.contains(file.path())
        ? new Garbage(file.path(), file.size(), file.reason(), true)
        : file;
  }

  public static String of(String path) {
    int name = path.lastIndexOf('/') + 1;
    return path.substring(0, name) + "." + path.substring(name) + SUFFIX;
  }
}
