package dev.tidelog.storage;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;

/**
 * An Azure account with a flat namespace. A commit is one Put Blob with {@code If-None-Match: *}.
 */
final class AzureStore extends HadoopStore {
  private final AzureRequests requests;
  private @Nullable Boolean keepsDots;

  AzureStore(URI root, FileSystem fs) throws UnsupportedStoreException {
    super(root, fs);
    this.requests = new AzureRequests(root, fs);
    if (requests.usesOwnKeys()) {
      throw new UnsupportedStoreException(
          "Cannot open "
              + root
              + ": customer-provided keys need an account with a hierarchical namespace. Unset the fs.azure.encryption options.");
    }
  }

  @Override
  public Optional<Entry> stat(String path) throws IOException {
    Optional<Entry> blob = path.isEmpty() ? Optional.empty() : requests.head(path);
    return blob.isPresent() ? blob : super.stat(path);
  }

  @Override
  public Optional<Entry> statFile(String path) throws IOException {
    return path.isEmpty()
        ? Optional.empty()
        : requests.head(path).filter(blob -> blob.kind() == Entry.Kind.FILE);
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    if (length == 0) {
      sync(path);
      return new byte[0];
    }
    return new AzureDownload(requests, path, offset, offset + length).readAllBytes();
  }

  @Override
  public InputStream open(String path) throws IOException {
    return new AzureDownload(requests, path, 0, Long.MAX_VALUE);
  }

  @Override
  public RangeReader openRanges(String path, long size) {
    return new RangeReader() {
      @Override
      public void readFully(long position, byte[] target, int offset, int length)
          throws IOException {
        if (length > 0
            && requests.get(path, position, target, offset, length, null).length() < length) {
          throw new EOFException(root() + path + " ends before byte " + (position + length));
        }
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void requireWritable() {}

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    try {
      upload(path, true).publish(content);
      return true;
    } catch (FileAlreadyExistsException taken) {
      return false;
    }
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    upload(path, false).publish(content);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return upload(path, false);
  }

  @Override
  public boolean delete(String path) throws IOException {
    if (statFile(path).isEmpty() && !children(path).isEmpty()) {
      throw new DirectoryNotEmptyException(root() + path);
    }
    return !path.isEmpty() && requests.delete(path);
  }

  @Override
  public boolean deleteFile(String path) throws IOException {
    return requests.delete(path);
  }

  @Override
  public boolean setModified(String path, Instant time) throws IOException {
    Locations.requireInside(path);
    return false;
  }

  /** Tells whether a folder or the file of a path has a name that Azure may shorten. */
  static boolean hasTrailingDot(URI root, String path) {
    return (root.getPath() + path + '/').contains("./");
  }

  static UnsupportedStoreException trailingDot(URI root, String path) {
    return new UnsupportedStoreException(
        "Cannot write "
            + root
            + path
            + ": Azure does not keep a dot at the end of a folder's or a file's name. Rewrite the table without such a partition value, or use another store.");
  }

  private AzureUpload upload(String path, boolean mustBeNew) throws IOException {
    if (hasTrailingDot(root(), Locations.requireInside(path)) && !keepsDots()) {
      throw trailingDot(root(), path);
    }
    return new AzureUpload(requests, path, mustBeNew);
  }

  /**
   * Tries once whether the server lists a name with its last dot. If not, a vacuum would take a
   * live file, under the shorter name, for one that the log does not know.
   */
  private synchronized boolean keepsDots() throws IOException {
    if (keepsDots == null) {
      String folder = TemporaryNames.in("");
      requests.put(folder + "/a./b.", new UploadBuffer(), false);
      keepsDots =
          children(folder).equals(List.of("a.")) && children(folder + "/a.").equals(List.of("b."));
      requests.delete(folder + "/a./b.");
    }
    return keepsDots;
  }

  private List<String> children(String folder) throws IOException {
    try (Stream<Entry> entries = list(folder, "")) {
      return entries.map(Entry::name).toList();
    }
  }
}
