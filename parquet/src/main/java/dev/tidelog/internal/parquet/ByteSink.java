package dev.tidelog.internal.parquet;

import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing array of little-endian bytes, without the locks of the standard streams. */
final class ByteSink extends OutputStream {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private byte[] bytes = {};
  private int size;

  /** Returns the array, of which the first {@link #size} bytes count. Writing may replace it. */
  byte[] array() {
    return bytes;
  }

  int size() {
    return size;
  }

  /** Cuts the content short, or takes in bytes that were put into reserved room. */
  void resize(int size) {
    this.size = size;
  }

  void reserve(int more) {
    if (more > bytes.length - size) {
      int needed = Math.addExact(size, more);
      bytes = Arrays.copyOf(bytes, Math.max(needed, size + size / 2 + 64));
    }
  }

  @Override
  public void write(int value) {
    reserve(1);
    bytes[size++] = (byte) value;
  }

  @Override
  public void write(byte[] source, int offset, int length) {
    reserve(length);
    System.arraycopy(source, offset, bytes, size, length);
    size += length;
  }

  /** Writes the lowest {@code width} bytes of a number. */
  void writeNumber(long value, int width) {
    reserve(Long.BYTES);
    LONGS.set(bytes, size, value);
    size += width;
  }

  void writeNumbers(long[] values, int from, int to, int width) {
    reserve((to - from) * width + Long.BYTES);
    if (width == Long.BYTES) {
      words().position(size).asLongBuffer().put(values, from, to - from);
    } else {
      for (int i = from; i < to; i++) {
        LONGS.set(bytes, size + (i - from) * width, values[i]);
      }
    }
    size += (to - from) * width;
  }

  /** Packs values of {@code width} bits each, and pads them with zeros to {@code length} bytes. */
  void writeBits(int[] values, int from, int to, int width, int length) {
    reserve(length + Long.BYTES);
    byte[] target = bytes;
    int at = size;
    long pending = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      pending |= (long) values[i] << bits;
      bits += width;
      if (bits >= Integer.SIZE) {
        LONGS.set(target, at, pending);
        at += Integer.BYTES;
        pending >>>= Integer.SIZE;
        bits -= Integer.SIZE;
      }
    }
    size += length;
    Arrays.fill(target, at, size, (byte) 0);
    LONGS.set(target, at, pending);
  }

  /** Writes a byte string after its length. */
  void writeWithLength(byte[] source, int offset, int length) {
    reserve(length + Integer.BYTES);
    byte[] target = bytes;
    int at = size;
    target[at] = (byte) length;
    target[at + 1] = (byte) (length >>> 8);
    target[at + 2] = (byte) (length >>> 16);
    target[at + 3] = (byte) (length >>> 24);
    System.arraycopy(source, offset, target, at + Integer.BYTES, length);
    size = at + Integer.BYTES + length;
  }

  void writeVarInt(int value) {
    for (; (value & ~0x7f) != 0; value >>>= 7) {
      write((value & 0x7f) | 0x80);
    }
    write(value);
  }

  void setInt(int position, int value) {
    words().putInt(position, value);
  }

  private ByteBuffer words() {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
