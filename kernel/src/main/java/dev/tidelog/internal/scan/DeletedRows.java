package dev.tidelog.internal.scan;

import dev.tidelog.error.ErrorCode;
import dev.tidelog.internal.action.DeletionVector;
import dev.tidelog.internal.io.TableRoot;
import dev.tidelog.internal.parquet.FileErrors;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The row indexes that a deletion vector hides. */
public final class DeletedRows {
  private static final DeletedRows NONE = new DeletedRows();

  private static final int PORTABLE_MAGIC = 1681511377;

  /** The form before the portable one: buckets in order, each after its length. */
  private static final int LEGACY_MAGIC = 1681511376;

  /** A stored bitmap has its length before it and its checksum after it. */
  private static final int FRAME_BYTES = 2 * Integer.BYTES;

  /** By the upper half of the index. */
  private final Map<Integer, RoaringBitmap> buckets = new HashMap<>();

  private DeletedRows() {}

  /** Reads and verifies a vector, which belongs to the data file at a plain path. */
  public static DeletedRows load(TableRoot root, String dataFile, @Nullable DeletionVector vector) {
    if (vector == null) {
      return NONE;
    }
    Optional<String> file = vector.path().map(root.paths()::plain);
    FileErrors errors =
        new FileErrors(root.describe(file.orElse(dataFile)), ErrorCode.CORRUPT_DATA);
    ByteBuffer bytes =
        file.map(path -> stored(root, path, vector, errors))
            .orElseGet(() -> ByteBuffer.wrap(vector.inlineBytes()));
    DeletedRows rows = new DeletedRows();
    try {
      rows.decode(bytes);
    } catch (IOException | RuntimeException e) {
      throw errors.damaged("a deletion vector for it is not a valid bitmap", e);
    }
    long count = rows.count();
    if (count != vector.cardinality()) {
      throw errors.damaged(
          "a deletion vector has " + count + " rows, and the log says " + vector.cardinality());
    }
    return rows;
  }

  private static ByteBuffer stored(
      TableRoot root, String path, DeletionVector vector, FileErrors errors) {
    int size = vector.sizeInBytes();
    if (size < 0 || size > Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4)) {
      throw errors.damaged("a deletion vector claims " + size + " bytes, too many for this heap");
    }
    // The file's first byte is its format version.
    long offset = Math.max(1, Objects.requireNonNullElse(vector.offset(), 1));
    byte[] frame =
        root.reading(path, (store, file) -> store.read(file, offset, size + FRAME_BYTES))
            .orElseThrow(errors::missing);
    ByteBuffer bytes = ByteBuffer.wrap(frame);
    if (frame.length != size + FRAME_BYTES || bytes.getInt(0) != size) {
      throw errors.damaged("it has no deletion vector of " + size + " bytes at " + offset);
    }
    CRC32 crc = new CRC32();
    crc.update(frame, Integer.BYTES, size);
    if ((int) crc.getValue() != bytes.getInt(Integer.BYTES + size)) {
      throw errors.damaged("a deletion vector fails its checksum");
    }
    return bytes.slice(Integer.BYTES, size);
  }

  private void decode(ByteBuffer bytes) throws IOException {
    bytes.order(bytes.getInt(0) == LEGACY_MAGIC ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    int magic = bytes.getInt();
    if (magic != PORTABLE_MAGIC && magic != LEGACY_MAGIC) {
      throw new IOException("unknown format " + magic);
    }
    long count = magic == PORTABLE_MAGIC ? bytes.getLong() : bytes.getInt();
    for (long i = 0; i < count; i++) {
      int keyOrLength = bytes.getInt();
      RoaringBitmap bucket = new RoaringBitmap();
      bucket.deserialize(bytes.slice());
      bytes.position(bytes.position() + bucket.serializedSizeInBytes());
      buckets.put(magic == PORTABLE_MAGIC ? keyOrLength : (int) i, bucket);
    }
  }

  public boolean contains(long row) {
    RoaringBitmap bucket = buckets.get((int) (row >>> Integer.SIZE));
    return bucket != null && bucket.contains((int) row);
  }

  public long count() {
    return buckets.values().stream().mapToLong(RoaringBitmap::getLongCardinality).sum();
  }

  /** Returns these rows and some more, whose indexes are below 2^31. */
  public DeletedRows plus(RoaringBitmap more) {
    DeletedRows all = new DeletedRows();
    all.buckets.putAll(buckets);
    RoaringBitmap lowest = RoaringBitmap.or(buckets.getOrDefault(0, new RoaringBitmap()), more);
    lowest.runOptimize();
    all.buckets.put(0, lowest);
    return all;
  }

  /**
   * Returns the bitmap in the protocol's portable form, without the frame that a file puts around
   * it.
   */
  public byte[] toBytes() {
    int size =
        Integer.BYTES
            + Long.BYTES
            + buckets.values().stream()
                .mapToInt(bucket -> Integer.BYTES + bucket.serializedSizeInBytes())
                .sum();
    ByteBuffer bytes =
        ByteBuffer.allocate(size)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(PORTABLE_MAGIC)
            .putLong(buckets.size());
    new TreeMap<>(buckets).forEach((key, bucket) -> bucket.serialize(bytes.putInt(key)));
    return bytes.array();
  }

  /** Clears the bits of the hidden rows among so many, of which the first has bit 0. */
  void clearIn(BitSet rows, long first, int size) {
    long end = first + size;
    for (long row = first; row < end; ) {
      long base = row >>> Integer.SIZE << Integer.SIZE;
      RoaringBitmap bucket = buckets.get((int) (row >>> Integer.SIZE));
      long next = bucket == null ? -1 : bucket.nextValue((int) row);
      if (next >= 0 && base + next < end) {
        rows.clear((int) (base + next - first));
      }
      row = next < 0 ? base + (1L << Integer.SIZE) : base + next + 1;
    }
  }
}
