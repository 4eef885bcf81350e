package dev.tidelog.internal.parquet;

import static dev.tidelog.internal.parquet.MalformedParquetException.require;

import dev.tidelog.internal.column.BytesVector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one page, a stretch at a time. */
interface ValueDecoder {
  /** The Julian day number of 1970-01-01, from which INT96 timestamps count. */
  long EPOCH_JULIAN_DAY = 2_440_588;

  long MICROS_PER_DAY = 86_400_000_000L;

  String PAST_THE_END = "a value runs past the end of its page";

  /** Decodes the next values into {@code target}, which has room for them. */
  void read(LeafValues target, int offset, int count);

  /** Returns the decoder for a page that holds at most {@code count} values. */
  static ValueDecoder of(
      ParquetNode leaf,
      Encoding encoding,
      ByteBuffer page,
      int count,
      @Nullable LeafValues dictionary)
      throws IOException {
    page.order(ByteOrder.LITTLE_ENDIAN);
    return switch (encoding) {
      case PLAIN -> plain(leaf, page);
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> {
        if (dictionary == null) {
          throw new MalformedParquetException("a page needs a dictionary that is not there");
        }
        int width = page.get();
        yield new Indexed(dictionary, new RunDecoder(page, width));
      }
      case RLE -> {
        require(leaf.physical() == Type.BOOLEAN, "only booleans can be stored as runs");
        LeafValues both = new LeafValues(leaf, 2);
        both.bits[1] = 1;
        yield new Indexed(both, new RunDecoder(page.position(page.position() + Integer.BYTES), 1));
      }
      case BYTE_STREAM_SPLIT -> plain(leaf, interleave(page, leaf.width()));
      case DELTA_BINARY_PACKED -> DeltaDecoders.integers(leaf, page, count);
      case DELTA_LENGTH_BYTE_ARRAY -> DeltaDecoders.lengthsThenBytes(leaf, page, count);
      case DELTA_BYTE_ARRAY -> DeltaDecoders.sharedPrefixes(leaf, page, count);
      case BIT_PACKED -> throw new MalformedParquetException("values cannot be BIT_PACKED");
    };
  }

  private static ValueDecoder plain(ParquetNode leaf, ByteBuffer page) {
    return switch (leaf.physical()) {
      case BOOLEAN -> new Bits(page);
      case INT32, FLOAT ->
          (target, offset, count) -> {
            for (int i = offset; i < offset + count; i++) {
              target.bits[i] = page.getInt();
            }
          };
      case INT64, DOUBLE ->
          (target, offset, count) -> {
            page.asLongBuffer().get(target.bits, offset, count);
            page.position(page.position() + count * Long.BYTES);
          };
      case INT96 ->
          (target, offset, count) -> {
            for (int i = offset; i < offset + count; i++) {
              long micros = Math.floorDiv(page.getLong(), 1000L);
              target.bits[i] = (page.getInt() - EPOCH_JULIAN_DAY) * MICROS_PER_DAY + micros;
            }
          };
      case BYTE_ARRAY -> (target, offset, count) -> slices(page, target, offset, count);
      case FIXED_LEN_BYTE_ARRAY ->
          (target, offset, count) -> {
            int width = leaf.width();
            for (int i = offset; i < offset + count; i++) {
              slice(page, width, target, i);
            }
          };
    };
  }

  /** Makes values of the page's next byte strings, each of which follows its length. */
  private static void slices(ByteBuffer page, LeafValues target, int offset, int count) {
    byte[] bytes = page.array();
    int at = page.arrayOffset() + page.position();
    int end = at + page.remaining();
    long[] slices = target.bits;
    for (int i = offset; i < offset + count; i++) {
      int start = at + Integer.BYTES;
      int length =
          start > end
              ? -1
              : (bytes[at] & 0xff)
                  | (bytes[at + 1] & 0xff) << 8
                  | (bytes[at + 2] & 0xff) << 16
                  | bytes[at + 3] << 24;
      if (length < 0 || length > end - start) {
        throw new MalformedParquetException(PAST_THE_END);
      }
      slices[i] = BytesVector.slice(start, length);
      at = start + length;
    }
    Arrays.fill(target.sources, offset, offset + count, bytes);
    page.position(at - page.arrayOffset());
  }

  /** Makes the page's next {@code length} bytes a value. */
  static void slice(ByteBuffer page, int length, LeafValues target, int index) {
    require(length >= 0 && length <= page.remaining(), PAST_THE_END);
    target.setSlice(index, page.array(), page.arrayOffset() + page.position(), length);
    page.position(page.position() + length);
  }

  /** Turns one stream for each byte of a value back into plain values. */
  private static ByteBuffer interleave(ByteBuffer page, int width) {
    require(width > 0 && page.remaining() % width == 0, "byte streams differ in length");
    byte[] plain = new byte[page.remaining()];
    for (int stream = 0; stream < width && page.hasRemaining(); stream++) {
      for (int at = stream; at < plain.length; at += width) {
        plain[at] = page.get();
      }
    }
    return ByteBuffer.wrap(plain).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Plain booleans, eight to a byte. */
  final class Bits implements ValueDecoder {
    private final ByteBuffer page;
    private long next;

    private Bits(ByteBuffer page) {
      this.page = page.slice();
    }

    @Override
    public void read(LeafValues target, int offset, int count) {
      require(next + count <= 8L * page.remaining(), PAST_THE_END);
      byte[] bytes = page.array();
      long[] bits = target.bits;
      long at = 8L * page.arrayOffset() + next;
      for (int i = offset; i < offset + count; i++, at++) {
        bits[i] = (bytes[(int) (at >>> 3)] >> (int) (at & 7)) & 1;
      }
      next += count;
    }
  }

  /** Indexes into a dictionary. */
  final class Indexed implements ValueDecoder {
    private final LeafValues dictionary;
    private final RunDecoder runs;
    private int[] indexes = {};

    private Indexed(LeafValues dictionary, RunDecoder runs) {
      this.dictionary = dictionary;
      this.runs = runs;
    }

    @Override
    public void read(LeafValues target, int offset, int count) {
      if (indexes.length < count) {
        indexes = new int[count];
      }
      runs.read(indexes, 0, count, -1);
      target.gather(offset, dictionary, indexes, count);
    }
  }
}
