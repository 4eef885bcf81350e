package dev.tidelog.storage;

import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.NoSuchFileException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;

/** What every Hadoop file system does alike. A subclass says how its kind publishes a file. */
abstract class HadoopStore implements Store {
  private final URI root;
  final FileSystem fs;

  HadoopStore(URI root, FileSystem fs) {
    this.root = root;
    this.fs = fs;
  }

  @Override
  public URI root() {
    return root;
  }

  @Override
  public Optional<Entry> stat(String path) throws IOException {
    try {
      return Optional.of(entry(path, fs.getFileStatus(resolve(path))));
    } catch (FileNotFoundException missing) {
      return Optional.empty();
    }
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    try (FSDataInputStream in = openFile(path)) {
      try {
        in.seek(offset);
      } catch (EOFException pastTheEnd) {
        return new byte[0];
      }
      return in.readNBytes(length);
    }
  }

  @Override
  public InputStream open(String path) throws IOException {
    return openFile(path);
  }

  @Override
  public RangeReader openRanges(String path, long size) throws IOException {
    FSDataInputStream in = openFile(path);
    return new RangeReader() {
      @Override
      public void readFully(long position, byte[] target, int offset, int length)
          throws IOException {
        in.readFully(position, target, offset, length);
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }

  @Override
  public Stream<Entry> list(String folder, String after) throws IOException {
    Path parent = fs.makeQualified(resolve(folder));
    try {
      return Arrays.stream(fs.listStatus(parent))
          .filter(child -> child.getPath().depth() > parent.depth())
          .map(child -> entry(Locations.child(folder, child.getPath().getName()), child))
          .filter(child -> child.name().compareTo(after) > 0)
          .sorted(Comparator.comparing(Entry::name));
    } catch (FileNotFoundException missing) {
      return Stream.empty();
    }
  }

  @Override
  public boolean listsFromName() {
    return false;
  }

  @Override
  public OutputStream create(String path) throws IOException {
    requireWritable();
    return fs.create(resolve(path), false);
  }

  @Override
  public void sync(String path) throws IOException {
    // Another writer's stream cannot be synced from here, and a closed file is as durable as it
    // will get. What remains is to see that it is there.
    if (stat(path).isEmpty()) {
      throw missing(path);
    }
  }

  @Override
  public boolean delete(String path) throws IOException {
    requireWritable();
    try {
      return fs.delete(resolve(path), false) || refusedDelete(path);
    } catch (PathIsNotEmptyDirectoryException e) {
      throw new DirectoryNotEmptyException(root + path);
    }
  }

  @Override
  public boolean setModified(String path, Instant time) throws IOException {
    requireWritable();
    try {
      fs.setTimes(resolve(path), time.toEpochMilli(), -1);
      // Read the time back, because most connectors accept setTimes and ignore it.
      return fs.getFileStatus(resolve(path)).getModificationTime() == time.toEpochMilli();
    } catch (FileNotFoundException e) {
      throw missing(path);
    }
  }

  @Override
  public void close() throws IOException {
    fs.close();
  }

  @Override
  public String toString() {
    return root.toString();
  }

  final Path resolve(String path) throws IOException {
    return new Path(
        root.getScheme(), root.getAuthority(), root.getPath() + Locations.requireInside(path));
  }

  final NoSuchFileException missing(String path) {
    return new NoSuchFileException(root + path);
  }

  final UnsupportedStoreException unsafe(String why) {
    return new UnsupportedStoreException(
        ("Cannot write to %s: %s, so one commit could overwrite another. Move the table, or, if"
                + " only one process ever writes it, set %s=true.")
            .formatted(root, why, Stores.SINGLE_WRITER));
  }

  static Entry entry(String path, FileStatus status) {
    Entry.Kind kind =
        status.isSymlink()
            ? Entry.Kind.LINK
            : status.isDirectory() ? Entry.Kind.FOLDER : Entry.Kind.FILE;
    return new Entry(
        path, kind, status.getLen(), Instant.ofEpochMilli(status.getModificationTime()));
  }

  /** Hadoop answers "false" both for a file that was not there and for one that it kept. */
  private boolean refusedDelete(String path) throws IOException {
    if (stat(path).isPresent()) {
      throw new IOException("The file system refused to delete " + root + path + ".");
    }
    return false;
  }

  private FSDataInputStream openFile(String path) throws IOException {
    try {
      return fs.open(resolve(path));
    } catch (FileNotFoundException e) {
      throw missing(path);
    }
  }
}
