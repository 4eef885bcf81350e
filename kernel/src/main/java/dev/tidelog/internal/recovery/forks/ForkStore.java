package dev.tidelog.internal.recovery.forks;

import dev.tidelog.internal.action.Sidecar;
import dev.tidelog.internal.io.SetAsideFolder;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.RangeReader;
import dev.tidelog.storage.Store;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A table as it was before a fork was set aside, to be read: the fork's log, and its data files
 * over the table's.
 */
record ForkStore(Store table, SetAsideFolder folder) implements Store {
  @Override
  public URI root() {
    return table.root();
  }

  @Override
  public Optional<Entry> stat(String path) throws IOException {
    return table.stat(locate(path)).map(entry -> renamed(entry, path));
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    return table.read(locate(path), offset, length);
  }

  @Override
  public InputStream open(String path) throws IOException {
    return table.open(locate(path));
  }

  @Override
  public RangeReader openRanges(String path, long size) throws IOException {
    return table.openRanges(locate(path), size);
  }

  @Override
  public Stream<Entry> list(String path, String after) throws IOException {
    return table
        .list(folder.placeOf(path), after)
        .map(entry -> renamed(entry, entry.path().substring(folder.placeOf("").length())));
  }

  @Override
  public boolean listsFromName() {
    return table.listsFromName();
  }

  @Override
  public void requireWritable() throws IOException {
    throw readOnly();
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    throw readOnly();
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    throw readOnly();
  }

  @Override
  public OutputStream create(String path) throws IOException {
    throw readOnly();
  }

  @Override
  public void sync(String path) throws IOException {
    throw readOnly();
  }

  @Override
  public boolean delete(String path) throws IOException {
    throw readOnly();
  }

  @Override
  public boolean setModified(String path, Instant time) throws IOException {
    throw readOnly();
  }

  /** The table's store stays open, for its handle. */
  @Override
  public void close() {}

  /**
   * The table's own commits under the fork's numbers are another history. Sidecars are not moved.
   */
  private String locate(String path) throws IOException {
    boolean isVersioned = path.startsWith(TableRoot.LOG + "/") && !path.startsWith(Sidecar.FOLDER);
    return isVersioned || table.stat(folder.placeOf(path)).isPresent()
        ? folder.placeOf(path)
        : path;
  }

  private static Entry renamed(Entry entry, String path) {
    return new Entry(path, entry.kind(), entry.size(), entry.modified());
  }

  private IOException readOnly() {
    return new AccessDeniedException(folder.path(), null, "what was set aside is only read");
  }
}
