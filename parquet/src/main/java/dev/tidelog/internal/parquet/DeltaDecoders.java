package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.format.Type;

/** The delta encodings, which writers of version 2 pages choose. */
final class DeltaDecoders {

  private DeltaDecoders() {}

  static ValueDecoder integers(ParquetNode leaf, ByteBuffer page, int most) {
    boolean narrow = leaf.physical() == Type.INT32;
    require(narrow || leaf.physical() == Type.INT64, "only integers can be stored as deltas");
    DeltaIntegers deltas = new DeltaIntegers(page, most);
    return (target, offset, count) -> {
      for (int i = offset; i < offset + count; i++) {
        target.bits[i] = narrow ? (int) deltas.next() : deltas.next();
      }
    };
  }

  static ValueDecoder lengthsThenBytes(ParquetNode leaf, ByteBuffer page, int most) {
    require(leaf.holdsBytes(), "numbers are stored as byte strings");
    DeltaIntegers lengths = new DeltaIntegers(page, most);
    return (target, offset, count) -> {
      for (int i = offset; i < offset + count; i++) {
        ValueDecoder.slice(page, (int) lengths.next(), target, i);
      }
    };
  }

  static ValueDecoder sharedPrefixes(ParquetNode leaf, ByteBuffer page, int most) {
    require(leaf.holdsBytes(), "numbers are stored as byte strings");
    DeltaIntegers prefixes = new DeltaIntegers(page, most);
    DeltaIntegers suffixes = new DeltaIntegers(page, most);
    return new ValueDecoder() {
      private byte[] last = {};

      @Override
      public void read(LeafValues target, int offset, int count) {
        long made = 0;
        for (int i = offset; i < offset + count; i++) {
          int prefix = (int) prefixes.next();
          int suffix = (int) suffixes.next();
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
}
