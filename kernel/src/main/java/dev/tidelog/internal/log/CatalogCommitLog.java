package dev.tidelog.internal.log;

import dev.tidelog.catalog.CatalogTable;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.storage.Content;
import dev.tidelog.storage.Entry;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A log whose versions a catalog gives out. It is the published files, with the catalog's staged
 * commits laid over them, and it ends where the catalog says, whatever files lie beyond.
 *
 * <p>A ratified commit never changes, and its staged file outlives its publication. So an old
 * answer of the catalog stays right for the versions that it covers, and only a later version needs
 * a new one.
 */
public final class CatalogCommitLog implements CommitLog {
  private static final String STAGED = TableRoot.LOG + "/_staged_commits/";

  private final CommitLog files;
  private final TableRoot root;
  private final CatalogTable table;
  private final CommitCache cache = new CommitCache(this);

  /** The last answer, with what this handle has ratified and published since. */
  private volatile CatalogTable.Ratified known = new CatalogTable.Ratified(-1, Map.of());

  CatalogCommitLog(CommitLog files, CatalogTable table) {
    this.files = files;
    this.root = files.root();
    this.table = table;
  }

  public CatalogTable table() {
    return table;
  }

  @Override
  public TableRoot root() {
    return root;
  }

  @Override
  public CommitCache cache() {
    return cache;
  }

  @Override
  public String pathOf(long version) {
    Entry staged = known.staged().get(version);
    return staged == null ? files.pathOf(version) : staged.path();
  }

  @Override
  public Optional<String> locate(long version) {
    return version <= known.latestVersion() || version <= refresh().latestVersion()
        ? Optional.of(pathOf(version))
        : Optional.empty();
  }

  @Override
  public String checkpointPath(long version) {
    return files.checkpointPath(version);
  }

  @Override
  public String checksumPath(long version) {
    return files.checksumPath(version);
  }

  @Override
  public String hintPath() {
    return files.hintPath();
  }

  @Override
  public boolean publish(long version, Content content) {
    throw new IllegalStateException("Only the catalog of " + root + " can give out a version.");
  }

  @Override
  public void forEachFile(long first, Predicate<LogFile> visitor) {
    // The catalog is asked first: whatever it no longer holds was published before the listing.
    CatalogTable.Ratified now = refresh();
    NavigableMap<Long, Entry> staged = new TreeMap<>(now.staged()).tailMap(first, true);
    boolean[] goesOn = {true};
    files.forEachFile(
        first,
        file -> {
          if (file.version() > now.latestVersion()) {
            return false;
          }
          boolean isOverlaid =
              file.kind() == LogFile.Kind.COMMIT && now.staged().containsKey(file.version());
          boolean reachesTooFar =
              file.kind() == LogFile.Kind.COMPACTION && file.extent() > now.latestVersion();
          goesOn[0] =
              drain(staged.headMap(file.version(), false), visitor)
                  && (isOverlaid || reachesTooFar || visitor.test(file));
          return goesOn[0];
        });
    if (goesOn[0]) {
      drain(staged, visitor);
    }
  }

  private static boolean drain(NavigableMap<Long, Entry> staged, Predicate<LogFile> visitor) {
    while (!staged.isEmpty()) {
      Map.Entry<Long, Entry> commit = staged.pollFirstEntry();
      if (!visitor.test(new LogFile(LogFile.Kind.COMMIT, commit.getKey(), 1, commit.getValue()))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Optional<LogFile> identify(Entry entry) {
    return files.identify(entry);
  }

  /** Asks the catalog. The lock keeps a slow answer from replacing a newer one. */
  public synchronized CatalogTable.Ratified refresh() {
    CatalogTable.Ratified now = table.ratified();
    now.staged()
        .forEach(
            (version, file) -> {
              if (version > now.latestVersion()
                  || !file.path()
                      .matches(Pattern.quote(stagedPrefix(version)) + "[\\w-]+\\.json")) {
                throw new TidelogException(
                    ErrorCode.CORRUPT_LOG,
                    "The catalog gives "
                        + file.path()
                        + " as version "
                        + version
                        + " of "
                        + root
                        + ", and that cannot be its staged commit. Check the table in the catalog.");
              }
            });
    known = now;
    return now;
  }

  /** Writes a commit where it is not yet a version. A new table's first one goes to its place. */
  public Entry stage(long version, Content content) {
    String path =
        version == 0
            ? files.pathOf(0)
            : stagedPrefix(version) + root.environment().newId() + ".json";
    // The name is ours alone, so only an earlier try of this same call can have taken it.
    if (!root.createIfAbsent(path, content)) {
      sync(path);
    }
    return root.stat(path)
        .orElseThrow(
            () ->
                StoreErrors.failure(
                    "read back", root.describe(path), new NoSuchFileException(path)));
  }

  private String stagedPrefix(long version) {
    String published = files.pathOf(version);
    return STAGED
        + published.substring(published.lastIndexOf('/') + 1, published.lastIndexOf('.') + 1);
  }

  /** Records that the catalog has given a version to a staged file. */
  public synchronized void ratified(long version, Entry file) {
    if (version > known.latestVersion()) {
      Map<Long, Entry> staged = new HashMap<>(known.staged());
      if (version > 0) {
        staged.put(version, file);
      }
      known = new CatalogTable.Ratified(version, staged);
    }
  }

  /**
   * Publishes the ratified commits up to a version, whoever made them, oldest first. The catalog
   * hears of it only afterwards, since it then drops its only record of them.
   */
  @Override
  public void publishUpTo(long version) {
    NavigableMap<Long, Entry> staged = new TreeMap<>(known.staged()).headMap(version, true);
    if (staged.isEmpty()) {
      return;
    }
    staged.forEach(this::publishStaged);
    table.published(staged.lastKey());
    synchronized (this) {
      Map<Long, Entry> left = new HashMap<>(known.staged());
      left.keySet().removeAll(staged.keySet());
      known = new CatalogTable.Ratified(known.latestVersion(), left);
    }
  }

  private void publishStaged(long version, Entry staged) {
    Content copy =
        out -> {
          try (InputStream in =
              root.open(staged.path()).orElseThrow(() -> LogErrors.missingCommit(root, version))) {
            if (in.transferTo(out) != staged.size()) {
              throw new TidelogException(
                  ErrorCode.CORRUPT_LOG,
                  root.describe(staged.path())
                      + " does not have the "
                      + staged.size()
                      + " bytes that the catalog ratified, so it is not published. Put it back from a copy.");
            }
          }
        };
    if (files.publish(version, copy)) {
      return;
    }
    if (!files.sha256(version).equals(root.sha256(staged.path()))) {
      throw new TidelogException(
          ErrorCode.CORRUPT_LOG,
          root.describe(files.pathOf(version))
              + " is not the commit that the catalog ratified, so something has written past the catalog. Stop that writer, and move the file out of the log.");
    }
    sync(files.pathOf(version));
  }

  private void sync(String path) {
    root.doing(
        "sync",
        path,
        (store, file) -> {
          store.sync(file);
          return true;
        });
  }
}
