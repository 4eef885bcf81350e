package dev.tidelog.storage;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A folder of another store, with which it shares its connections. Closing it leaves that store
 * open.
 */
record SubfolderStore(URI root, Store parent, String folder) implements Store {
  private String inParent(String path) throws IOException {
    return folder.isEmpty() || path.isEmpty()
        ? folder + Locations.requireInside(path)
        : folder + '/' + Locations.requireInside(path);
  }

  private Entry own(Entry entry) {
    String path =
        entry
            .path()
            .substring(Math.min(entry.path().length(), folder.isEmpty() ? 0 : folder.length() + 1));
    return new Entry(path, entry.kind(), entry.size(), entry.modified());
  }

  @Override
  public Optional<Entry> stat(String path) throws IOException {
    return parent.stat(inParent(path)).map(this::own);
  }

  @Override
  public Optional<Entry> statFile(String path) throws IOException {
    return parent.statFile(inParent(path)).map(this::own);
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    return parent.read(inParent(path), offset, length);
  }

  @Override
  public InputStream open(String path) throws IOException {
    return parent.open(inParent(path));
  }

  @Override
  public RangeReader openRanges(String path, long size) throws IOException {
    return parent.openRanges(inParent(path), size);
  }

  @Override
  public Stream<Entry> list(String path, String after) throws IOException {
    return parent.list(inParent(path), after).map(this::own);
  }

  @Override
  public boolean listsFromName() {
    return parent.listsFromName();
  }

  @Override
  public void requireWritable() throws IOException {
    parent.requireWritable();
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    return parent.createIfAbsent(inParent(path), content);
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    parent.replace(inParent(path), content);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return parent.create(inParent(path));
  }

  @Override
  public void sync(String path) throws IOException {
    parent.sync(inParent(path));
  }

  @Override
  public boolean delete(String path) throws IOException {
    return parent.delete(inParent(path));
  }

  @Override
  public boolean deleteFile(String path) throws IOException {
    return parent.deleteFile(inParent(path));
  }

  @Override
  public boolean setModified(String path, Instant time) throws IOException {
    return parent.setModified(inParent(path), time);
  }

  @Override
  public void close() {}
}
