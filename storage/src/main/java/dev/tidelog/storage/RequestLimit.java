package dev.tidelog.storage;

import java.net.URI;
import java.util.concurrent.Semaphore;

/**
 * A bound on the requests that some stores have in flight together. A call waits for its turn, and
 * holds it only while it waits for its own store, so calls that depend on each other cannot block
 * one another.
 */
public final class RequestLimit {
  /** The option that sets one limit for all tables that are opened with it. */
  public static final String OPTION = "tidelog.store.requestsInFlight";

  /** The largest limit. Each request in flight has a thread. */
  public static final int MAX = 1024;

  private static final int OBJECT_STORE_DEFAULT = 64;
  private static final int HDFS_DEFAULT = 16;

  private final Semaphore turns;

  private RequestLimit(int requests) {
    this.turns = new Semaphore(requests, true);
  }

  /** Returns a new limit of 1 to {@link #MAX} requests. */
  public static RequestLimit of(int requests) {
    if (requests < 1 || requests > MAX) {
      throw new IllegalArgumentException(
          "A limit is 1 to " + MAX + " requests, not " + requests + ".");
    }
    return new RequestLimit(requests);
  }

  /** Returns the limit that suits one table on a store that is not local. */
  public static int defaultFor(URI root) {
    return root.getScheme().contains("hdfs") || root.getScheme().equals("viewfs")
        ? HDFS_DEFAULT
        : OBJECT_STORE_DEFAULT;
  }

  /** Gives each store that is not local a default limit of its own. */
  public static StoreProvider defaultsOn(StoreProvider provider) {
    return root ->
        Locations.isLocal(root)
            ? provider.open(root)
            : of(defaultFor(root)).on(provider).open(root);
  }

  /** Puts every store of a provider under this one limit. */
  public StoreProvider on(StoreProvider provider) {
    return root -> new LimitedStore(provider.open(root), turns);
  }
}
