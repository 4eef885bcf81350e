package dev.tidelog.spark;

import dev.tidelog.storage.Store;
import dev.tidelog.storage.StoreProvider;
import dev.tidelog.storage.Stores;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;

/**
 * Keeps stores open for all the tasks of one slice, since connecting costs more than most tasks.
 */
final class OpenStores implements StoreProvider, Closeable {
  private final StoreProvider provider;
  private final Map<URI, Store> open = new HashMap<>();

  OpenStores(StoreProvider provider) {
    this.provider = provider;
  }

  @Override
  public synchronized Store open(URI root) throws IOException {
    if ("file".equals(root.getScheme())) {
      return provider.open(root);
    }
    Store store = open.get(root);
    if (store == null) {
      store = provider.open(root);
      open.put(root, store);
    }
    return Stores.sharing(store, provider).open(root);
  }

  @Override
  public synchronized void close() throws IOException {
    for (Store store : open.values()) {
      store.close();
    }
  }
}
