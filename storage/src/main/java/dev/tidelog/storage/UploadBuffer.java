package dev.tidelog.storage;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Bytes that wait to be sent. All buffers of the process share an eighth of the heap, so that a
 * write with many open files sends or spills each early, and does not run out of memory.
 */
final class UploadBuffer {
  private static final int MAX_BYTES = 4 << 20;

  /** A buffer may hold this much whatever the others hold, so that most commits are one request. */
  private static final int FREE_BYTES = 64 << 10;

  private static final long SHARED_BYTES = Runtime.getRuntime().maxMemory() / 8;

  /** Weak, so that a stream that is abandoned gives its share back. */
  private static final Map<UploadBuffer, Integer> SHARES = new WeakHashMap<>();

  private byte[] bytes = new byte[0];
  private int size;

  /** Takes as many of the bytes as there is room for, and returns their number. */
  int add(byte[] source, int offset, int length) {
    int wanted = (int) Math.min(MAX_BYTES, (long) size + length);
    if (wanted > bytes.length) {
      int capacity = Math.min(MAX_BYTES, Math.max(wanted, 2 * bytes.length));
      capacity = reserve(capacity) ? capacity : FREE_BYTES;
      if (capacity > bytes.length) {
        bytes = Arrays.copyOf(bytes, capacity);
      }
    }
    int taken = Math.min(length, bytes.length - size);
    System.arraycopy(source, offset, bytes, size, taken);
    size += taken;
    return taken;
  }

  /** Returns the array itself, of which the first {@link #size} bytes count. */
  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  InputStream open() {
    return new ByteArrayInputStream(bytes, 0, size);
  }

  /** Empties the buffer, and gives its memory back. */
  void clear() {
    bytes = new byte[0];
    size = 0;
    synchronized (SHARES) {
      SHARES.remove(this);
    }
  }

  private boolean reserve(int capacity) {
    if (capacity <= FREE_BYTES) {
      return true;
    }
    synchronized (SHARES) {
      long held = SHARES.values().stream().mapToLong(Integer::longValue).sum();
      if (held - SHARES.getOrDefault(this, 0) + capacity > SHARED_BYTES) {
        return false;
      }
      SHARES.put(this, capacity);
      return true;
    }
  }
}
