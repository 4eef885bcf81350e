package dev.tidelog.internal.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.json.JsonObject;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The only code that deletes or overwrites a file of a table.
 *
 * <p>Every deletion states its {@link Reason}, and each reason reaches only one part of the table,
 * so a wrong plan cannot, say, take a commit for a data file. Only our own records are ever
 * overwritten outright: any other file is first copied to a {@link SetAsideFolder}.
 */
public final class Deleter {
  private static final String LOG = TableRoot.LOG + "/";

  /**
   * Of the files right in the log's folder, only the checkpoint hint and our notice of accepted
   * edits start with an underscore.
   */
  private static final Pattern HINT = Pattern.compile(LOG + "_[^/]*");

  /**
   * While a replica has this record, whatever it says, none of its files is replaced or set aside.
   */
  public static final RecordFile APPEND_ONLY = RecordFile.named("append-only.json", 4096);

  /** Why a file may go. */
  public enum Reason {
    /** A log of this table named the data file, and nothing that is kept needs it. */
    EXPIRED_DATA,
    /** No log names the file, it was made after the table, and no write in flight can own it. */
    ORPHAN,
    /** A sound checkpoint stands in for the log file, or nothing refers to it. */
    EXPIRED_LOG,
    /** This process made the file, and it never became part of the table. */
    UNCOMMITTED,
    /** The file was set aside, and may hold rows that are being erased. */
    ERASED,
    /**
     * It is a record of ours, a symlink manifest or the checkpoint hint, and holds no rows and no
     * history.
     */
    OWN_RECORD;

    boolean reaches(String path) {
      boolean inLog = path.startsWith(LOG);
      boolean inRecords =
          path.startsWith(TableRoot.RECORDS + "/") || path.startsWith(TableRoot.RECORDS + ".");
      return switch (this) {
        case EXPIRED_DATA, ORPHAN -> !inLog && !inRecords;
        case EXPIRED_LOG -> inLog;
        case UNCOMMITTED -> !inRecords;
        case ERASED -> isSetAside(path);
        case OWN_RECORD ->
            HINT.matcher(path).matches()
                || path.startsWith(TableRoot.MANIFESTS + "/")
                || (inRecords && !isSetAside(path));
      };
    }

    private static boolean isSetAside(String path) {
      return path.startsWith(SetAsideFolder.FORKS) || path.startsWith(SetAsideFolder.REPLACED);
    }
  }

  private final TableRoot root;

  Deleter(TableRoot root) {
    this.root = root;
  }

  /** Deletes a file, and tells whether it was there. */
  public boolean delete(String path, Reason reason) {
    require(reason, path);
    return root.doing("delete", path, Store::delete);
  }

  /**
   * Does the same for a file that a listing has shown, which saves a remote store a request. On S3,
   * one that has gone since then counts as deleted.
   */
  public boolean deleteListed(String path, Reason reason) {
    require(reason, path);
    return root.doing("delete", path, root.isLocal() ? Store::delete : Store::deleteFile);
  }

  /** Removes the folders above some deleted files that are now empty. Object stores have none. */
  public void removeEmptiedFolders(Collection<String> deleted) {
    if (!List.of("file", "hdfs").contains(root.store().root().getScheme())) {
      return;
    }
    TreeSet<String> folders = new TreeSet<>();
    deleted.forEach(path -> addParent(path, folders));
    while (!folders.isEmpty()) {
      String folder = requireNonNull(folders.pollLast());
      if (removeIfEmpty(folder)) {
        addParent(folder, folders);
      }
    }
  }

  private static void addParent(String path, Set<String> folders) {
    int slash = path.lastIndexOf('/');
    if (slash > 0) {
      folders.add(path.substring(0, slash));
    }
  }

  /** Removes a folder that deletions may have emptied, and tells whether they had. */
  public boolean removeIfEmpty(String folder) {
    try {
      return root.store().delete(folder);
    } catch (IOException stillInUse) {
      return false;
    }
  }

  /** Writes a record of ours, or the checkpoint hint, over its earlier form. */
  public void writeRecord(String path, Content content) {
    require(Reason.OWN_RECORD, path);
    overwrite(path, content);
  }

  /** Does the same for a record that is one line of JSON. */
  public void writeRecord(String path, JsonObject json) {
    writeRecord(path, Content.of((json.toJson() + "\n").getBytes(UTF_8)));
  }

  /** Puts new content in a file's place, and returns where the old is kept, if there was any. */
  public Optional<String> replace(String path, Content content, SetAsideFolder folder) {
    requireNotAppendOnly(path);
    Optional<String> kept = keep(path, folder);
    overwrite(path, content);
    return kept;
  }

  /** Moves a file out of the table, and returns where it is kept, or empty if it was not there. */
  public Optional<String> setAside(String path, SetAsideFolder folder) {
    requireNotAppendOnly(path);
    Optional<String> kept = keep(path, folder);
    if (kept.isPresent()) {
      root.doing("delete", path, Store::delete);
    }
    return kept;
  }

  /** Copies a file into a folder and leaves it in place. The result is empty if it is missing. */
  public Optional<String> keep(String path, SetAsideFolder folder) {
    Optional<Entry> file = root.stat(path).filter(entry -> entry.kind() == Entry.Kind.FILE);
    if (file.isEmpty()) {
      return Optional.empty();
    }
    String place = folder.placeOf(path);
    // The first copy is the original, so a second change to one file does not overwrite it.
    if (root.stat(place).isEmpty() && root.createIfAbsent(place, out -> transfer(path, out))) {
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

  private void overwrite(String path, Content content) {
    root.doing(
        "write",
        path,
        (store, file) -> {
          store.replace(file, content);
          return true;
        });
  }

  private void require(Reason reason, String path) {
    if (!reason.reaches(path)) {
      throw new IllegalStateException(reason + " is no reason to touch " + root.describe(path));
    }
  }

  private void requireNotAppendOnly(String path) {
    if (!Reason.OWN_RECORD.reaches(path)
        && APPEND_ONLY.existsIn(root)
        && root.stat(path).isPresent()) {
      throw new TidelogException(
          ErrorCode.REPLICA_DIVERGED,
          root.describe(path)
              + " differs from the file that was to take its place, and stays as it is, since the replica is append-only. If it is the damaged one, move it away by hand and try again.");
    }
  }
}
