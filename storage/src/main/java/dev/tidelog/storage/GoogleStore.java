package dev.tidelog.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.time.Instant;
import org.apache.hadoop.fs.FileSystem;

/**
 * Google Cloud Storage through Google's connector. An object appears whole when its upload ends,
 * and the connector sends a create that must not overwrite with {@code ifGenerationMatch=0}.
 */
final class GoogleStore extends HadoopStore {
  GoogleStore(URI root, FileSystem fs) {
    super(root, fs);
  }

  @Override
  public void requireWritable() {}

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    try {
      new GoogleUpload(fs, resolve(path), false).publish(content);
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    new GoogleUpload(fs, resolve(path), true).publish(content);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return new GoogleUpload(fs, resolve(path), true);
  }

  @Override
  public boolean setModified(String path, Instant time) throws IOException {
    Locations.requireInside(path);
    return false;
  }
}
