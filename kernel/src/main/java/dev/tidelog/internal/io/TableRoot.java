package dev.tidelog.internal.io;

import static java.util.Objects.requireNonNull;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import dev.tidelog.storage.RangeReader;
import dev.tidelog.storage.RequestLimit;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.NoSuchFileException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A table's folder. It turns the store's failures into typed errors, and finds the files that the
 * log names. Methods that read take any {@linkplain LogPaths plain path}; the others take only
 * paths inside the table.
 */
public final class TableRoot implements AutoCloseable {
  /** The option that lets a log name files on another scheme or host. */
  public static final String ALLOW_FOREIGN_FILES = "tidelog.read.foreignFiles.enabled";

  /** The folder of the log. */
  public static final String LOG = "_delta_log";

  /** The folder of symlink manifests, which are derived from the log. */
  public static final String MANIFESTS = "_symlink_format_manifest";

  /** The folder of Tidelog's own records, which other engines pass over. */
  public static final String RECORDS = "_tidelog";

  /** Something to do with a store and a path in it. */
  @FunctionalInterface
  public interface Access<T> {
    T apply(Store store, String path) throws IOException;
  }

  private final Environment environment;
  private final Store store;
  private final LogPaths paths;
  private final Runnable releaseThreads;
  private final Map<String, Store> outside = new ConcurrentHashMap<>();
  private final Map<Class<?>, Object> parts = new ConcurrentHashMap<>();

  public TableRoot(URI location, Environment environment) {
    this(openStore(location, environment), environment, SharedThreads.hold());
  }

  private TableRoot(Store store, Environment environment, Runnable releaseThreads) {
    this.environment = environment;
    this.store = store;
    this.paths = new LogPaths(store.root());
    this.releaseThreads = releaseThreads;
  }

  private static Store openStore(URI location, Environment environment) {
    try {
      return environment.stores().open(location);
    } catch (IOException e) {
      throw StoreErrors.failure("open", location.toString(), e);
    }
  }

  /** Wraps a store that a task was handed. The task closes it, and reads nothing outside it. */
  public static TableRoot over(Store store) {
    return new TableRoot(
        store, Environment.of(own -> store, Clock.systemUTC(), Map.of()), () -> {});
  }

  public Environment environment() {
    return environment;
  }

  public Store store() {
    return store;
  }

  public LogPaths paths() {
    return paths;
  }

  /**
   * Returns this folder's one object of a type, and makes it on first use. That is how a layer
   * above, such as the log, is the same object for everything that was handed this root.
   */
  public <T> T part(Class<T> type, Function<TableRoot, T> make) {
    return type.cast(parts.computeIfAbsent(type, absent -> make.apply(this)));
  }

  /** Tells whether the table is on a disk of this machine, where a request is cheap and final. */
  public boolean isLocal() {
    return "file".equals(store.root().getScheme());
  }

  /**
   * Returns how many requests one piece of work sends together: {@code onLocalDisk}, or the limit.
   */
  public int requestsAtOnce(int onLocalDisk) {
    if (isLocal()) {
      return onLocalDisk;
    }
    String limit = environment.conf().get(RequestLimit.OPTION);
    return limit == null ? RequestLimit.defaultFor(store.root()) : Integer.parseInt(limit);
  }

  /**
   * Returns the threads for work that mostly waits for the store, of which a remote one needs many.
   */
  public Executor requestThreads() {
    return isLocal() ? environment.workers() : environment.background();
  }

  /** Applies work that waits for the store to each input, {@link #requestsAtOnce} at a time. */
  public <I, T> ReadAhead<T> requestEach(Iterator<I> inputs, int onLocalDisk, Function<I, T> work) {
    return ReadAhead.map(requestThreads(), inputs, requestsAtOnce(onLocalDisk), work);
  }

  /** Returns where a file is, for a message: whole, decoded and without credentials. */
  public String describe(String path) {
    if (LogPaths.isOutside(path)) {
      return Stores.redact(path);
    }
    URI root = store.root();
    return (isLocal() ? root.getPath() : Stores.redact(root.toString())) + path;
  }

  @Override
  public String toString() {
    String root = describe("");
    return root.length() > 1 && root.endsWith("/") ? root.substring(0, root.length() - 1) : root;
  }

  /**
   * Reads from the store that holds a plain path, or the table's own {@linkplain MaterializedFiles
   * copy} of it. The result is empty if the file is missing.
   */
  public <T> Optional<T> reading(String path, Access<T> access) {
    try {
      if (!LogPaths.isOutside(path)) {
        return Optional.of(access.apply(store, path));
      }
      Optional<String> copy = MaterializedFiles.of(this).copyOf(path);
      if (copy.isPresent()) {
        return Optional.of(access.apply(store, copy.get()));
      }
      int start = path.indexOf('/', path.startsWith("/") ? 0 : path.indexOf("://") + 3) + 1;
      return Optional.of(access.apply(outside(path, start), path.substring(start)));
    } catch (NoSuchFileException missing) {
      return Optional.empty();
    } catch (IOException e) {
      throw StoreErrors.failure("read", describe(path), e);
    }
  }

  /** Does something to the table's own store; {@code verb} names it in an error. */
  public <T> T doing(String verb, String path, Access<T> access) {
    try {
      return access.apply(store, path);
    } catch (IOException e) {
      throw StoreErrors.failure(verb, describe(path), e);
    } catch (UncheckedIOException e) {
      throw StoreErrors.failure(verb, describe(path), requireNonNull(e.getCause()));
    }
  }

  public Optional<Entry> stat(String path) {
    return reading(path, Store::stat).flatMap(entry -> entry);
  }

  /** Returns a regular file's entry. Where there is none, this is a request fewer than a stat. */
  public Optional<Entry> statFile(String path) {
    return reading(path, Store::statFile).flatMap(entry -> entry);
  }

  /** Returns the size of a regular file, or -1 if there is none. */
  public long sizeOf(String path) {
    return statFile(path).map(Entry::size).orElse(-1L);
  }

  /** Reads at most the first {@code length} bytes. */
  public Optional<byte[]> readStart(String path, int length) {
    return reading(path, (in, file) -> in.read(file, 0, length));
  }

  public Optional<InputStream> open(String path) {
    return reading(path, Store::open);
  }

  public Optional<RangeReader> openRanges(String path, long size) {
    return reading(path, (in, file) -> in.openRanges(file, size));
  }

  public Optional<String> sha256(String path) {
    return reading(path, (in, file) -> Sha256.of(in.open(file)));
  }

  /** Lists a folder's children after a name, in order, for as long as the visitor returns true. */
  public void list(String folder, String after, Predicate<Entry> visitor) {
    doing(
        "list",
        folder,
        (in, path) -> {
          try (Stream<Entry> entries = in.list(path, after)) {
            return entries.allMatch(visitor);
          }
        });
  }

  /** Lists all of a folder's children, in order. */
  public List<Entry> list(String folder) {
    List<Entry> entries = new ArrayList<>();
    list(folder, "", entries::add);
    return entries;
  }

  public void requireWritable() {
    doing(
        "write to",
        "",
        (out, path) -> {
          out.requireWritable();
          return true;
        });
  }

  public boolean createIfAbsent(String path, Content content) {
    return doing("write", path, (out, file) -> out.createIfAbsent(file, content));
  }

  public OutputStream create(String path) {
    return doing("write", path, Store::create);
  }

  /** Returns the only way to delete or overwrite a file here. */
  public Deleter deleter() {
    return new Deleter(this);
  }

  private Store outside(String path, int start) {
    if (!paths.sharesOrigin(path) && !environment.isEnabled(ALLOW_FOREIGN_FILES)) {
      throw new TidelogException(
          ErrorCode.UNSAFE_OPERATION,
          "The log of "
              + this
              + " names "
              + describe(path)
              + ", which is on another scheme or host. If you trust this table, set the option "
              + ALLOW_FOREIGN_FILES
              + "=true.");
    }
    return outside.computeIfAbsent(
        path.substring(0, start),
        top -> {
          try {
            return environment.stores().open(new URI(top.equals("/") ? "file:///" : top));
          } catch (IOException e) {
            throw StoreErrors.failure("open", describe(path), e);
          } catch (URISyntaxException e) {
            throw new TidelogException(
                ErrorCode.CORRUPT_LOG,
                "The log of "
                    + this
                    + " names "
                    + describe(path)
                    + ", which is not a valid URI. Run Recovery.check on the table.");
          }
        });
  }

  @Override
  public void close() {
    try (Store own = store) {
      for (Store other : outside.values()) {
        other.close();
      }
    } catch (IOException e) {
      throw StoreErrors.failure("close", toString(), e);
    } finally {
      releaseThreads.run();
    }
  }
}
