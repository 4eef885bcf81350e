package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import io.airlift.compress.Decompressor;
import io.airlift.compress.MalformedInputException;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lzo.LzoDecompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.brotli.dec.BrotliInputStream;

/** Undoes every compression that Parquet defines. */
final class Decompression {
  /** Spare bytes after a page's end, so that bit unpacking can always load a whole word. */
  static final int SLACK = 8;

  private Decompression() {}

  /** Returns a new buffer whose limit is {@code size} and whose array has {@link #SLACK} more. */
  static ByteBuffer expand(CompressionCodec codec, ByteBuffer stored, int size) {
    return expand(codec, stored, size, room(size, new byte[0]));
  }

  /** Returns {@code spare} if a page of this size fits in it, and otherwise a new array. */
  static byte[] room(int size, byte[] spare) {
    MalformedParquetException.requireRoom(size, "a page");
    // A little extra lets the next page fit too, since pages end at about the same size.
    return spare.length >= size + SLACK
        ? spare
        : new byte[size + SLACK + Math.min(size / 16, 1 << 14)];
  }

  /** Expands a page into an array that {@link #room} gave. */
  static ByteBuffer expand(CompressionCodec codec, ByteBuffer stored, int size, byte[] page) {
    if (size > 0) {
      try {
        require(fill(codec, stored, page, size) == size, "a page is not of its stated size");
      } catch (IOException | MalformedInputException e) {
        throw new MalformedParquetException("a page is not valid " + codec + " data", e);
      }
    }
    return ByteBuffer.wrap(page, 0, size);
  }

  private static int fill(CompressionCodec codec, ByteBuffer stored, byte[] page, int size)
      throws IOException {
    byte[] in = stored.array();
    int start = stored.arrayOffset() + stored.position();
    int length = stored.remaining();
    return switch (codec) {
      case UNCOMPRESSED -> {
        System.arraycopy(in, start, page, 0, Math.min(length, size));
        yield length;
      }
      case SNAPPY -> new SnappyDecompressor().decompress(in, start, length, page, 0, size);
      case ZSTD -> Zstandard.expand(in, start, length, page, size);
      case LZ4_RAW -> new Lz4Decompressor().decompress(in, start, length, page, 0, size);
      case LZ4 -> framedOrRaw(new Lz4Decompressor(), stored, page, size);
      case LZO -> framedOrRaw(new LzoDecompressor(), stored, page, size);
      case GZIP ->
          drain(new GZIPInputStream(new ByteArrayInputStream(in, start, length), 8192), page, size);
      case BROTLI ->
          drain(new BrotliInputStream(new ByteArrayInputStream(in, start, length)), page, size);
    };
  }

  private static int drain(InputStream stream, byte[] page, int size) throws IOException {
    try (stream) {
      return stream.readNBytes(page, 0, size + 1);
    }
  }

  /** Java writers put Hadoop's frames around these blocks, and older C++ writers did not. */
  private static int framedOrRaw(Decompressor blocks, ByteBuffer stored, byte[] page, int size) {
    try {
      return framed(blocks, stored.slice(), page, size);
    } catch (RuntimeException notFramed) {
      int start = stored.arrayOffset() + stored.position();
      return blocks.decompress(stored.array(), start, stored.remaining(), page, 0, size);
    }
  }

  private static int framed(Decompressor blocks, ByteBuffer in, byte[] page, int size) {
    int filled = 0;
    while (filled < size) {
      int frame = in.getInt();
      require(frame > 0 && frame <= size - filled, "a frame is larger than its page");
      for (int end = filled + frame; filled < end; ) {
        int length = in.getInt();
        require(length > 0 && length <= in.remaining(), "a block is larger than its page");
        int start = in.arrayOffset() + in.position();
        filled += blocks.decompress(in.array(), start, length, page, filled, end - filled);
        in.position(in.position() + length);
      }
    }
    return filled;
  }
}
