package dev.tidelog.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;

/**
 * Publishes by writing a temporary file and renaming it. That is safe for many writers where a
 * rename cannot overwrite, as on HDFS and Azure, and for a single writer anywhere.
 */
class RenamingStore extends HadoopStore {
  RenamingStore(URI root, FileSystem fs) {
    super(root, fs);
  }

  @Override
  public void requireWritable() {}

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    try {
      publish(path, content, Options.Rename.NONE);
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    publish(path, content, Options.Rename.OVERWRITE);
  }

  /** Opens the temporary file, which must be durable once it is closed. */
  OutputStream stage(Path temporary) throws IOException {
    return fs.create(temporary, false);
  }

  private void publish(String path, Content content, Options.Rename mode) throws IOException {
    Path target = resolve(path);
    Path staged = resolve(TemporaryNames.in(Locations.parent(path)));
    try {
      try (OutputStream out = stage(staged)) {
        content.writeTo(out);
      }
      rename(staged, target, mode);
    } catch (IOException | RuntimeException e) {
      try {
        fs.delete(staged, false);
      } catch (IOException leftBehind) {
        e.addSuppressed(leftBehind);
      }
      throw e;
    }
  }

  private void rename(Path staged, Path target, Options.Rename mode) throws IOException {
    try {
      FileUtil.rename(fs, staged, target, mode);
    } catch (FileAlreadyExistsException taken) {
      throw taken;
    } catch (IOException e) {
      // Outside HDFS, losing the race shows only as a rename that failed.
      if (mode == Options.Rename.NONE && fs.exists(target)) {
        throw new FileAlreadyExistsException(target.toString());
      }
      throw e;
    }
  }
}
