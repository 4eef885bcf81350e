package dev.tidelog;

import dev.tidelog.catalog.Catalog;
import dev.tidelog.catalog.CatalogTable;
import dev.tidelog.error.ErrorCode;
import dev.tidelog.error.TidelogException;
import dev.tidelog.history.TableListener;
import dev.tidelog.internal.cleanup.AutomaticCleanup;
import dev.tidelog.internal.commit.CommitSettings;
import dev.tidelog.internal.error.StoreErrors;
import dev.tidelog.internal.io.Environment;
import dev.tidelog.internal.table.TableContext;
import dev.tidelog.storage.RequestLimit;
import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.storage.Stores;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How a table is opened. Immutable: each method returns a changed copy. */
public final class TableOptions {
  private static final TableOptions DEFAULTS = new TableOptions();

  private Clock clock = Clock.systemUTC();
  private Map<String, String> conf = Map.of();
  private @Nullable StoreProvider stores;
  private @Nullable Catalog catalog;
  private TableListener listener = new TableListener() {};
  private CommitSettings.Grouping grouping = CommitSettings.Grouping.OWN_VERSIONS;
  private int maxAttempts = 1000;
  private @Nullable RequestLimit requestLimit;
  private @Nullable Environment environment;

  private TableOptions() {}

  /** Returns the system clock, the standard stores, and a version of its own for each commit. */
  public static TableOptions defaults() {
    return DEFAULTS;
  }

  /** Replaces the clock that stamps commits and judges ages. */
  public TableOptions withClock(Clock newClock) {
    return with(copy -> copy.clock = newClock);
  }

  /** Sets a Hadoop option, such as {@code fs.s3a.endpoint}, or a {@code tidelog.*} option. */
  public TableOptions withConf(String key, String value) {
    Map<String, String> changed = new HashMap<>(conf);
    changed.put(key, value);
    boolean newLimit = key.equals(RequestLimit.OPTION) && !value.equals(conf.get(key));
    RequestLimit limit = newLimit ? requestLimit(value) : requestLimit;
    return with(
        copy -> {
          copy.conf = Map.copyOf(changed);
          copy.requestLimit = limit;
        });
  }

  /**
   * Sets how many requests may be in flight at once, for all tables together that are opened with
   * these options or with options made from them. Without it, each open table has a limit of its
   * own: 64 on an object store, 16 on HDFS and none on local disk. It is the option {@code
   * tidelog.store.requestsInFlight}.
   */
  public TableOptions withRequestsInFlight(int requests) {
    return withConf(RequestLimit.OPTION, Integer.toString(requests));
  }

  /**
   * Replaces the way that a location becomes a store, as for an existing Hadoop configuration. The
   * provider does not see the options of {@link #withConf}.
   */
  public TableOptions withStores(StoreProvider provider) {
    return with(copy -> copy.stores = provider);
  }

  /**
   * Lets a catalog's name for a table, such as {@code main.sales.orders}, stand wherever a location
   * does. Paths and URIs work as before.
   */
  public TableOptions withCatalog(Catalog newCatalog) {
    return with(copy -> copy.catalog = newCatalog);
  }

  /** Sets who hears of commits, retries and checkpoints. */
  public TableOptions withListener(TableListener newListener) {
    return with(copy -> copy.listener = newListener);
  }

  /** Lets appends that wait together share one version, of at most 1,000 actions. */
  public TableOptions withGroupCommit() {
    return with(copy -> copy.grouping = CommitSettings.Grouping.SHARED_VERSIONS);
  }

  /** Bounds how often one commit may lose its version to other writers. The default is 1,000. */
  public TableOptions withMaxCommitAttempts(int attempts) {
    if (attempts < 1) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT, "A commit needs at least 1 attempt, not " + attempts + ".");
    }
    return with(copy -> copy.maxAttempts = attempts);
  }

  /** Replaces stores, clock, options, randomness and threads at once, for a simulation. */
  TableOptions withEnvironment(Environment simulated) {
    return with(copy -> copy.environment = simulated);
  }

  Environment environment() {
    if (environment != null) {
      return environment;
    }
    StoreProvider provider = stores != null ? stores : Stores.standard(conf);
    return Environment.of(
        requestLimit != null ? requestLimit.on(provider) : RequestLimit.defaultsOn(provider),
        clock,
        conf);
  }

  /**
   * Runs work with options under which all tables beneath a remote folder share its connections,
   * and one limit on requests.
   */
  <T> T sharingStoreAt(URI folder, Function<TableOptions, T> work) {
    if (environment != null || folder.getScheme().equals("file")) {
      return work.apply(this);
    }
    StoreProvider provider = stores != null ? stores : Stores.standard(conf);
    try (Store open = provider.open(folder)) {
      TableOptions shared = withStores(Stores.sharing(open, provider));
      return work.apply(
          requestLimit != null
              ? shared
              : shared.withRequestsInFlight(RequestLimit.defaultFor(folder)));
    } catch (IOException e) {
      throw StoreErrors.failure("open", folder.toString(), e);
    }
  }

  /** Assembles the parts of a handle, for a location that may hold no table yet. */
  TableContext context(String location) {
    return catalog != null && catalog.isName(location)
        ? context(catalog.open(location))
        : context(location, null);
  }

  /** Does the same for a table that is about to be created. */
  TableContext newContext(String location) {
    return catalog != null && catalog.isName(location)
        ? context(catalog.reserve(location))
        : context(location, null);
  }

  private TableContext context(CatalogTable table) {
    return context(table.location(), table.isManaged() ? table : null);
  }

  private TableContext context(String location, @Nullable CatalogTable managed) {
    URI root;
    try {
      root = Stores.locate(location);
    } catch (IllegalArgumentException e) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT, Stores.redact(String.valueOf(e.getMessage())));
    }
    return TableContext.of(
        root, managed, environment(), grouping, maxAttempts, listener, new AutomaticCleanup());
  }

  private TableOptions with(Consumer<TableOptions> change) {
    TableOptions copy = new TableOptions();
    copy.clock = clock;
    copy.conf = conf;
    copy.stores = stores;
    copy.catalog = catalog;
    copy.listener = listener;
    copy.grouping = grouping;
    copy.maxAttempts = maxAttempts;
    copy.requestLimit = requestLimit;
    copy.environment = environment;
    change.accept(copy);
    return copy;
  }

  private static RequestLimit requestLimit(String value) {
    try {
      return RequestLimit.of(Integer.parseInt(value));
    } catch (IllegalArgumentException e) {
      throw new TidelogException(
          ErrorCode.INVALID_INPUT,
          RequestLimit.OPTION
              + " must be a whole number from 1 to "
              + RequestLimit.MAX
              + ", not '"
              + value
              + "'.");
    }
  }
}
