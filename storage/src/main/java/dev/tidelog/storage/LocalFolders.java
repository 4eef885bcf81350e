package dev.tidelog.storage;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The folders beneath a local root: finds them, makes them durable, and keeps writes inside. */
final class LocalFolders {
  private static final boolean WINDOWS = File.separatorChar == '\\';

  // Under the C locale, as in cron, the JVM cannot turn a non-ASCII name into bytes or back. A
  // file URI carries the bytes themselves.
  private static final boolean UNICODE_NAMES =
      WINDOWS || "UTF-8".equalsIgnoreCase(System.getProperty("sun.jnu.encoding"));
  private static final int MAX_REMEMBERED = 10_000;
  private static final int MAX_INTERRUPTS = 100;

  private final URI uri;
  private final Path root;

  /** The identity of each folder whose entry in its parent we have synced. */
  private final Map<String, Object> durable = new ConcurrentHashMap<>();

  LocalFolders(URI uri) {
    this.uri = uri;
    this.root = Path.of(uri);
  }

  Path resolve(String path) throws FileSystemException {
    Locations.requireInside(path);
    return UNICODE_NAMES || isAscii(path)
        ? root.resolve(path)
        : Path.of(URI.create(uri + Locations.encode(path)));
  }

  /** Returns the names in a folder that sort after a name, in order. */
  List<String> names(String folder, String after) throws IOException {
    Path path = resolve(folder);
    // File.list() is the fastest way to list. If it fails, the slower way below says why.
    String[] all = UNICODE_NAMES ? path.toFile().list() : null;
    List<String> names = new ArrayList<>();
    for (String name : all != null ? all : readNames(path)) {
      if (name.compareTo(after) > 0) {
        names.add(name);
      }
    }
    names.sort(null);
    return names;
  }

  /** Makes a folder and those above it, durably. A known folder costs one stat for each level. */
  void make(String folder) throws IOException {
    if (folder.isEmpty()) {
      makeRoot();
      return;
    }
    String parent = Locations.parent(folder);
    if (!parent.isEmpty()) {
      make(parent);
    }
    Path path = resolve(folder);
    BasicFileAttributes found;
    try {
      found = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    } catch (NoSuchFileException missing) {
      makeRoot();
      makeOne(path);
      durable.remove(folder);
      found = Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
    }
    if (found.isSymbolicLink()) {
      requireInside(path);
    }
    // Whoever made the folder may not have synced it yet, so its first use here does.
    Object identity = Objects.requireNonNullElse(found.fileKey(), folder);
    if (!identity.equals(durable.get(folder))) {
      sync(resolve(parent));
      if (durable.size() >= MAX_REMEMBERED) {
        durable.clear();
      }
      durable.put(folder, identity);
    }
  }

  /** Refuses an existing path that lies outside the root once its links are followed. */
  void requireInside(Path path) throws IOException {
    if (!path.toRealPath().startsWith(root.toRealPath())) {
      throw new FileSystemException(
          path.toString(),
          null,
          "a link leads out of "
              + root
              + ", and nothing is written or deleted there. Replace the link with a folder");
    }
  }

  /** Flushes a file or folder to disk. An interrupt stays pending and does not stop it. */
  static void sync(Path path) throws IOException {
    boolean interrupted = false;
    try {
      for (int attempt = 1; ; attempt++) {
        interrupted |= Thread.interrupted();
        try (FileChannel channel = FileChannel.open(path)) {
          channel.force(true);
          return;
        } catch (ClosedByInterruptException e) {
          if (attempt == MAX_INTERRUPTS) {
            throw e;
          }
        } catch (AccessDeniedException e) {
          // Windows cannot open a folder, and journals its entries by itself.
          if (WINDOWS && Files.isDirectory(path)) {
            return;
          }
          throw e;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void makeRoot() throws IOException {
    makeWithParents(root);
  }

  private static void makeWithParents(Path folder) throws IOException {
    Path parent = folder.getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      makeWithParents(parent);
      makeOne(folder);
      sync(parent);
    }
  }

  private static void makeOne(Path folder) throws IOException {
    try {
      Files.createDirectory(folder);
    } catch (FileAlreadyExistsException raced) {
      if (!Files.isDirectory(folder)) {
        throw new FileSystemException(
            folder.toString(), null, "a folder is needed here, but a file has the name");
      }
    }
  }

  private static String[] readNames(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        String name = child.getFileName().toString();
        names.add(isAscii(name) ? name : new File(child.toUri().getPath()).getName());
      }
    } catch (NoSuchFileException | NotDirectoryException missing) {
      return new String[0];
    } catch (DirectoryIteratorException e) {
      throw new IOException("Cannot list " + folder, e);
    }
    return names.toArray(new String[0]);
  }

  private static boolean isAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) > 127) {
        return false;
      }
    }
    return true;
  }
}
