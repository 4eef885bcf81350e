package dev.tidelog.storage;

import java.io.IOException;
import java.net.URI;

/** Opens the store for a location. Supply your own to wrap a store or to add a kind. */
@FunctionalInterface
public interface StoreProvider {
  /** Returns a store rooted at a folder, which need not exist. The caller closes it. */
  Store open(URI root) throws IOException;
}
