package dev.tidelog.storage;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;

/** An object read in one request, which resumes where it was if the connection breaks. */
final class S3Download extends InputStream {
  private static final int MAX_RESUMPTIONS = 5;
  private static final int MAX_DRAINED = 64 * 1024;

  private final S3Requests requests;
  private final String key;
  private final String tag;
  private final long size;
  private ResponseInputStream<GetObjectResponse> body;
  private long position;

  S3Download(S3Requests requests, String key) throws IOException {
    this.requests = requests;
    this.key = key;
    this.body = requests.stream(key, 0, null);
    this.tag = body.response().eTag();
    this.size = Objects.requireNonNullElse(body.response().contentLength(), Long.MAX_VALUE);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    for (int resumed = 0; ; resumed++) {
      try {
        int count = body.read(target, offset, length);
        position += Math.max(0, count);
        return count;
      } catch (IOException | SdkException e) {
        // With every byte read, the failure is a checksum's, and another request cannot mend it.
        if (resumed == MAX_RESUMPTIONS
            || position >= size
            || Thread.currentThread().isInterrupted()) {
          throw new IOException("Cannot read " + key + " at byte " + position + ": " + e, e);
        }
        body.abort();
        body = requests.stream(key, position, tag);
      }
    }
  }

  @Override
  public void close() throws IOException {
    // Closing reads the rest of the object to reuse the connection. Abort if much is left.
    if (size - position > MAX_DRAINED) {
      body.abort();
    } else {
      body.close();
    }
  }
}
