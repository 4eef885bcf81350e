package dev.tidelog.simulation;

import dev.tidelog.storage.Entry;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** The files of one table, in memory. An observer sees each change as it takes effect. */
final class Volume {
  /** A file. Its bytes never change; a write puts another in its place. */
  static final class Blob {
    final byte[] bytes;
    long modified;

    /** The oldest mtime that anyone can have seen under this name. */
    long oldestSeen;

    Blob(byte[] bytes, long modified) {
      this.bytes = bytes;
      this.modified = modified;
      this.oldestSeen = modified;
    }
  }

  /** Judges changes. */
  interface Observer {
    void written(String path, Blob file, Operation by);

    void deleted(String path, Blob file, Operation by);
  }

  private final World world;
  private final StoreKind kind;
  private final URI root;
  private final NavigableMap<String, Blob> files = new TreeMap<>();
  private final List<Observer> observers = new ArrayList<>();
  private long fullUntil;

  Volume(World world, StoreKind kind, String name) {
    this(world, kind, kind.locate(name));
  }

  private Volume(World world, StoreKind kind, URI root) {
    this.world = world;
    this.kind = kind;
    this.root = root;
  }

  /**
   * Returns the top of a store, through which a table reads the files that its log names elsewhere.
   */
  static Volume top(World world, StoreKind kind) {
    return new Volume(
        world, kind, URI.create(kind == StoreKind.DISK ? "file:///" : "sim://bucket/"));
  }

  /** Returns the files as they are now, at the same root, with no observer. */
  Volume snapshot() {
    Volume copy = new Volume(world, kind, root);
    copy.files.putAll(files);
    return copy;
  }

  /** Returns the files whose paths start with a prefix, in order. */
  NavigableMap<String, Blob> under(String prefix) {
    return new TreeMap<>(files.subMap(prefix, prefix + Character.MAX_VALUE));
  }

  StoreKind kind() {
    return kind;
  }

  URI root() {
    return root;
  }

  void observe(Observer observer) {
    observers.add(observer);
  }

  Optional<Blob> file(String path) {
    return Optional.ofNullable(files.get(path));
  }

  boolean has(String path) {
    return files.containsKey(path);
  }

  Optional<Entry> entry(String path) {
    Blob file = files.get(path);
    if (file != null) {
      return Optional.of(
          new Entry(path, Entry.Kind.FILE, file.bytes.length, Instant.ofEpochMilli(file.modified)));
    }
    String prefix = path.isEmpty() ? "" : path + "/";
    String inside = files.ceilingKey(prefix);
    return inside != null && inside.startsWith(prefix)
        ? Optional.of(new Entry(path, Entry.Kind.FOLDER, 0, Instant.EPOCH))
        : Optional.empty();
  }

  /** Returns the paths of a folder's children that sort after a name. */
  NavigableSet<String> children(String folder, String after) {
    String prefix = folder.isEmpty() ? "" : folder + "/";
    String from = prefix + after;
    TreeSet<String> children = new TreeSet<>();
    for (String path : files.subMap(from, prefix + Character.MAX_VALUE).keySet()) {
      int slash = path.indexOf('/', prefix.length());
      children.add(slash < 0 ? path : path.substring(0, slash));
    }
    children.remove(from);
    return children;
  }

  void put(String path, byte[] bytes, Operation by) {
    long now = world.now();
    Blob file = new Blob(bytes, kind == StoreKind.BUCKET ? now / 1000 * 1000 : now);
    file(path).ifPresent(old -> file.oldestSeen = Math.min(file.modified, old.oldestSeen));
    files.put(path, file);
    observers.forEach(observer -> observer.written(path, file, by));
  }

  boolean putIfAbsent(String path, byte[] bytes, Operation by) {
    boolean free = !has(path);
    if (free) {
      put(path, bytes, by);
    }
    return free;
  }

  boolean delete(String path, Operation by) {
    Blob file = files.remove(path);
    if (file != null) {
      observers.forEach(observer -> observer.deleted(path, file, by));
    }
    return file != null;
  }

  boolean isFull() {
    return world.now() < fullUntil;
  }

  void fillFor(long millis) {
    world.count("fault: full disk");
    fullUntil = world.now() + millis;
  }

  /** Gives every file an mtime within ten days of now, as a careless copy or restore would. */
  void scrambleMtimes() {
    world.count("fault: scrambled mtimes");
    world.note("world", "scrambles", root.getPath());
    for (Blob file : files.values()) {
      file.modified = world.now() + world.random().nextLong(-10 * World.DAY, 10 * World.DAY);
      file.oldestSeen = Math.min(file.oldestSeen, file.modified);
    }
  }
}
