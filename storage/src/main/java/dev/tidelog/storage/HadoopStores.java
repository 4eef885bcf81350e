package dev.tidelog.storage;

import java.io.IOException;
import java.net.URI;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/** Stores for a program that already has a Hadoop configuration. Others use {@link Stores}. */
public final class HadoopStores {
  static {
    Connectors.makeReadable();
  }

  private HadoopStores() {}

  /**
   * Returns a provider that opens remote stores with a copy of the configuration. Each store has a
   * {@code FileSystem} of its own, so closing it leaves Hadoop's shared ones open.
   */
  public static StoreProvider using(Configuration configuration) {
    Configuration copy = new Configuration(configuration);
    return root -> Locations.isLocal(root) ? new LocalStore(root) : connect(root, copy);
  }

  static Store open(URI root, Map<String, String> options) throws IOException {
    Configuration configuration = new Configuration();
    options.forEach(configuration::set);
    return connect(root, configuration);
  }

  private static Store connect(URI location, Configuration given) throws IOException {
    URI root = Locations.parse(location.toString());
    // A connector may ask its server about the account before anything is asked of it.
    Runnable connected = new WaitNotices(root).await("connect to", "");
    try {
      return load(root, ConnectorDefaults.forRoot(root, given));
    } finally {
      connected.run();
    }
  }

  private static Store load(URI root, Configuration configuration) throws IOException {
    FileSystem fs;
    try {
      fs = FileSystem.newInstance(root, configuration);
    } catch (UnsupportedFileSystemException | NoClassDefFoundError e) {
      throw Connectors.missing(root, e);
    } catch (RuntimeException e) {
      if (e.getCause() instanceof ClassNotFoundException missing) {
        throw Connectors.missing(root, missing);
      }
      throw new IOException(Secrets.hide("Cannot open " + root + ": " + e.getMessage()), e);
    }
    try {
      return choose(root, fs, configuration.getBoolean(Stores.SINGLE_WRITER, false));
    } catch (IOException | RuntimeException | LinkageError e) {
      fs.close();
      throw e;
    }
  }

  private static Store choose(URI root, FileSystem fs, boolean singleWriter) throws IOException {
    if (isA(fs, "org.apache.hadoop.fs.s3a.S3AFileSystem")) {
      return S3Store.over(root, fs, singleWriter);
    }
    if (isA(fs, "org.apache.hadoop.hdfs.DistributedFileSystem")) {
      return new HdfsStore(root, fs);
    }
    if (isA(fs, ConnectorDefaults.GOOGLE_CONNECTOR)) {
      return new GoogleStore(root, fs);
    }
    if (isA(fs, "org.apache.hadoop.fs.azurebfs.AzureBlobFileSystem")) {
      // Only an account with a hierarchical namespace has ACLs.
      return fs.hasPathCapability(new Path(root), CommonPathCapabilities.FS_ACLS)
          ? new HierarchicalAzureStore(root, fs)
          : new AzureStore(root, fs);
    }
    return singleWriter ? new RenamingStore(root, fs) : new ReadOnlyStore(root, fs);
  }

  /** Like {@code instanceof}, for a class that may not be on the class path. */
  private static boolean isA(FileSystem fs, String className) {
    for (Class<?> type = fs.getClass(); type != null; type = type.getSuperclass()) {
      if (type.getName().equals(className)) {
        return true;
      }
    }
    return false;
  }
}
