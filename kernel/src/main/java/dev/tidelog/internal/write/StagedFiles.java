package dev.tidelog.internal.write;

import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.io.Deleter;
import dev.tidelog.internal.io.Interrupts;
import dev.tidelog.internal.io.TableRoot;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * The files that one operation has created, which no commit names yet. It is safe for many threads.
 */
public final class StagedFiles {
  private final TableRoot root;
  private final WriteSettings settings;
  private final Map<String, OutputStream> created = new LinkedHashMap<>();

  public StagedFiles(TableRoot root, WriteSettings settings) {
    this.root = root;
    this.settings = settings;
  }

  public TableRoot root() {
    return root;
  }

  public WriteSettings settings() {
    return settings;
  }

  public OutputStream create(String path) {
    closed(path);
    OutputStream out = root.create(path);
    synchronized (this) {
      created.put(path, out);
    }
    return out;
  }

  /** Records that a file may exist, and has no stream to be closed. */
  synchronized void closed(String path) {
    created.put(path, OutputStream.nullOutputStream());
  }

  /** Removes every file, as far as the store allows. A vacuum collects the rest. */
  public synchronized void discard() {
    Interrupts.deferring(() -> List.copyOf(created.keySet()).forEach(this::discard));
  }

  public synchronized void discard(String path) {
    OutputStream out = created.remove(path);
    try {
      if (out != null) {
        out.close();
      }
    } catch (IOException | TidelogException alreadyBroken) {
      // The file is deleted next, so its content does not matter.
    }
    delete(path);
  }

  /**
   * Also removes the emptied folders. In an existing table another writer may be about to use one.
   */
  public synchronized void discardWithFolders() {
    TreeSet<String> folders = new TreeSet<>();
    for (String path : created.keySet()) {
      for (int slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
        folders.add(path.substring(0, slash));
      }
    }
    discard();
    Interrupts.deferring(() -> folders.descendingSet().forEach(this::delete));
  }

  private void delete(String path) {
    try {
      root.deleter().delete(path, Deleter.Reason.UNCOMMITTED);
    } catch (TidelogException refused) {
      // The caller must see the failure that led here, and nothing refers to this path.
    }
  }
}
