package dev.tidelog.internal.parquet;

import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.util.Native;
import io.airlift.compress.zstd.ZstdCompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.IOException;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Zstandard, in Java until there is a large page and by the native library from then on. The native
 * one is several times faster, but loading it would be felt in a short command, and can be
 * forbidden.
 */
final class Zstandard {
  private static final int NATIVE_FROM_BYTES = 32 << 10;

  /** Higher levels gain little on pages that are already encoded. */
  private static final int LEVEL = 1;

  /** Making one costs more than a small page does. A thread-local would pin the class loader. */
  private static final Queue<ZstdDecompressor> IDLE = new ConcurrentLinkedQueue<>();

  private static volatile boolean isLoaded;

  private Zstandard() {}

  /** Whether a page is worth loading the native library for. */
  static boolean isLarge(int size) {
    return size >= NATIVE_FROM_BYTES;
  }

  static void compress(ByteSink plain, ByteSink target, boolean prefersNative) {
    int size = plain.size();
    int room = size + size / 128 + 512;
    target.reserve(room);
    int stored =
        prefersNative && Library.LOADED
            ? Library.compress(plain.array(), size, target.array(), room)
            : new ZstdCompressor().compress(plain.array(), 0, size, target.array(), 0, room);
    target.resize(stored);
  }

  /** Returns how many bytes came out, which is at most {@code size}. */
  static int expand(byte[] stored, int start, int length, byte[] page, int size)
      throws IOException {
    if (!(isLoaded || (isLarge(size) && Library.LOADED))) {
      ZstdDecompressor inJava = Objects.requireNonNullElseGet(IDLE.poll(), ZstdDecompressor::new);
      try {
        return inJava.decompress(stored, start, length, page, 0, size);
      } finally {
        IDLE.add(inJava);
      }
    }
    try {
      return Library.expand(stored, start, length, page, size);
    } catch (ZstdException e) {
      throw new IOException(e);
    }
  }

  /** Loaded with the first large page. */
  private static final class Library {
    static final boolean LOADED = load();

    /** A context holds up to a megabyte outside the heap, so only a few wait to be used again. */
    private static final int MAX_IDLE = 4;

    private static final Queue<ZstdCompressCtx> COMPRESSORS = new ArrayBlockingQueue<>(MAX_IDLE);
    private static final Queue<ZstdDecompressCtx> EXPANDERS = new ArrayBlockingQueue<>(MAX_IDLE);

    static int compress(byte[] plain, int size, byte[] target, int room) {
      ZstdCompressCtx context =
          Objects.requireNonNullElseGet(COMPRESSORS.poll(), ZstdCompressCtx::new);
      try {
        return context.setLevel(LEVEL).compressByteArray(target, 0, room, plain, 0, size);
      } finally {
        if (!COMPRESSORS.offer(context)) {
          context.close();
        }
      }
    }

    static int expand(byte[] stored, int start, int length, byte[] page, int size) {
      ZstdDecompressCtx context =
          Objects.requireNonNullElseGet(EXPANDERS.poll(), ZstdDecompressCtx::new);
      try {
        return context.decompressByteArray(page, 0, size, stored, start, length);
      } finally {
        if (!EXPANDERS.offer(context)) {
          context.close();
        }
      }
    }

    private static boolean load() {
      try {
        Native.load();
        isLoaded = true;
        return true;
      } catch (LinkageError unavailable) {
        return false;
      }
    }
  }
}
