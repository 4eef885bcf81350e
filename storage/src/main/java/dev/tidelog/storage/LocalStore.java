package dev.tidelog.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store on local disk. It commits by hard link, which, unlike a rename, cannot overwrite. */
final class LocalStore implements Store {
  private static final Set<OpenOption> NEW_FILE = Set.of(CREATE_NEW, WRITE);
  private static final int MAX_FOLDER_RACES = 10;

  /** Makes a hard link. Tests stand in for a file system that has none. */
  interface Linker {
    void link(Path name, Path existing) throws IOException;
  }

  private final URI root;
  private final LocalFolders folders;
  private final Linker linker;
  private volatile boolean linksWork;

  LocalStore(URI root) {
    this(root, Files::createLink);
  }

  LocalStore(URI root, Linker linker) {
    this.root = Locations.parse(root.toString());
    this.folders = new LocalFolders(this.root);
    this.linker = linker;
  }

  @Override
  public URI root() {
    return root;
  }

  @Override
  public Optional<Entry> stat(String path) throws IOException {
    return Optional.ofNullable(entry(path));
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    try (FileChannel channel = openChannel(path)) {
      byte[] bytes = new byte[(int) Math.max(0, Math.min(length, channel.size() - offset))];
      int count = LocalRanges.fill(channel, offset, bytes, 0, bytes.length);
      return count == bytes.length ? bytes : Arrays.copyOf(bytes, count);
    } catch (FileSystemException named) {
      throw named;
    } catch (IOException e) {
      throw new IOException("Cannot read " + folders.resolve(path) + ": " + e, e);
    }
  }

  @Override
  public InputStream open(String path) throws IOException {
    Path file = folders.resolve(path);
    try {
      return Files.newInputStream(file);
    } catch (FileSystemException e) {
      throw isAbsent(file, e) ? new NoSuchFileException(file.toString()) : e;
    }
  }

  @Override
  public RangeReader openRanges(String path, long size) throws IOException {
    return new LocalRanges(folders.resolve(path), openChannel(path));
  }

  @Override
  public Stream<Entry> list(String folder, String after) throws IOException {
    return folders.names(folder, after).stream()
        .map(name -> listed(Locations.child(folder, name)))
        .filter(Objects::nonNull);
  }

  @Override
  public boolean listsFromName() {
    return false;
  }

  @Override
  public void requireWritable() throws IOException {
    // Try a hard link only in a root that exists. In a new one, the first commit is the test.
    if (!linksWork && Files.isDirectory(folders.resolve(""))) {
      Path probe = folders.resolve(TemporaryNames.in(""));
      Path second = folders.resolve(TemporaryNames.in(""));
      Files.createFile(probe);
      try {
        link(second, probe);
      } finally {
        discard(second);
        discard(probe);
      }
    }
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    Path target = folders.resolve(path);
    // Only a shortcut: a writer that has already lost skips the sync. The link below decides.
    if (Files.isRegularFile(target)) {
      return false;
    }
    Path staged = stage(path, content);
    try {
      link(target, staged);
    } catch (FileAlreadyExistsException taken) {
      return false;
    } finally {
      discard(staged);
    }
    discardChecksum(path);
    LocalFolders.sync(folderOf(path));
    return true;
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    Path target = folders.resolve(path);
    Path staged = stage(path, content);
    try {
      discardChecksum(path);
      Files.move(staged, target, ATOMIC_MOVE);
    } catch (IOException e) {
      discard(staged);
      throw e;
    }
    LocalFolders.sync(folderOf(path));
  }

  @Override
  public OutputStream create(String path) throws IOException {
    FileChannel channel = createChannel(path);
    discardChecksum(path);
    return new LocalOutput(channel, folderOf(path));
  }

  @Override
  public void sync(String path) throws IOException {
    LocalFolders.sync(folders.resolve(path));
    for (String below = path; !below.isEmpty(); below = Locations.parent(below)) {
      LocalFolders.sync(folderOf(below));
    }
  }

  @Override
  public boolean delete(String path) throws IOException {
    Path file = folders.resolve(path);
    try {
      folders.requireInside(folderOf(path));
      Files.delete(file);
    } catch (FileSystemException e) {
      if (isAbsent(file, e)) {
        return false;
      }
      throw e;
    }
    discardChecksum(path);
    return true;
  }

  @Override
  public boolean setModified(String path, Instant time) throws IOException {
    Path file = folders.resolve(path);
    folders.requireInside(file);
    Files.setLastModifiedTime(file, FileTime.from(time));
    return true;
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return root.toString();
  }

  private Path folderOf(String path) throws IOException {
    return folders.resolve(Locations.parent(path));
  }

  private FileChannel openChannel(String path) throws IOException {
    Path file = folders.resolve(path);
    try {
      return FileChannel.open(file);
    } catch (NoSuchFileException missing) {
      throw missing;
    } catch (FileSystemException e) {
      throw isAbsent(file, e) ? new NoSuchFileException(file.toString()) : e;
    }
  }

  private FileChannel createChannel(String path) throws IOException {
    Path file = folders.resolve(path);
    for (int attempt = 1; ; attempt++) {
      try {
        folders.make(Locations.parent(path));
        return FileChannel.open(file, NEW_FILE);
      } catch (NoSuchFileException e) {
        // A vacuum removed the folder while it was still empty.
        if (attempt == MAX_FOLDER_RACES) {
          throw e;
        }
      }
    }
  }

  /** Writes content durably under a temporary name beside its path. */
  private Path stage(String path, Content content) throws IOException {
    String name = TemporaryNames.in(Locations.parent(path));
    Path staged = folders.resolve(name);
    FileChannel channel = createChannel(name);
    boolean whole = false;
    try (channel) {
      LocalOutput out = new LocalOutput(channel, folderOf(path));
      content.writeTo(out);
      out.finish();
      whole = true;
      return staged;
    } finally {
      if (!whole) {
        discard(staged);
      }
    }
  }

  private void link(Path name, Path existing) throws IOException {
    try {
      linker.link(name, existing);
      linksWork = true;
    } catch (FileAlreadyExistsException | NoSuchFileException | AccessDeniedException e) {
      throw e;
    } catch (FileSystemException | UnsupportedOperationException e) {
      // Only a link that certainly was not made may be reported as "nothing was written".
      if (linksWork || Files.exists(name, NOFOLLOW_LINKS)) {
        throw new IOException("Cannot publish " + name + ": " + e.getMessage(), e);
      }
      throw new UnsupportedStoreException(
          "The "
              + Files.getFileStore(existing).type()
              + " file system at "
              + root.getPath()
              + " cannot make a hard link ("
              + e.getMessage()
              + "), so a commit could overwrite another. Keep the table on a file system with"
              + " hard links, such as ext4, XFS, APFS or NFS. It can still be read here.");
    }
  }

  private @Nullable Entry listed(String path) {
    try {
      return entry(path, NOFOLLOW_LINKS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private @Nullable Entry entry(String path, LinkOption... options) throws IOException {
    Path file = folders.resolve(path);
    BasicFileAttributes found;
    try {
      found = Files.readAttributes(file, BasicFileAttributes.class, options);
    } catch (FileSystemException e) {
      if (isAbsent(file, e)) {
        return null;
      }
      throw e;
    }
    Entry.Kind kind =
        found.isSymbolicLink()
            ? Entry.Kind.LINK
            : found.isDirectory() ? Entry.Kind.FOLDER : Entry.Kind.FILE;
    return new Entry(path, kind, found.size(), found.lastModifiedTime().toInstant());
  }

  /** Tells whether a failure means "not there", as it does when a file stands in for a folder. */
  private static boolean isAbsent(Path file, FileSystemException failure) {
    if (failure instanceof NoSuchFileException) {
      return true;
    }
    for (Path above = file.getParent(); above != null; above = above.getParent()) {
      if (Files.isRegularFile(above)) {
        return true;
      }
    }
    return false;
  }

  /** Hadoop fails a read when the checksum beside a file was made for other content. */
  private void discardChecksum(String path) throws IOException {
    if (!path.isEmpty()) {
      discard(folders.resolve(Locations.checksumOf(path)));
    }
  }

  /** Removes a side file. Failing to must not turn a finished write into an error. */
  private static boolean discard(Path file) {
    try {
      return Files.deleteIfExists(file);
    } catch (IOException e) {
      return false;
    }
  }
}
