package dev.tidelog.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;

/** A blob read in ranges that grow, all from the blob that the first range found. */
final class AzureDownload extends InputStream {
  /** Many downloads are open at once, so a small heap gets small ranges. */
  private static final int MAX_RANGE =
      (int) Math.min(8 << 20, Runtime.getRuntime().maxMemory() / 512);

  private static final int FIRST_RANGE = 512 << 10;

  private final AzureRequests requests;
  private final String path;
  private final long limit;
  private long position;
  private AzureRequests.Range last = new AzureRequests.Range(0, Long.MAX_VALUE, null);
  private ByteBuffer ready = ByteBuffer.allocate(0);

  /** Sends the first request for the bytes from {@code position} up to a greater {@code limit}. */
  AzureDownload(AzureRequests requests, String path, long position, long limit) throws IOException {
    this.requests = requests;
    this.path = path;
    this.position = position;
    this.limit = limit;
    fetch(limit - position <= MAX_RANGE ? MAX_RANGE : FIRST_RANGE);
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? Byte.toUnsignedInt(ready.get()) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length > 0 && !hasMore()) {
      return -1;
    }
    int count = Math.min(length, ready.remaining());
    ready.get(target, offset, count);
    return count;
  }

  private boolean hasMore() throws IOException {
    if (!ready.hasRemaining() && left() > 0) {
      fetch(MAX_RANGE);
    }
    return ready.hasRemaining();
  }

  private long left() {
    return Math.min(limit, last.blobSize()) - position;
  }

  private void fetch(int atMost) throws IOException {
    int length = (int) Math.min(atMost, left());
    byte[] bytes = ready.capacity() >= length ? ready.array() : new byte[length];
    last = requests.get(path, position, bytes, 0, length, last.tag());
    position += last.length();
    ready = ByteBuffer.wrap(bytes, 0, last.length());
  }
}
