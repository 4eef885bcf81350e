package dev.tidelog.storage;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FileSystem;

/** A file system of which we know no atomic create. */
final class ReadOnlyStore extends HadoopStore {
  ReadOnlyStore(URI root, FileSystem fs) {
    super(root, fs);
  }

  @Override
  public void requireWritable() throws IOException {
    throw refusal();
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    throw refusal();
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    throw refusal();
  }

  private UnsupportedStoreException refusal() {
    return unsafe(
        "the " + root().getScheme() + ": file system is not known to create a file atomically");
  }
}
