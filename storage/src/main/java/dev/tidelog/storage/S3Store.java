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
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.s3a.RemoteFileChangedException;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;

/** S3 through {@code s3a:}. A commit is one PUT with {@code If-None-Match: *}. */
final class S3Store extends HadoopStore {
  private static final String CONDITIONAL = "fs.option.create.conditional.overwrite";
  private static final String SKIP_EXISTENCE_CHECKS = "fs.s3a.create.performance";

  private final S3Requests requests;
  private final String prefix;
  private final boolean singleWriter;
  private volatile boolean enforced;

  private S3Store(URI root, S3AFileSystem fs, boolean singleWriter) {
    super(root, fs);
    this.requests = new S3Requests(fs, new WaitNotices(root));
    this.prefix = root.getPath().substring(1);
    this.singleWriter = singleWriter;
  }

  static Store over(URI root, FileSystem fs, boolean singleWriter) throws IOException {
    S3AFileSystem s3 = (S3AFileSystem) fs;
    if (s3.isCSEEnabled()) {
      throw new UnsupportedStoreException(
          "Cannot open "
              + root
              + ": client-side encryption changes the sizes that S3 reports. Set"
              + " fs.s3a.encryption.algorithm to a server-side one, such as SSE-KMS.");
    }
    return new S3Store(root, s3, singleWriter);
  }

  @Override
  public Optional<Entry> stat(String path) throws IOException {
    Optional<Entry> file = statFile(path);
    return file.isPresent() || requests.firstKeys(folderKey(path), 1).isEmpty()
        ? file
        : Optional.of(new Entry(path, Entry.Kind.FOLDER, 0, Instant.EPOCH));
  }

  @Override
  public Optional<Entry> statFile(String path) throws IOException {
    return head(path)
        .map(it -> new Entry(path, Entry.Kind.FILE, it.contentLength(), it.lastModified()));
  }

  @Override
  public byte[] read(String path, long offset, int length) throws IOException {
    if (length == 0) {
      sync(path);
      return new byte[0];
    }
    return requests.get(key(path), offset, length);
  }

  @Override
  public InputStream open(String path) throws IOException {
    return new S3Download(requests, key(path));
  }

  @Override
  public RangeReader openRanges(String path, long size) throws IOException {
    String key = key(path);
    return new RangeReader() {
      @Override
      public void readFully(long position, byte[] target, int offset, int length)
          throws IOException {
        byte[] bytes = length == 0 ? new byte[0] : requests.get(key, position, length);
        if (bytes.length < length) {
          throw new EOFException(root() + path + " ends before byte " + (position + length));
        }
        System.arraycopy(bytes, 0, target, offset, length);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public Stream<Entry> list(String folder, String after) throws IOException {
    return new S3Listing(requests, folderKey(folder), folder, after).stream();
  }

  @Override
  public boolean listsFromName() {
    return true;
  }

  @Override
  public void requireWritable() throws IOException {
    if (!enforced && !singleWriter) {
      probe();
    }
  }

  @Override
  public boolean createIfAbsent(String path, Content content) throws IOException {
    if (singleWriter) {
      if (head(path).isPresent()) {
        return false;
      }
      replace(path, content);
      return true;
    }
    String key = key(path);
    requireWritable();
    try {
      new S3Upload(
              bytes -> putIfAbsent(key, bytes), () -> builder(path).must(CONDITIONAL, true).build())
          .publish(content);
      return true;
    } catch (FileAlreadyExistsException | RemoteFileChangedException taken) {
      return false;
    }
  }

  @Override
  public void replace(String path, Content content) throws IOException {
    upload(path).publish(content);
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return upload(path);
  }

  @Override
  public boolean delete(String path) throws IOException {
    requireWritable();
    if (head(path).isPresent()) {
      requests.delete(key(path));
      return true;
    }
    String marker = folderKey(path);
    List<String> below = requests.firstKeys(marker, 2);
    if (below.stream().anyMatch(key -> !key.equals(marker))) {
      throw new DirectoryNotEmptyException(root() + path);
    }
    if (below.isEmpty()) {
      return false;
    }
    requests.delete(marker);
    return true;
  }

  @Override
  public boolean deleteFile(String path) throws IOException {
    requireWritable();
    requests.delete(key(path));
    return true;
  }

  @Override
  public boolean setModified(String path, Instant time) throws IOException {
    Locations.requireInside(path);
    return false;
  }

  /**
   * Checks once that the server refuses a second create. Some accept the condition and ignore it.
   */
  private synchronized void probe() throws IOException {
    if (enforced) {
      return;
    }
    String key = key(TemporaryNames.in(""));
    S3Requests.Outcome second = requests.putIfAbsent(key, new UploadBuffer());
    if (second == S3Requests.Outcome.CREATED || second == S3Requests.Outcome.TAKEN) {
      second = requests.putIfAbsent(key, new UploadBuffer());
      discard(key);
    }
    if (second == S3Requests.Outcome.CONFLICTED) {
      throw conflicted(key);
    }
    if (second != S3Requests.Outcome.TAKEN) {
      throw unsafe("the S3 server does not enforce If-None-Match on a write");
    }
    enforced = true;
  }

  /** A writer may lack the right to delete. It then leaves one empty hidden object for a vacuum. */
  private boolean discard(String key) {
    try {
      requests.delete(key);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private void putIfAbsent(String key, UploadBuffer bytes) throws IOException {
    switch (requests.putIfAbsent(key, bytes)) {
      case CREATED -> {}
      case TAKEN -> throw new FileAlreadyExistsException(key);
      case CONFLICTED -> throw conflicted(key);
      case UNSUPPORTED -> throw new IOException("The server answered 501 to the write of " + key);
    }
  }

  private static IOException conflicted(String key) {
    return new IOException("The server kept answering 409 Conflict to the write of " + key + ".");
  }

  private S3Upload upload(String path) throws IOException {
    String key = key(path);
    requireWritable();
    return new S3Upload(bytes -> requests.put(key, bytes), () -> builder(path).build());
  }

  private FSDataOutputStreamBuilder<?, ?> builder(String path) throws IOException {
    FSDataOutputStreamBuilder<?, ?> builder = fs.createFile(resolve(path));
    return builder.recursive().overwrite(true).opt(SKIP_EXISTENCE_CHECKS, true);
  }

  private Optional<HeadObjectResponse> head(String path) throws IOException {
    return path.isEmpty() ? Optional.empty() : requests.head(key(path));
  }

  private String key(String path) throws IOException {
    return prefix + Locations.requireInside(path);
  }

  private String folderKey(String folder) throws IOException {
    return folder.isEmpty() ? prefix : key(folder) + '/';
  }
}
