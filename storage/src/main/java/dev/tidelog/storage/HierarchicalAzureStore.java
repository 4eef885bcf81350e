package dev.tidelog.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import org.apache.hadoop.fs.FileSystem;

/**
 * An Azure account with a hierarchical namespace, where a rename is atomic and cannot overwrite.
 */
final class HierarchicalAzureStore extends RenamingStore {
  private final AzureRequests requests;

  HierarchicalAzureStore(URI root, FileSystem fs) throws UnsupportedStoreException {
    super(root, fs);
    this.requests = new AzureRequests(root, fs);
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    return super.createIfAbsent(writable(path), content);
  }

  /** The connector would delete and then rename, and a crash between the two loses the file. */
  @Override
  public void replace(String path, Content content) throws IOException {
    if (requests.usesOwnKeys()) {
      super.replace(writable(path), content);
    } else {
      new AzureUpload(requests, writable(path), false).publish(content);
    }
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return super.create(writable(path));
  }

  private String writable(String path) throws IOException {
    if (AzureStore.hasTrailingDot(root(), Locations.requireInside(path))) {
      throw AzureStore.trailingDot(root(), path);
    }
    return path;
  }
}
