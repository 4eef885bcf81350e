package dev.tidelog.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * Google Cloud Storage: an object appears whole when its stream is closed, and the connector sends
 * a create that must not overwrite with a generation precondition.
 */
final class GoogleStore extends HadoopStore {
  GoogleStore(URI root, FileSystem fs) {
    super(root, fs);
  }

  @Override
  public void requireWritable() {}

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    Path target = resolve(path);
    java.nio.file.Path spool = spool(content);
    try {
      upload(spool, target, false);
      return true;
    } catch (IOException e) {
      // The connector has no one exception for a lost race, so look whether the name is taken.
      if (fs.exists(target)) {
        return false;
      }
      throw e;
    } finally {
      Files.deleteIfExists(spool);
    }
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    Path target = resolve(path);
    java.nio.file.Path spool = spool(content);
    try {
      upload(spool, target, true);
    } finally {
      Files.deleteIfExists(spool);
    }
  }

  /** An upload cannot be aborted, so it starts only once the content is known to be whole. */
  private static java.nio.file.Path spool(Content content) throws IOException {
    java.nio.file.Path spool = Files.createTempFile("tidelog-", ".upload");
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(spool))) {
      content.writeTo(out);
      return spool;
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(spool);
      throw e;
    }
  }

  /** Uploads on a thread of its own: interrupted, the connector may publish half an object. */
  private void upload(java.nio.file.Path spool, Path target, boolean overwrite) throws IOException {
    Runnable upload =
        () -> {
          try {
            // Not closed after a failure, because closing publishes.
            OutputStream out = fs.create(target, overwrite);
            Files.copy(spool, out);
            out.close();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    try {
      CompletableFuture.runAsync(upload, task -> new Thread(task, "tidelog-upload").start()).join();
    } catch (CompletionException e) {
      throw new IOException("Cannot upload " + target + ": " + e.getMessage(), e);
    }
  }
}
