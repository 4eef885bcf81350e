package dev.tidelog.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathIsNotEmptyDirectoryException;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.util.Progressable;

/**
 * Local disk under any scheme, behaving as many connectors do: a file appears when its stream is
 * closed, and neither a create nor a rename overwrites unless asked to.
 */
public final class ModelFileSystem extends RawLocalFileSystem {

  private URI uri;

  static Store open(String scheme, java.nio.file.Path folder, String... switchedOn)
      throws IOException {
    Configuration configuration = new Configuration();
    configuration.set("fs." + scheme + ".impl", ModelFileSystem.class.getName());
    for (String option : switchedOn) {
      configuration.setBoolean(option, true);
    }
    return HadoopStores.using(configuration).open(Stores.locate(scheme + "://" + folder + "/t"));
  }

  @Override
  public void initialize(URI root, Configuration configuration) throws IOException {
    uri = root.resolve("/");
    super.initialize(root, configuration);
  }

  @Override
  public URI getUri() {
    return uri == null ? super.getUri() : uri;
  }

  @Override
  public FSDataOutputStream create(
      Path path, boolean overwrite, int buffer, short copies, long block, Progressable progress) {
    java.nio.file.Path file = pathToFile(path).toPath();
    ByteArrayOutputStream upload =
        new ByteArrayOutputStream() {
          @Override
          public void close() throws IOException {
            Files.createDirectories(file.getParent());
            if (overwrite) {
              Files.write(file, toByteArray());
            } else {
              Files.write(file, toByteArray(), StandardOpenOption.CREATE_NEW);
            }
          }
        };
    return new FSDataOutputStream(upload, null);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    try {
      Files.createLink(pathToFile(to).toPath(), pathToFile(from).toPath());
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
    return delete(from, false);
  }

  @Override
  public boolean delete(Path path, boolean recursive) throws IOException {
    try {
      return Files.deleteIfExists(pathToFile(path).toPath());
    } catch (DirectoryNotEmptyException e) {
      throw new PathIsNotEmptyDirectoryException(path.toString());
    }
  }
}
