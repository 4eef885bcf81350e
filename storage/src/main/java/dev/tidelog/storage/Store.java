package dev.tidelog.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The files beneath one root folder. Stores are thread-safe.
 *
 * <p>A path is relative to the root, separated by {@code /} and not escaped. A store never writes
 * or deletes outside its root, whether by {@code ..}, an absolute path or a link. Reading a file
 * that is not there throws {@link java.nio.file.NoSuchFileException}. Writes make the folders that
 * they need, and reads make none.
 */
public interface Store extends Closeable {
  /** Returns the root folder as an absolute URI that ends in a slash. */
  URI root();

  /** Returns what is at a path, following links, or empty if nothing is. */
  Optional<Entry> stat(String path) throws IOException;

  /** Returns the file at a path, or empty. An object store need not look for a folder then. */
  default Optional<Entry> statFile(String path) throws IOException {
    return stat(path).filter(entry -> entry.kind() == Entry.Kind.FILE);
  }

  /** Reads {@code length} bytes at {@code offset} in one request, or fewer at the file's end. */
  byte[] read(String path, long offset, int length) throws IOException;

  /** Opens a file to be read from start to end. */
  InputStream open(String path) throws IOException;

  /** Opens a file of a known size to be read at many positions. */
  RangeReader openRanges(String path, long size) throws IOException;

  /**
   * Lists the children of a folder whose names sort after {@code after}, in order of name. Links
   * are reported and not followed. A missing folder is empty. The stream is lazy, must be closed,
   * and fails with {@link java.io.UncheckedIOException}.
   *
   * @param folder the folder, or "" for the root
   * @param after a child's name, or "" to list from the start
   */
  Stream<Entry> list(String folder, String after) throws IOException;

  /** Tells whether a listing costs only what it returns, and not the size of the whole folder. */
  boolean listsFromName();

  /** Throws {@link UnsupportedStoreException} unless this store can commit safely. */
  void requireWritable() throws IOException;

  /**
   * Publishes a file whole, unless the name is taken. This is atomic across processes, and the file
   * is durable on return. After any exception but a {@link RefusedException}, the file may or may
   * not exist.
   *
   * @return false if the name was taken, possibly by an earlier try of this same call
   */
  boolean createIfAbsent(String path, Content content) throws IOException;

  /** Writes a file whole and durably. Readers see the old content or the new, never a mix. */
  void replace(String path, Content content) throws IOException;

  /**
   * Streams a file under a name that nobody else uses. It may be visible while incomplete. The file
   * and its folders are durable once the stream is closed.
   */
  OutputStream create(String path) throws IOException;

  /** Makes a file that someone else wrote, and its folders, durable. */
  void sync(String path) throws IOException;

  /** Deletes a file, a link or an empty folder, and tells whether it was there. */
  boolean delete(String path) throws IOException;

  /**
   * Deletes what the caller has seen to be a file, without looking again.
   *
   * @return false if it was gone already and the store says so, which S3 does not
   */
  default boolean deleteFile(String path) throws IOException {
    return delete(path);
  }

  /** Sets a file's modification time, and tells whether this store can do that. */
  boolean setModified(String path, Instant time) throws IOException;
}
