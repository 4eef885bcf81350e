package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Type;

/** The delta encodings, which writers of version 2 pages choose. */
final class DeltaDecoders {
  private static final int MAX_BLOCK_VALUES = 1 << 20;

  private DeltaDecoders() {}

  static ValueDecoder integers(ParquetNode leaf, ByteBuffer page, int most) throws IOException {
    boolean narrow = leaf.physical() == Type.INT32;
    require(narrow || leaf.physical() == Type.INT64, "only integers can be stored as deltas");
    ValuesReader deltas = deltas(page, most);
    return (target, offset, count) -> {
      for (int i = offset; i < offset + count; i++) {
        target.bits[i] = narrow ? deltas.readInteger() : deltas.readLong();
      }
    };
  }

  static ValueDecoder lengthsThenBytes(ParquetNode leaf, ByteBuffer page, int most)
      throws IOException {
    require(leaf.holdsBytes(), "numbers are stored as byte strings");
    ValuesReader lengths = deltas(page, most);
    return (target, offset, count) -> {
      for (int i = offset; i < offset + count; i++) {
        ValueDecoder.slice(page, lengths.readInteger(), target, i);
      }
    };
  }

  static ValueDecoder sharedPrefixes(ParquetNode leaf, ByteBuffer page, int most)
      throws IOException {
    require(leaf.holdsBytes(), "numbers are stored as byte strings");
    ValuesReader prefixes = deltas(page, most);
    ValuesReader suffixes = deltas(page, most);
    return new ValueDecoder() {
      private byte[] last = {};

      @Override
      public void read(Values target, int offset, int count) {
        long made = 0;
        for (int i = offset; i < offset + count; i++) {
          int prefix = prefixes.readInteger();
          int suffix = suffixes.readInteger();
          require(prefix >= 0 && prefix <= last.length, "a value shares more than there is");
          require(suffix >= 0 && suffix <= page.remaining(), "a value runs past its page");
          if (suffix > 0 || prefix < last.length) {
            made += prefix + suffix;
            if (made > 1 << 20) {
              MalformedParquetException.requireRoom(made, "a batch of values");
            }
            last = Arrays.copyOf(last, prefix + suffix);
            page.get(last, prefix, suffix);
          }
          target.setSlice(i, last, 0, last.length);
        }
      }
    };
  }

  /** Consumes one stream of integers. The reader allocates by the header, so that is checked. */
  private static ValuesReader deltas(ByteBuffer page, int most) throws IOException {
    ByteBufferInputStream header = ByteBufferInputStream.wrap(page.slice());
    int block = BytesUtils.readUnsignedVarInt(header);
    int miniBlocks = BytesUtils.readUnsignedVarInt(header);
    int count = BytesUtils.readUnsignedVarInt(header);
    require(block <= MAX_BLOCK_VALUES && miniBlocks > 0 && miniBlocks <= block, "bad delta blocks");
    require(count >= 0 && count <= most, "a page has more values than it states");
    MalformedParquetException.requireRoom((long) count * Long.BYTES, "a page");
    ByteBufferInputStream in = ByteBufferInputStream.wrap(page.slice());
    ValuesReader reader = new DeltaBinaryPackingValuesReader();
    reader.initFromPage(count, in);
    page.position(page.position() + (int) in.position());
    return reader;
  }
}
