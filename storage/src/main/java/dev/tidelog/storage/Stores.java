package dev.tidelog.storage;

import java.io.IOException;
import java.net.URI;
import java.util.Map;

/** The way in: turns what a user typed into a root, and a root into a {@link Store}. */
public final class Stores {
  /**
   * The option that, set to {@code true}, allows writes to a file system with no atomic create. It
   * is a promise that only one process writes the table at a time.
   */
  public static final String SINGLE_WRITER = "tidelog.store.singleWriter";

  private Stores() {}

  /**
   * Returns the provider for every supported file system: {@code java.nio} for {@code file:}, and
   * Hadoop, which is loaded only then, for any other scheme.
   *
   * @param conf Hadoop and Tidelog options
   */
  public static StoreProvider standard(Map<String, String> conf) {
    Map<String, String> options = Map.copyOf(conf);
    return root -> Locations.isLocal(root) ? new LocalStore(root) : openWithHadoop(root, options);
  }

  /**
   * Returns a provider that serves each folder at or beneath an open store's root from that store,
   * and leaves any other to {@code others}. Many tables then need one set of connections. The
   * caller closes the store.
   */
  public static StoreProvider sharing(Store open, StoreProvider others) {
    String top = open.root().toString();
    return root -> {
      if (!root.toString().startsWith(top)) {
        return others.open(root);
      }
      String folder = root.getPath().substring(open.root().getPath().length());
      return new SubfolderStore(
          root, open, folder.isEmpty() ? folder : folder.substring(0, folder.length() - 1));
    };
  }

  /**
   * Returns the root that a path or URI names, in one spelling: absolute, escaped, and ending in a
   * slash. Text that starts with a scheme and a slash is a URI, whose escapes are decoded once.
   * Anything else is a local path, taken literally.
   *
   * @throws IllegalArgumentException if the text is blank, malformed or holds a password
   */
  public static URI locate(String pathOrUri) {
    return Locations.parse(pathOrUri);
  }

  /** Returns text with the passwords, signatures and tokens of any URI or option in it hidden. */
  public static String redact(String text) {
    return Secrets.hide(text);
  }

  private static Store openWithHadoop(URI root, Map<String, String> options) throws IOException {
    try {
      return HadoopStores.open(root, options);
    } catch (NoClassDefFoundError missing) {
      throw Connectors.missing(root, missing);
    }
  }
}
