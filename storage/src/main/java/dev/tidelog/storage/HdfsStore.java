package dev.tidelog.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.Queue;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** HDFS: a commit is an {@code hsync} and a rename, which fails if the name is taken. */
final class HdfsStore extends RenamingStore {
  private final DistributedFileSystem hdfs;

  HdfsStore(URI root, FileSystem fs) {
    super(root, fs);
    this.hdfs = (DistributedFileSystem) fs;
  }

  @Override
  OutputStream stage(Path temporary) throws IOException {
    // In an erasure-coded folder hsync does nothing, so the log's files are replicated.
    return new SyncedOnClose(
        hdfs.createFile(temporary).overwrite(false).recursive().syncBlock().replicate().build());
  }

  @Override
  public OutputStream create(String path) throws IOException {
    return new SyncedOnClose(
        hdfs.createFile(resolve(path)).overwrite(false).recursive().syncBlock().build());
  }

  @Override
  public Stream<Entry> list(String folder, String after) throws IOException {
    String parent = resolve(folder).toUri().getPath();
    return new PagedListing() {
      private byte[] cursor = after.getBytes(UTF_8);

      @Override
      boolean fetch(Queue<Entry> ready) throws IOException {
        DirectoryListing page;
        try {
          page = hdfs.getClient().listPaths(parent, cursor);
        } catch (FileNotFoundException missing) {
          return false;
        }
        if (page == null) {
          return false;
        }
        for (HdfsFileStatus child : page.getPartialListing()) {
          // Listing a file gives the file itself, without a name.
          if (!child.isEmptyLocalName()) {
            String path = Locations.child(folder, child.getLocalName());
            ready.add(entry(path, (FileStatus) child));
          }
          cursor = child.getLocalNameInBytes();
        }
        return page.hasMore();
      }
    }.stream();
  }

  @Override
  public boolean listsFromName() {
    return true;
  }

  private static final class SyncedOnClose extends FilterOutputStream {
    private final FSDataOutputStream file;
    private boolean closed;

    SyncedOnClose(FSDataOutputStream file) {
      super(file);
      this.file = file;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      file.write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      if (!closed) {
        closed = true;
        try (file) {
          file.hsync();
        }
      }
    }
  }
}
