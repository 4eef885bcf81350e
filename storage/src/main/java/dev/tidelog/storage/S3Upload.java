package dev.tidelog.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.jspecify.annotations.Nullable;

/**
 * An upload to S3. Its parts go to the connector's stream, which gathers them on local disk,
 * because S3 takes no part under 5 MB.
 */
final class S3Upload extends Upload {
  /** Sends a whole small object. */
  interface SinglePut {
    void send(UploadBuffer content) throws IOException;
  }

  private final SinglePut small;
  private final CallableRaisingIOE<FSDataOutputStream> large;
  private @Nullable FSDataOutputStream stream;

  S3Upload(SinglePut small, CallableRaisingIOE<FSDataOutputStream> large) {
    this.small = small;
    this.large = large;
  }

  @Override
  void sendWhole(UploadBuffer content) throws IOException {
    small.send(content);
  }

  @Override
  void sendPart(UploadBuffer part) throws IOException {
    if (stream == null) {
      stream = large.apply();
    }
    stream.write(part.array(), 0, part.size());
  }

  @Override
  void finishParts() throws IOException {
    requireNonNull(stream).close();
  }

  @Override
  void abortParts() {
    if (stream != null) {
      stream.abort();
    }
  }
}
